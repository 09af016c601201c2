package finding

import "cmp"

// Step is a part of a pod's way to Ready. The zero value is for findings about podmend's own run.
type Step uint8

// The steps, in the order in which Kubernetes takes them.
const (
	// Admit is the API server's acceptance of the object, and of its pods.
	Admit Step = iota + 1
	// Schedule is the choice of a node.
	Schedule
	// Pull is the download of a container's image.
	Pull
	// Mount is the making of a container's volumes, mounts and variables.
	Mount
	// Run is the start of a container's command, and all that its scripts do.
	Run
	// Probe is the test for whether a container is ready, and the way of traffic to it.
	Probe
)

// String returns the step's name in lower case.
func (s Step) String() string {
	return [...]string{"", "admit", "schedule", "pull", "mount", "run", "probe"}[s]
}

// Precedes reports whether the walk through a pod's start meets f before other.
func (f *Finding) Precedes(other *Finding) bool {
	return cmp.Or(cmp.Compare(f.Turn, other.Turn), cmp.Compare(f.Step, other.Step)) < 0
}
