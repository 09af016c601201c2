// Package coverage tells of the pods that podmend did not follow, so that its silence is not taken for health.
package coverage

import (
	"cmp"
	"fmt"

	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Rules are in the order of the manual.
var Rules = rule.Set{notAnalysedRule}

var notAnalysedRule = &rule.Rule{
	Name:   finding.NotAnalysed,
	Family: "coverage",
	Pod:    checkFollowed,
	Doc: rule.Doc{
		Finds: "A file, app or release that podmend could not open, or a pod whose start it did not follow.",
		Why: "No other rule can find a fault there, so a clean report says nothing about it. " +
			"It is info; to make a check fail on it, set `rules: {not-analysed: {severity: error}}`. " +
			"A resource that makes podmend itself fail is a warning, and passes through unchanged.",
		Repair: "None. Each finding says what would let podmend look.",
		Limits: "An unknown image, or a script that podmend gave up on, does not count: the summary and `podmend trace` tell of those. " +
			"A pod that is not followed is still judged by the rules that read it as it is written.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: iis
spec:
  nodeSelector:
    kubernetes.io/os: windows
  containers:
    - name: iis
      image: registry.example.com/iis:1.0
`,
	},
}

func checkFollowed(p *rule.Pass, pod *workload.Pod) {
	var reason, cure string
	switch startup.ObstacleOf(pod, pod.Nodes(p.Cluster)) {
	case startup.IsPatch:
		reason, cure = "it lacks what a whole pod has, and looks like a patch", "Check the kustomization that applies it, or its build."
	case startup.OnWindows:
		reason, cure = "it runs on Windows", "podmend knows only Linux nodes; try the pod on a cluster."
	case startup.TooLarge:
		reason = fmt.Sprintf("it has more than %d containers, or more than %d mounts or volumes", startup.MaxContainers, startup.MaxMounts)
		cure = "Split the pod, or try it on a cluster."
	default:
		return
	}
	name, at := "this pod", pod.Spec
	if pod.Name != "" {
		name = "the pod " + pod.Name
	}
	p.Report(finding.Finding{
		Severity: finding.Info, At: rule.At(cmp.Or(at, p.Resource.Root())), Subject: pod.Name,
		Problem: fmt.Sprintf("podmend did not check whether %s starts, since %s.", name, reason), Advice: cure,
	})
}
