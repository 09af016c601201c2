package node

import (
	"fmt"
	"slices"
	"strings"
)

// The fields of the API's objects that a verdict rests on.
type (
	pod struct {
		Spec struct {
			InitContainers, Containers []container
			Volumes                    []named
		}
		Status struct {
			Phase, Reason, Message                   string
			Conditions                               conditions
			InitContainerStatuses, ContainerStatuses []containerStatus
		}
	}
	container struct {
		Name                                    string
		VolumeMounts                            []named
		StartupProbe, ReadinessProbe, Lifecycle *struct{}
	}
	named           struct{ Name string }
	containerStatus struct {
		Name  string
		State struct{ Waiting, Terminated *state }
	}
	state struct {
		Reason, Message string
		ExitCode        int
	}
	condition  struct{ Type, Status string }
	conditions []condition
	event      struct {
		Type, Reason, Message string
		Count                 int
		InvolvedObject        struct{ FieldPath string }
	}
)

func (c conditions) ready() bool { return slices.Contains(c, condition{Type: "Ready", Status: "True"}) }

func (c container) probed() bool {
	return c.StartupProbe != nil || c.ReadinessProbe != nil || c.Lifecycle != nil
}

// failure returns the state of a container that only a change to the manifest would start, or else nil.
func (s containerStatus) failure() *state {
	switch ended, waiting := s.State.Terminated, s.State.Waiting; {
	case ended != nil && ended.ExitCode != 0:
		return ended
	case waiting != nil && steps[waiting.Reason] != "":
		return waiting
	default:
		return nil
	}
}

func (s containerStatus) succeeded() bool {
	return s.State.Terminated != nil && s.State.Terminated.ExitCode == 0
}

// fatal tells the failures that show in no container's state. A mount and a
// probe get a second try, so that a busy node is not held against the pod.
func (e event) fatal() bool {
	return e.Reason == "FailedPostStartHook" || (e.Reason == "FailedMount" || e.Reason == "Unhealthy") && e.Count > 1
}

// observation is all that is known of a pod so far.
type observation struct {
	pod      pod
	warnings []event
}

func (o *observation) add(e event) {
	// Every pod is told that the cluster has no DNS.
	if e.Type != "Warning" || e.Reason == "MissingClusterDNS" {
		return
	}
	o.warnings = append(slices.DeleteFunc(o.warnings, func(old event) bool { return old.Message == e.Message }), e)
}

func (o *observation) statuses() []containerStatus {
	return slices.Concat(o.pod.Status.InitContainerStatuses, o.pod.Status.ContainerStatuses)
}

// decided waits for the pod itself, since its events may come first and name parts of its spec.
func (o *observation) decided() bool {
	return len(o.pod.Spec.Containers) > 0 && (o.fails() || o.works())
}

func (o *observation) fails() bool { return len(o.symptoms()) > 0 }

// symptoms returns the failures so far, without their object.
func (o *observation) symptoms() []Symptom {
	if status := o.pod.Status; status.Phase == "Failed" && status.Reason != "" {
		return []Symptom{{Reason: status.Reason, Message: status.Message}}
	}
	var found []Symptom
	for _, e := range o.warnings {
		if e.fatal() {
			found = append(found, o.ofEvent(e))
		}
	}
	for _, s := range o.statuses() {
		// A container that failed its probe or hook is killed, which is no second failure.
		killed := slices.ContainsFunc(found, func(earlier Symptom) bool { return earlier.Container == s.Name })
		if failure := s.failure(); failure != nil && !killed {
			found = append(found, o.ofContainer(s.Name, failure.Reason, failure.Message))
		}
	}
	return found
}

func (o *observation) ofEvent(e event) Symptom {
	if name, ok := strings.CutPrefix(e.InvolvedObject.FieldPath, "spec.containers{"); ok {
		return o.ofContainer(strings.TrimSuffix(name, "}"), e.Reason, e.Message)
	}
	volumes := o.volumeFields(func(volume named) bool { return strings.Contains(e.Message, fmt.Sprintf("volume %q", volume.Name)) })
	return Symptom{Reason: e.Reason, Message: e.Message, Volumes: volumes}
}

func (o *observation) ofContainer(name, reason, message string) Symptom {
	s := Symptom{Reason: reason, Message: message, Container: name}
	for field, list := range map[string][]container{"initContainers": o.pod.Spec.InitContainers, "containers": o.pod.Spec.Containers} {
		if i := slices.IndexFunc(list, func(c container) bool { return c.Name == name }); i >= 0 {
			s.Field = fmt.Sprintf("%s[%d]", field, i)
			s.Volumes = o.volumeFields(func(volume named) bool { return slices.Contains(list[i].VolumeMounts, volume) })
		}
	}
	// An event may arrive before the statuses that it follows, so the spec tells the order.
	for _, c := range o.pod.Spec.InitContainers {
		if c.Name == name {
			break
		}
		s.After = append(s.After, c.Name)
	}
	return s
}

func (o *observation) volumeFields(wanted func(named) bool) []string {
	var fields []string
	for i, volume := range o.pod.Spec.Volumes {
		if wanted(volume) {
			fields = append(fields, fmt.Sprintf("volumes[%d]", i))
		}
	}
	return fields
}

// works holds when every main container has exited with 0, or when a pod that
// proves itself by a probe or a hook is ready.
func (o *observation) works() bool {
	probed := slices.ContainsFunc(o.pod.Spec.Containers, container.probed)
	return o.completed() || probed && o.pod.Status.Conditions.ready()
}

func (o *observation) completed() bool {
	mains := o.pod.Status.ContainerStatuses
	return len(mains) > 0 && !slices.ContainsFunc(mains, func(s containerStatus) bool { return !s.succeeded() })
}

func (o *observation) account() []string {
	var lines []string
	if status := o.pod.Status; status.Reason != "" {
		lines = append(lines, fmt.Sprintf("pod: %s %s", status.Reason, status.Message))
	}
	for _, s := range o.statuses() {
		switch ended, waiting := s.State.Terminated, s.State.Waiting; {
		case ended != nil:
			lines = append(lines, fmt.Sprintf("%s: %s, exit %d %s", s.Name, ended.Reason, ended.ExitCode, ended.Message))
		case waiting != nil:
			lines = append(lines, fmt.Sprintf("%s: %s %s", s.Name, waiting.Reason, waiting.Message))
		default:
			lines = append(lines, s.Name+": Running")
		}
	}
	for _, e := range o.warnings {
		lines = append(lines, fmt.Sprintf("event %s: %s", e.Reason, e.Message))
	}
	return lines
}
