package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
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

// keepsMeaning holds if the repaired words fail for all who may run them.
func keepsMeaning(r *review, pod *workload.Pod) string {
	return cmp.Or(suitsAllRunners(r, pod), failsInAllRunners(r, pod), awaitsNoSubstitution(r, pod))
}

// failsInAllRunners holds if no other container with the same script has what the step misses, as from a mount of its own.
func failsInAllRunners(r *review, pod *workload.Pod) string {
	at := r.finding.At
	if at.Resource() == pod.Resource || !r.finding.Repair.AsksSafe {
		return ""
	}
	isShared := func(script *shell.Script) bool { return script.Text == at.Text() }
	isAtFault := func(f *shell.Fault) bool { return f.Word.At.SameStart(at) }
	return firstRisk(r.walksBefore(pod), func(c *startup.Container) string {
		for _, run := range c.Runs {
			if slices.ContainsFunc(run.Scripts, isShared) && !slices.ContainsFunc(run.Faults, isAtFault) && run.Succeeds != vfs.No {
				return fmt.Sprintf("Container %s of %s %s has the same script, where the step may work.", c.Name, pod.Resource.Kind, pod.Resource.Name)
			}
		}
		return ""
	})
}

var bracedVariable = memo.Regexp(`\$\{(\w+)`)

// awaitsNoSubstitution holds unless the word at fault has a ${NAME} that nothing sets, which Flux and its kin may fill in later.
func awaitsNoSubstitution(r *review, pod *workload.Pod) string {
	at, own := r.finding.At, r.ownContainer()
	text := at.Text()
	matches := bracedVariable().FindAllStringSubmatch(text[at.Start:at.End], -1)
	if len(matches) == 0 {
		return "" // That spares the walk.
	}
	return firstRisk(r.walksBefore(pod), func(c *startup.Container) string {
		for _, match := range matches {
			if _, isSet := c.Variables.Vars[match[1]]; c.Container == own && !isSet && !strings.Contains(text, match[1]+"=") {
				return fmt.Sprintf("A later substitution, such as Flux's, may fill in ${%s}.", match[1])
			}
		}
		return ""
	})
}

// hasOnlyMounters holds if all that take the edited key of a ConfigMap mount it, so that the gate can follow them.
func (r *review) hasOnlyMounters(e manifest.Edit) string {
	target := e.At().Resource()
	if target.Kind != cluster.KindConfigMap {
		return ""
	}
	if inventory.MayBeCopied(target) {
		return "The ConfigMap may be copied to other namespaces, where the change may not fit."
	}
	mounts := map[*manifest.Resource]bool{}
	for _, pod := range r.podsReading(target) {
		mounts[pod.Resource] = true
	}
	for _, name := range r.before.Mentions(target) {
		key, reader := name.Parent().TextOf("key"), name.Resource()
		if !mounts[reader] && (key == "" || key == e.At().Key()) {
			return fmt.Sprintf("%s %s uses the ConfigMap too, and the change may not fit there.", reader.Kind, reader.Name)
		}
	}
	return ""
}

// suitsAllRunners holds if the script runs only in the image for which the repair was made, and means the same each time.
func suitsAllRunners(r *review, pod *workload.Pod) string {
	own := r.ownContainer()
	if own != nil && own.NeverPulls() {
		return "The node's own copy of the image may differ from the one that podmend knows."
	}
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
