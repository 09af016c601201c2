package gate

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// change is a kind of edit that the gate understands. Its conditions return what could be harmed, or "".
type change struct {
	// isMadeBy reports whether an edit makes this change to a pod.
	isMadeBy func(manifest.Edit, *workload.Pod) bool
	// lasting must hold even for a pod that never starts, since the harm would reach beyond it.
	lasting condition
	// running must hold for a pod that may be running.
	running condition
}

type condition func(*review, *workload.Pod) string

func (c condition) risk(r *review, pod *workload.Pod) string {
	if c == nil {
		return ""
	}
	return c(r, pod)
}

// changes is the table of all that a safe repair may do to a pod that may be running.
var changes = []*change{
	{isMadeBy: editsCommand, lasting: keepsMeaning, running: onlyDeliversFiles},
	{isMadeBy: editsPullSecrets, running: hidesNoPullSecret},
	{isMadeBy: editsAccount, running: losesNothingWithAccount},
	{isMadeBy: setsGroup, lasting: groupSparesData, running: groupSparesUsers},
	{isMadeBy: setsGroupPolicy, running: hasNoLastingData},
	{isMadeBy: setsPodField, lasting: valuesAreValid},
	{isMadeBy: removesStray},
	{isMadeBy: editsHostPath, lasting: writesNoHostPath, running: runsAsBefore},
}

// effect is one kind of change to one pod.
type effect struct {
	*change
	pod *workload.Pod
}

// effects lists what the repair does to pods. understood is false if some edit
// does what the gate cannot judge, to a resource that may work today.
func (r *review) effects() (effects []effect, understood bool) {
	understood = true
	seen := map[effect]bool{}
	for _, edit := range r.edits {
		target := edit.At().Resource()
		known := r.neverReady(target) || r.correctsProtocol(edit) || addsToAccount(edit)
		for _, pod := range r.podsReading(target) {
			for _, c := range changes {
				if !c.isMadeBy(edit, pod) {
					continue
				}
				if e := (effect{c, pod}); !seen[e] {
					seen[e], effects = true, append(effects, e)
				}
				known = true
			}
			// In an unknown kind any field may mean something else, or be refused.
			understood = understood && (!pod.Omits(workload.Schema) || r.neverReady(pod.Resource))
		}
		understood = understood && known
	}
	return effects, understood
}

// podsReading returns a resource's own pods, or those that mount it.
func (r *review) podsReading(target *manifest.Resource) []*workload.Pod {
	if target.Kind != cluster.KindConfigMap {
		return r.before.Pods(target)
	}
	var pods []*workload.Pod
	for _, c := range r.before.Mounters(target) {
		pods = append(pods, c.Pod)
	}
	return slices.Compact(pods)
}

func isWithinAny(e manifest.Edit, fields ...manifest.Value) bool {
	return slices.ContainsFunc(fields, e.At().IsWithin)
}
