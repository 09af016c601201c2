package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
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

// onlyDeliversFiles holds if all that the repaired script does anew is to put files
// into an emptyDir, where they replace nothing and no container looks for programs.
func onlyDeliversFiles(r *review, pod *workload.Pod) string {
	before, after := r.walksBefore(pod), r.walksAfter(pod)
	if len(before) == 0 || len(before) != len(after) {
		return "What the change does to the pod cannot be followed."
	}
	for i, w := range after {
		for n, c := range w.Containers {
			old := before[i].Containers[n]
			if risk := cmp.Or(runsAsBefore(old, c), writesOnlyNewFiles(old, c)); risk != "" {
				return "The pod may be running today, and " + risk + "."
			}
		}
	}
	return ""
}

func runsAsBefore(before, after *startup.Container) string {
	samePath := func(a, b vfs.Place) bool { return a.Path == b.Path }
	for i, run := range after.Runs[:min(len(after.Runs), len(before.Runs))] {
		switch old := before.Runs[i]; {
		case run.Succeeds == vfs.No && old.Succeeds != vfs.No:
			return "container " + after.Name + " would then fail"
		case run.RanUnknown && !slices.EqualFunc(run.Programs, old.Programs, samePath):
			return "container " + after.Name + " would then run a program that it does not run now"
		}
	}
	return ""
}

func writesOnlyNewFiles(before, after *startup.Container) string {
	// A file is changed if one run writes it more often than the other.
	surplus := map[vfs.Location]int{}
	for _, w := range writesOf(after) {
		surplus[w.Place.Location()]++
	}
	for _, w := range writesOf(before) {
		surplus[w.Place.Location()]--
	}
	for _, w := range slices.Concat(writesOf(after), writesOf(before)) {
		place := w.Place.Location()
		// An init container's image is thrown away when it ends.
		if surplus[place] == 0 || place.InImage() && after.Role == workload.Init {
			continue
		}
		if risk := changesFile(before, after, w, surplus[place] > 0); risk != "" {
			return risk
		}
	}
	return ""
}

func writesOf(c *startup.Container) []shell.Write {
	var writes []shell.Write
	for _, run := range c.Runs {
		writes = append(writes, run.Writes...)
	}
	return writes
}

// changesFile judges one write that a container gains, or else loses.
func changesFile(before, after *startup.Container, w shell.Write, gained bool) string {
	place := w.Place.Location()
	volume, old := after.Walk.VolumeAt(place), before.Main().FS.At(place)
	isNew := gained && (old == nil || old.Kind == vfs.Anything)
	if !isNew || volume == nil || volume.Kind != workload.EmptyDir {
		return fmt.Sprintf("container %s would change %s", after.Name, w.Place.Path)
	}
	for _, c := range after.Walk.Containers {
		for _, m := range c.Mounts {
			if m.Volume != volume || !m.Made.Source.Contains(place) {
				continue
			}
			name := path.Join(m.Path, strings.TrimPrefix(place.Path, m.Made.Source.Path))
			if searches(c, name) || searches(c, path.Dir(name)) {
				return fmt.Sprintf("container %s would find %s where it looks for programs", c.Name, name)
			}
		}
	}
	return ""
}

// searches reports whether a container looks for programs or libraries in a directory, by its environment or its scripts.
func searches(c *startup.Container, dir string) bool {
	for name, value := range c.Variables.Vars {
		if strings.HasSuffix(name, "PATH") && slices.ContainsFunc(strings.Split(value, ":"), func(entry string) bool { return path.Clean(entry) == dir }) {
			return true
		}
	}
	for _, run := range c.Runs {
		for _, script := range run.Scripts {
			for line := range strings.Lines(script.Text) {
				if _, value, sets := strings.Cut(line, "PATH="); sets && strings.Contains(value, dir) {
					return true
				}
			}
		}
	}
	return diagnosis.HoldsPrograms(c, dir)
}
