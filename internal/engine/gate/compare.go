package gate

import (
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// runsAsBefore holds if no step of the pod fails anew, and it starts no program that may do anything.
func runsAsBefore(r *review, pod *workload.Pod) string {
	return r.compareContainers(pod, func(before, after *startup.Container) string {
		for i, run := range after.Runs[:min(len(after.Runs), len(before.Runs))] {
			switch old := before.Runs[i]; {
			case run.Succeeds == vfs.No && old.Succeeds != vfs.No, hasNewFault(old, run):
				return "a step of container " + after.Name + " would then fail"
			case !runsSameUnknown(old, run):
				return "container " + after.Name + " would then run other programs than it does now"
			}
		}
		return ""
	})
}

// runsSameUnknown reports whether all that the model cannot follow is the same in two runs.
func runsSameUnknown(before, after *startup.Run) bool {
	if !before.RanUnknown || !after.RanUnknown {
		return before.RanUnknown == after.RanUnknown
	}
	return len(before.Launches) == len(after.Launches) && slices.EqualFunc(before.Programs, after.Programs, samePath)
}

func samePath(a, b vfs.Place) bool {
	return a.Path == b.Path
}

func hasNewFault(before, after *startup.Run) bool {
	return slices.ContainsFunc(after.Faults, func(f *shell.Fault) bool {
		return !slices.ContainsFunc(before.Faults, func(old *shell.Fault) bool { return old.Kind == f.Kind && old.Word.Text == f.Word.Text })
	})
}

// compareContainers shows a test each container before and after the repair. The test returns a clause that names a risk, or "".
func (r *review) compareContainers(pod *workload.Pod, test func(before, after *startup.Container) string) string {
	before, after := r.walksBefore(pod), r.walksAfter(pod)
	for i, w := range after[:min(len(before), len(after))] {
		for n, c := range w.Containers {
			if risk := test(before[i].Containers[n], c); risk != "" {
				return "The pod may be running today, and " + risk + "."
			}
		}
	}
	return ""
}
