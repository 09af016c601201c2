package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

func editsCommand(e manifest.Edit, pod *workload.Pod) bool {
	return slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool { return mayRun(c, e) })
}

// mayRun reports whether a container may run the text that an edit changes.
func mayRun(c *workload.Container, e manifest.Edit) bool {
	if target := e.At().Resource(); target != c.Pod.Resource {
		return c.MountsConfigMap(target)
	}
	return isWithinAny(e, c.Command, c.Args, c.Script, c.Field.Get("lifecycle"))
}

// suitsAllRunners holds if a script that several containers share means the same in each.
func suitsAllRunners(r *review, pod *workload.Pod) string {
	own := r.ownContainer()
	for _, c := range pod.Containers {
		for _, e := range r.edits {
			if own == nil || c == own || !mayRun(c, e) {
				continue
			}
			// In another environment a variable may stand for another file.
			if c.Image != own.Image || strings.Contains(e.Before(), "$") {
				return fmt.Sprintf("Container %s of %s %s has the same script, where the change may not fit.", c.Name, pod.Resource.Kind, pod.Resource.Name)
			}
		}
	}
	return ""
}

// ownContainer returns the container whose script the finding is about, or nil.
func (r *review) ownContainer() *workload.Container {
	for _, pod := range r.before.Pods(r.finding.Owner) {
		for _, c := range pod.Containers {
			if c.Name == r.finding.Container && mayRun(c, r.edits[0]) {
				return c
			}
		}
	}
	return nil
}

// runsAsBefore holds if no step of the pod fails anew, and it starts no program that may do anything.
func runsAsBefore(r *review, pod *workload.Pod) string {
	return r.compareContainers(pod, func(before, after *startup.Container) string {
		for i, run := range after.Runs[:min(len(after.Runs), len(before.Runs))] {
			switch old := before.Runs[i]; {
			case run.Succeeds == vfs.No && old.Succeeds != vfs.No, hasNewFault(old, run):
				return "a step of container " + after.Name + " would then fail"
			case (run.RanUnknown || old.RanUnknown) && !slices.EqualFunc(run.Programs, old.Programs, samePath):
				return "container " + after.Name + " would then run other programs than it does now"
			}
		}
		return ""
	})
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
