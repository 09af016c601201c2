package node

import (
	"errors"
	"reflect"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestVerdict(t *testing.T) {
	t.Parallel()
	const (
		done    = "{state: {terminated: {exitCode: 0}}}"
		failed  = "{state: {terminated: {exitCode: 1}}}"
		ready   = "conditions: [{type: Ready, status: 'True'}], containerStatuses: [{state: {running: {}}}]"
		waiting = "status: {containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]}"
	)
	for name, test := range map[string]struct {
		pod   string
		event event
		want  string
	}{
		"no status yet":         {pod: "{}", want: "open"},
		"completed":             {pod: "status: {containerStatuses: [" + done + "]}", want: "works"},
		"one of two failed":     {pod: "status: {containerStatuses: [" + done + ", " + failed + "]}", want: "fails"},
		"init failed":           {pod: "status: {initContainerStatuses: [" + failed + "]}", want: "fails"},
		"only init completed":   {pod: "status: {initContainerStatuses: [" + done + "]}", want: "open"},
		"pull denied":           {pod: "status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}", want: "fails"},
		"running, may yet fail": {pod: "{spec: {containers: [{}]}, status: {" + ready + "}}", want: "open"},
		"proven by a probe":     {pod: "{spec: {containers: [{readinessProbe: {}}]}, status: {" + ready + "}}", want: "works"},
		"mount failed once":     {pod: waiting, event: event{Type: "Warning", Reason: "FailedMount", Count: 1}, want: "open"},
		"mount failed twice":    {pod: waiting, event: event{Type: "Warning", Reason: "FailedMount", Count: 2}, want: "fails"},
		"hook failed":           {pod: waiting, event: event{Type: "Warning", Reason: "FailedPostStartHook", Count: 1}, want: "fails"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen observation
			if err := yaml.Unmarshal([]byte(test.pod), &seen.pod); err != nil {
				t.Fatal(err)
			}
			seen.add(test.event)
			got := "open"
			if seen.fails() {
				got = "fails"
			} else if seen.works() {
				got = "works"
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestSymptomsTellTheStepAndThePlace(t *testing.T) {
	t.Parallel()
	const spec = `spec: {initContainers: [{name: first}, {name: second}], containers: [{name: app, volumeMounts: [{name: data-2}]}],
  volumes: [{name: data}, {name: data-2}]}`
	inApp := func(reason, message string) Symptom {
		return Symptom{
			Reason: reason, Message: message,
			Container: "app", Field: "containers[0]", After: []string{"first", "second"}, Volumes: []string{"volumes[1]"},
		}
	}
	for name, test := range map[string]struct {
		status, event string
		step          Step
		want          Symptom
	}{
		"the kubelet rejects the pod": {
			status: "{phase: Failed, reason: SysctlForbidden}", step: Admit, want: Symptom{Reason: "SysctlForbidden"},
		},
		"a volume is not made": {
			event: `{type: Warning, reason: FailedMount, count: 2, message: 'for volume "data"'}`,
			step:  Mount, want: Symptom{Reason: "FailedMount", Message: `for volume "data"`, Volumes: []string{"volumes[0]"}},
		},
		"the runtime cannot mount": {
			status: "{containerStatuses: [{name: app, state: {terminated: {exitCode: 128, reason: StartError, message: error mounting}}}]}",
			step:   Mount, want: inApp("StartError", "error mounting"),
		},
		"the runtime cannot execute": {
			status: "{containerStatuses: [{name: app, state: {terminated: {exitCode: 128, reason: StartError, message: not found}}}]}",
			step:   Execute, want: inApp("StartError", "not found"),
		},
		"an init container exits": {
			status: "{phase: Failed, initContainerStatuses: [{name: second, state: {terminated: {exitCode: 1, reason: Error}}}]}",
			step:   Run, want: Symptom{Reason: "Error", Container: "second", Field: "initContainers[1]", After: []string{"first"}},
		},
		"a hook fails, and its container is killed": {
			status: "{containerStatuses: [{name: app, state: {terminated: {exitCode: 137, reason: Error}}}]}",
			event:  "{type: Warning, reason: FailedPostStartHook, involvedObject: {fieldPath: 'spec.containers{app}'}}",
			step:   Probe, want: inApp("FailedPostStartHook", ""),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen observation
			var e event
			if err := errors.Join(yaml.Unmarshal([]byte(spec+"\nstatus: "+test.status), &seen.pod), yaml.Unmarshal([]byte(test.event), &e)); err != nil {
				t.Fatal(err)
			}
			seen.add(e)
			if got := seen.symptoms(); !reflect.DeepEqual(got, []Symptom{test.want}) || got[0].Step() != test.step {
				t.Errorf("got %+v, want %+v at %s", got, test.want, test.step)
			}
		})
	}
}
