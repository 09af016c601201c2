package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkContainerNames judges the containers whose resources the downward API is asked for.
func checkContainerNames(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		checkSelectors(p, pod, c.Env.Each("valueFrom"), c.Name, finding.ConfigError)
	}
	for _, v := range pod.Volumes {
		if v.Kind != workload.DownwardAPI && v.Kind != workload.Projected || len(pod.MountsOf(v)) == 0 {
			continue
		}
		for _, source := range append(v.Source.Get("sources").Each("downwardAPI"), v.Source) {
			checkSelectors(p, pod, source.Get("items").Items(), "", finding.FailedMount)
		}
	}
}

func checkSelectors(p *rule.Pass, pod *workload.Pod, sources []manifest.Value, container, symptom string) {
	for _, source := range sources {
		name := source.TextOf("resourceFieldRef", "containerName")
		if name == "" || workload.IsPlaceholder(name) || pod.Omits(workload.Additions) {
			continue
		}
		var names []string
		for _, c := range pod.Containers {
			names = append(names, c.Name)
		}
		if slices.Contains(names, name) || slices.ContainsFunc(names, workload.IsPlaceholder) || p.Inventory.Injection(pod, p.Cluster).AddsContainers() {
			continue
		}
		field := source.Get("resourceFieldRef", "containerName")
		f := finding.Finding{
			Severity: finding.Error, Container: container, At: rule.At(field), Subject: name, Stops: true,
			Problem: fmt.Sprintf("The resourceFieldRef names container %s, but the pod has only %s.", name, rule.Choices(names)),
			Symptom: symptom, Otherwise: "Set containerName to one of those.",
		}
		meant, _ := suggest.Nearest(name, names)
		if meant = cmp.Or(meant, container); meant != "" {
			f.Repair = rule.UnsafeRepair("use container "+meant, manifest.Set(field, manifest.String(meant)))
		}
		p.Report(f)
	}
}
