// Package cluster holds what podmend knows of the place where pods run: the
// Kubernetes version, the nodes, and the webhooks that add to a pod.
package cluster

// Cluster is what the user, or else a snapshot, has said about the target. Its zero value knows nothing.
type Cluster struct {
	Version Version
	NodeOS  []OS
	// NodeArch holds GOARCH names.
	NodeArch  []string
	OpenShift bool
	// NotOpenShift is the user's word against a snapshot's signs of OpenShift.
	NotOpenShift bool
	// Injected is what the cluster's own webhooks add to every pod.
	Injected Injected

	pools [][]*Node
}
