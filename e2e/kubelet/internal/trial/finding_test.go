package trial

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
)

func TestAFindingExplainsOnlyItsOwnFailure(t *testing.T) {
	t.Parallel()
	app := node.Object{Kind: "Deployment", Name: "app"}
	inMain := func(reason, message string) node.Symptom {
		return node.Symptom{
			Object: app, Reason: reason, Message: message,
			Container: "web", Field: "containers[0]", After: []string{"set-up"}, Volumes: []string{"volumes[0]"},
		}
	}
	var (
		invalid     = node.Symptom{Object: app, Code: 422, Message: "spec.volumes[0].secret.defaultMode: Invalid value: 644"}
		badQuantity = node.Symptom{Object: app, Code: 400, Message: "unable to parse quantity's suffix"}
		forbidden   = node.Symptom{Object: app, Code: 403, Message: "violates PodSecurity"}
		noVolume    = node.Symptom{Object: app, Reason: "FailedMount", Volumes: []string{"volumes[1]"}}
		initExits   = node.Symptom{Object: app, Reason: "Error", Container: "set-up", Field: "initContainers[0]"}
		notPulled   = inMain("ErrImagePull", "")
		notMounted  = inMain("StartError", "error mounting a to b: not a directory")
		notExecuted = inMain("StartError", `exec: "web": executable file not found in $PATH`)
		exits       = inMain("Error", "")
		unhealthy   = inMain("Unhealthy", "")
	)
	const (
		tiedByMessage = `"rule": "copy-source", "container": "set-up", "message": "So container web fails."`
		tiedByPlace   = `"rule": "copy-source", "container": "set-up", "related": [{"field": "spec.containers[0].volumeMounts[0]"}]`
		inCommand     = `"rule": "command-missing", "container": "web", "field": "spec.containers[0].command[0]"`
		inProbe       = `"rule": "command-missing", "container": "web", "field": "spec.containers[0].startupProbe.exec.command[0]"`
		badMode       = `"rule": "fs-group-unreadable", "container": "web", "field": "spec.volumes[0].secret.defaultMode"`
		hostPath      = `"rule": "host-path-type", "field": "spec.volumes[1].hostPath.type"`
	)
	for name, test := range map[string]struct {
		finding string // JSON keys, over those of an error in the Deployment
		symptom node.Symptom
		want    bool
	}{
		"the key that the server names":      {badMode, invalid, true},
		"another key":                        {`"rule": "object-invalid", "field": "spec.containers[0].name"`, invalid, false},
		"another object than the refused":    {badMode + `, "resource": {"kind": "Service", "name": "app"}`, invalid, false},
		"a quantity":                         {`"rule": "object-invalid", "field": "spec.containers[0].resources.limits.memory"`, badQuantity, true},
		"no quantity":                        {badMode, badQuantity, false},
		"a policy":                           {`"rule": "pod-security", "container": "web"`, forbidden, true},
		"a later step than the policy":       {inCommand, forbidden, false},
		"the volume that was not made":       {hostPath, noVolume, true},
		"another volume":                     {`"rule": "host-path-type", "field": "spec.volumes[0].hostPath.type"`, noVolume, false},
		"a volume that the container mounts": {`"rule": "host-path-type", "field": "spec.volumes[0].hostPath.type"`, exits, true},
		"a volume that it does not":          {hostPath, exits, false},
		"the pod's pull secrets":             {`"rule": "pull-secret-hidden"`, notPulled, true},
		"a Secret that the pod uses":         {`"rule": "pull-secret-invalid", "resource": {"kind": "Secret", "name": "login"}`, notPulled, true},
		"another workload's pull secrets":    {`"rule": "pull-secret-hidden", "resource": {"kind": "Job", "name": "app"}`, notPulled, false},
		"the command":                        {inCommand, notExecuted, true},
		"the command, as a warning":          {inCommand + `, "severity": "warning"`, notExecuted, true},
		"the command, as a note":             {inCommand + `, "severity": "info"`, notExecuted, false},
		"the command, when the mount failed": {inCommand, notMounted, false},
		"the command, when the pull failed":  {inCommand, notPulled, false},
		"the command, when the probe failed": {inCommand, unhealthy, false},
		"the probe":                          {inProbe, unhealthy, true},
		"the probe, when the command failed": {inProbe, exits, false},
		"a container that never started":     {inCommand, initExits, false},
		"a neighbour":                        {`"rule": "command-missing", "container": "helper"`, exits, false},
		"the init container that failed":     {`"rule": "copy-source", "container": "set-up"`, initExits, true},
		"an earlier cause, by its message":   {tiedByMessage, notMounted, true},
		"an earlier cause, by a place":       {tiedByPlace, exits, true},
		"an earlier cause of no pull":        {tiedByPlace, notPulled, false},
		"an earlier fault, tied to nothing":  {`"rule": "copy-source", "container": "set-up"`, exits, false},
		"an earlier fault, tied to another":  {`"rule": "copy-source", "container": "set-up", "message": "So container web-2 fails."`, exits, false},
		"a restart, which never comes":       {`"rule": "script-rerun", "container": "set-up"`, initExits, false},
		"a download that fails in silence":   {`"rule": "download-unchecked", "container": "set-up"`, initExits, false},
		"a reason that no manifest explains": {inCommand, inMain("OOMKilled", ""), false},
	} {
		f := finding{Severity: "error", Resource: app}
		if err := json.Unmarshal([]byte("{"+test.finding+"}"), &f); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := f.explains(test.symptom); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
	}
}

func TestRulesHaveTheStepsThatTheManualGives(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../../docs/symptoms.md")
	if err != nil {
		t.Fatal(err)
	}
	ruleLink, documented := regexp.MustCompile(`rules\.md#([\w-]+)`), map[node.Step][]string{}
	for row := range strings.Lines(string(page)) {
		if cells := strings.Split(row, " | "); len(cells) == 3 {
			for _, match := range ruleLink.FindAllStringSubmatch(cells[2], -1) {
				documented[node.Step(cells[1])] = append(documented[node.Step(cells[1])], match[1])
			}
		}
	}
	for step, rules := range rulesOf {
		got, want := slices.Sorted(slices.Values(rules)), slices.Compact(slices.Sorted(slices.Values(documented[step])))
		if !slices.Equal(got, want) {
			t.Errorf("%s has the rules\n%q, but the manual gives it\n%q", step, got, want)
		}
	}
}
