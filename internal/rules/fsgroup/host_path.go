package fsgroup

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkHostPaths finds a non-root container that writes to a directory which root makes on the node.
func checkHostPaths(p *rule.Pass, c *startup.Container) {
	if !isKnownNonRoot(c) {
		return
	}
	for _, v := range c.Walk.Volumes {
		source, sharers := v.Source, []*workload.Pod(nil)
		if v.Kind == workload.Claim {
			storage := p.Inventory.Storage(c.Pod, v.Volume)
			source, sharers = storage.Volume.Get("hostPath"), storage.Sharers
		} else if v.Kind != workload.HostPath {
			continue
		}
		if !source.Exists() || !isOwnDirectory(c, v, source) {
			continue
		}
		mayChown := func(other *workload.Pod) bool { return other != c.Pod && mayRunAsRoot(other) }
		switch m := firstWriter(c, c.User, v); {
		case m == nil, slices.ContainsFunc(sharers, mayChown):
		case belongsToOther(c.User, m):
			p.Report(wrongOwner(c, c.User, m))
		case !slices.ContainsFunc(p.Inventory.HostPathWriters(source.TextOf("path")), mayChown):
			p.Report(rootsDirectory(c, m, source.TextOf("path")))
		}
	}
}

// isOwnDirectory reports whether a host path is the pod's own directory to write in, and not a part of the node that it looks at.
func isOwnDirectory(c *startup.Container, v *startup.Volume, hostPath manifest.Value) bool {
	name, written := cluster.HostPath(hostPath.TextOf("path")), len(c.WritesTo(v)) > 0
	isNodesOwn, isOpenToAll := cluster.Describe(name).Type != "" && !written, name == "/tmp" || linux.Within(name, "/dev")
	if isNodesOwn || isOpenToAll {
		return false
	}
	// An fsGroup shows that the pod means to write, and that its author did not prepare the node.
	hasGroup := c.Pod.SecurityContext.Has(groupKey)
	switch hostPath.TextOf("type") {
	case cluster.Directory + cluster.OrCreate:
		return true
	case "":
		return hasGroup || written
	default:
		return hasGroup && written
	}
}

func rootsDirectory(c *startup.Container, m *startup.Mount, hostPath string) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, At: rule.At(m.Field), Subject: m.Name,
		Problem: fmt.Sprintf("Container %s runs as %s, but the host path %s at %s is made for root on a node that lacks it.",
			c.Name, rule.DescribeUser(c), hostPath, m.Path),
		Symptom: `Writing there fails with "Permission denied".`,
		Advice:  "Run chown on it in an init container with runAsUser: 0, or use an emptyDir or a local volume.",
	}
	if group := c.Pod.SecurityContext.Get(groupKey); group.Exists() {
		f.Problem = fmt.Sprintf("Container %s runs as %s, but fsGroup does not apply to the host path %s at %s, which belongs to root unless the node was prepared.",
			c.Name, rule.DescribeUser(c), hostPath, m.Path)
		f.Related = []finding.Related{{At: rule.At(group), Note: "this does not reach it"}}
	}
	return f
}
