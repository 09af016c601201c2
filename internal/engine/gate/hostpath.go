package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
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
		return m.Volume != nil && slices.ContainsFunc(r.edits, func(e manifest.Edit) bool {
			return redirects(e, pod, pod.Volume(m.Name))
		})
	}
	return firstRisk(r.walksAfter(pod), func(c *startup.Container) string {
		for _, m := range c.Mounts {
			if isRedirected(m) && writesTo(c, m, pod.Volume(m.Name)) {
				return fmt.Sprintf("Container %s may write to %s, and would then change the node's own file.", c.Name, m.Path)
			}
		}
		return ""
	})
}

// writesTo reports whether a container is seen to write through a mount. It counts too
// when it has the kubelet create the file, leaves it writable, and hands its name to an unknown program.
func writesTo(c *startup.Container, m *startup.Mount, before *workload.Volume) bool {
	isOwnFile := before.Source.TextOf("type") == cluster.File+cluster.OrCreate && !m.ReadOnly
	isNamed := c.Mentions(m.Path) || slices.ContainsFunc(textsRunBy(c), func(text string) bool { return strings.Contains(text, m.Path) })
	return c.WritesThrough(m) || isOwnFile && c.Main().RanUnknown && isNamed
}
