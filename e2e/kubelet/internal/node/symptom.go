package node

import (
	"net/http"
	"strings"
)

// Step is a part of a pod's start, as far as the API server and the kubelet tell the parts apart.
type Step string

// The steps, in their order.
const (
	Validate  Step = "validate"  // the API server checks the object by itself
	Admit     Step = "admit"     // its admission plugins, and the kubelet's, check the pod
	Pull      Step = "pull"      // the image is fetched
	Mount     Step = "mount"     // the kubelet makes the volumes, and the runtime mounts them
	Configure Step = "configure" // the kubelet settles a container's user, variables and subPaths
	Execute   Step = "execute"   // the runtime executes the command
	Run       Step = "run"       // the command does its work
	Probe     Step = "probe"     // a probe or a hook tries the container
)

// Object names an object of a manifest.
type Object struct{ Kind, Name string }

// Symptom is one failure that the API server or the kubelet reported.
type Symptom struct {
	// Object is the one that was refused, or else the pod's workload.
	Object Object
	// Code is the HTTP status of a refusal.
	Code int `json:",omitempty"`
	// Reason is the kubelet's word, from a state or an event.
	Reason  string `json:",omitempty"`
	Message string `json:",omitempty"`

	// Container is empty for a failure of the whole pod.
	Container string `json:",omitempty"`
	// After names the init containers that had succeeded.
	After []string `json:",omitempty"`
	// Field is the container's in the pod spec, such as "containers[0]".
	Field string `json:",omitempty"`
	// Volumes has the fields of the volumes that the container mounts, or of the one that could not be made.
	Volumes []string `json:",omitempty"`
}

// steps has the reasons that belong to one step.
var steps = map[string]Step{
	"SysctlForbidden":            Admit,
	"InvalidImageName":           Pull,
	"ErrImagePull":               Pull,
	"ImagePullBackOff":           Pull,
	"FailedMount":                Mount,
	"CreateContainerConfigError": Configure,
	"CreateContainerError":       Execute,
	"RunContainerError":          Execute,
	"StartError":                 Execute,
	"Error":                      Run,
	"CrashLoopBackOff":           Run,
	"PostStartHookError":         Probe,
	"FailedPostStartHook":        Probe,
	"Unhealthy":                  Probe,
}

// Step returns the step that failed. It is empty for a reason that no manifest explains, such as OOMKilled.
func (s Symptom) Step() Step {
	switch step := steps[s.Reason]; {
	case s.Code == http.StatusForbidden:
		return Admit
	case s.Code != 0:
		return Validate
	// The runtime mounts and executes in one call, and only its words tell which failed.
	case step == Execute && (strings.Contains(s.Message, "error mounting") || strings.Contains(s.Message, "failed to mkdir")):
		return Mount
	default:
		return step
	}
}
