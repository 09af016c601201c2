// Package apiserver holds podmend against a real kube-apiserver. Its tests need the build tag of the same name. See docs/apiserver.md.
package apiserver
