// Package apiserver models what the API server does with an object that it is
// asked to create: it decodes it strictly, and validates it. It records each
// refusal and judges none.
//
// Fields and types are those of k8s.io/api, read by reflection. What a single
// field must be is data, in constraints.yaml; how fields must agree is code, in
// a file for each group of types. Objects are read where they are, and never
// encoded. The tests in e2e/apiserver hold all this against a real server.
package apiserver
