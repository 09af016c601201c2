package schedule

import (
	"cmp"
	"fmt"

	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

func checkMode(p *rule.Pass, pod *workload.Pod, v *workload.Volume) {
	spec := p.Inventory.ClaimSpec(pod, v)
	mode := cmp.Or(spec.TextOf("volumeMode"), "Filesystem")
	wrong, right := "volumeDevices", "volumeMounts"
	if mode == "Block" {
		wrong, right = right, wrong
	} else if mode != "Filesystem" || !spec.Has("accessModes") {
		return
	}
	for _, c := range pod.Containers {
		for _, name := range c.Field.Get(wrong).Each("name") {
			if name.Text() != v.Name {
				continue
			}
			p.Report(finding.Finding{
				Severity: finding.Error, Step: finding.Mount, Container: c.Name, At: rule.At(name), Subject: v.Name, Stops: true,
				Problem: fmt.Sprintf("The claim of volume %s has volumeMode %s, but container %s lists it in %s.", v.Name, mode, c.Name, wrong),
				Symptom: finding.FailedMount,
				Advice:  fmt.Sprintf("List it in %s, or make the claim anew with the other volumeMode.", right),
				Related: []finding.Related{{At: rule.At(spec.Get("volumeMode")), Note: "the claim's mode"}},
			})
			return
		}
	}
}
