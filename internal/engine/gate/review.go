package gate

import (
	"slices"
	"sync"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// review shows the conditions one repair, and the pods before and after it.
type review struct {
	*Gate
	finding *finding.Finding
	edits   []manifest.Edit
	before  *inventory.View
	// after makes the edits when a condition first asks for their outcome.
	after func() outcome
	walks map[*workload.Pod][]*startup.Walk
}

// outcome is the input with a repair made.
type outcome struct {
	*inventory.View
	// edited finds the repaired version of a resource.
	edited map[*manifest.Resource]*manifest.Resource
}

func newReview(g *Gate, f *finding.Finding) *review {
	r := &review{Gate: g, finding: f, edits: f.Repair.Edits, before: g.Inventory.View(), walks: map[*workload.Pod][]*startup.Walk{}}
	r.after = sync.OnceValue(func() outcome {
		// Edits that cannot be made change nothing, and their trial reports them.
		byPosition, _ := g.Apply(r.edits)
		o := outcome{g.Inventory.With(byPosition).View(), map[*manifest.Resource]*manifest.Resource{}}
		for i, edited := range byPosition {
			o.edited[g.Inventory.Resources()[i]] = edited
		}
		return o
	})
	return r
}

func (r *review) neverReady(owner *manifest.Resource) bool {
	return r.NeverReady(owner, r.finding.At)
}

// podNeverReady is neverReady for one pod. A finding in a shared script does not say which pod of its resource fails.
func (r *review) podNeverReady(pod *workload.Pod) bool {
	isAmbiguous := r.finding.At.Resource() != pod.Resource && len(r.before.Pods(pod.Resource)) > 1
	return !isAmbiguous && r.neverReady(pod.Resource)
}

// repaired returns a pod as the repair leaves it.
func (r *review) repaired(pod *workload.Pod) *workload.Pod {
	edited := r.after().edited[pod.Resource]
	if edited == nil {
		return pod
	}
	pods := r.after().Pods(edited)
	if i := slices.IndexFunc(pods, func(p *workload.Pod) bool { return p.Name == pod.Name }); i >= 0 {
		return pods[i]
	}
	return pod
}

// walksBefore follows a pod as it is, on each of its platforms.
func (r *review) walksBefore(pod *workload.Pod) []*startup.Walk {
	walks, done := r.walks[pod]
	if !done {
		walks = startup.Suppose(pod, r.before, r.World.Cluster, r.World.Images, r.World.Profiles).Walks
		r.walks[pod] = walks
	}
	return walks
}

// walksAfter follows a pod as the repair leaves it.
func (r *review) walksAfter(pod *workload.Pod) []*startup.Walk {
	return startup.Suppose(r.repaired(pod), r.after().View, r.World.Cluster, r.World.Images, r.World.Profiles).Walks
}

// firstRisk returns the first risk that a test sees in any container of the walks.
func firstRisk(walks []*startup.Walk, test func(*startup.Container) string) string {
	for _, w := range walks {
		for _, c := range w.Containers {
			if risk := test(c); risk != "" {
				return risk
			}
		}
	}
	return ""
}
