// Package images judges a pod by what the registries told of its images: the image family.
package images

import (
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Rules are in the order of the manual.
var Rules = rule.Set{absentRule, platformRule}

// pulling returns the containers whose image comes from its registry.
func pulling(pod *workload.Pod) []*workload.Container {
	var containers []*workload.Container
	for _, c := range pod.Containers {
		if c.Image != "" && !c.NeverPulls() && !pod.Omits(workload.Base) {
			containers = append(containers, c)
		}
	}
	return containers
}

// isManagedByOperator reports whether an operator decides how the container's image is named or pulled.
func isManagedByOperator(c *workload.Container) bool {
	return c.Omits(workload.Defaults) || c.Pod.Omits(workload.Schema)
}
