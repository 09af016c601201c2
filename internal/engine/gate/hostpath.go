package gate

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
)

func editsHostPath(e manifest.Edit, pod *workload.Pod) bool {
	return slices.ContainsFunc(pod.Volumes, func(v *workload.Volume) bool { return redirects(e, pod, v) })
}

// redirects reports whether an edit changes which path of the node a volume shows.
func redirects(e manifest.Edit, pod *workload.Pod, v *workload.Volume) bool {
	isSubPath := func(m workload.Mount) bool { return e.At().Value == m.SubPathField() }
	return v.Kind == workload.HostPath && (e.At().IsWithin(v.Source) || slices.ContainsFunc(pod.MountsOf(v), isSubPath))
}

// writesNoHostPath holds if the pod is not seen to write where the repair points it.
// It asks the repaired pod, since today the write may fail on a directory.
func writesNoHostPath(r *review, pod *workload.Pod) string {
	isRedirected := func(m *startup.Mount) bool {
		return m != nil && m.Volume != nil && slices.ContainsFunc(r.edits, func(e manifest.Edit) bool {
			return redirects(e, pod, pod.Volume(m.Name))
		})
	}
	return firstRisk(r.walksAfter(pod), func(c *startup.Container) string {
		for _, run := range c.Runs {
			for _, w := range run.Writes {
				if m := c.MountOf(w.Place); isRedirected(m) {
					return fmt.Sprintf("Container %s writes to %s, so it would change the node's own file.", c.Name, m.Path)
				}
			}
		}
		return ""
	})
}
