package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
)

// onlyDeliversFiles holds if all that the repaired script does anew is to put files into
// an emptyDir, where they replace nothing, and where no container picks them up unasked.
func onlyDeliversFiles(r *review, pod *workload.Pod) string {
	if len(r.walksBefore(pod)) == 0 {
		return "What the change does to the pod cannot be followed."
	}
	return cmp.Or(r.compareContainers(pod, writesOnlyNewFiles), runsAsBefore(r, pod))
}

func writesOnlyNewFiles(before, after *startup.Container) string {
	if isAbandoned(before) != isAbandoned(after) || isAbandoned(after) && !slices.Equal(textsRunBy(before), textsRunBy(after)) {
		return "podmend cannot follow the script of container " + after.Name + " to its end"
	}
	// A file is changed if a step writes it in only one of the runs.
	surplus := map[writingStep]int{}
	for _, w := range writesOf(after) {
		surplus[stepOf(w)]++
	}
	for _, w := range writesOf(before) {
		surplus[stepOf(w)]--
	}
	writes := slices.Concat(writesOf(after), writesOf(before))
	relays := relaysOf(after, writes)
	for _, w := range writes {
		file, gained := w.Place.Location(), surplus[stepOf(w)]
		// An init container's image is thrown away when it ends.
		if file.InImage() && after.Role == workload.Init {
			continue
		}
		volume, old := after.Walk.VolumeAt(file), before.Main().FS.At(file)
		if gained == 0 && endsAlike(w, old, after.Main().FS.At(file), copiesWritten(w, relays)) {
			continue
		}
		isNew := gained > 0 && (old == nil || old.Kind == vfs.Anything)
		if !isNew || volume == nil || volume.Kind != workload.EmptyDir {
			return fmt.Sprintf("container %s may change %s", after.Name, w.Place.Path)
		}
		if risk := cmp.Or(hasRoom(after.Pod, volume), goesUnnoticed(after, file)); risk != "" {
			return risk
		}
	}
	return ""
}

// endsAlike reports whether a step of both runs is known to leave the same file. What
// it writes may depend on the new one, as a listing of the directory does.
// A copy ends as it did, unless its source is written by the script too.
func endsAlike(w shell.Write, before, after *vfs.Node, sourceIsWritten bool) bool {
	switch {
	case before == nil || after == nil:
		return before == after
	case before.Maybe || after.Maybe, before.Kind != after.Kind, before.Mode != after.Mode:
		return false
	case w.OnlyAttributes, diagnosis.IsCopy(w.Call) && !sourceIsWritten:
		return true
	case before.Kind == vfs.Dir:
		return !sourceIsWritten
	case before.Kind == vfs.Link:
		return before.Target == after.Target && shell.Known(after.Target)
	case before.Content != nil && after.Content != nil:
		return before.Content.Text == after.Content.Text && shell.Known(after.Content.Text)
	default:
		return after.Origin != nil && after.Origin.URL != ""
	}
}

// relay is a path to which a copy may bring what a step of the script has written.
type relay struct {
	to     string
	writer writingStep
}

func relaysOf(c *startup.Container, writes []shell.Write) []relay {
	var relays []relay
	for _, run := range c.Runs {
		for _, copied := range run.Copies {
			source, destination := c.FS.Resolve(copied.Source, nil).Path, c.FS.Resolve(copied.Destination, nil).Path
			for _, w := range writes {
				if w.OnlyAttributes || !linux.Within(w.Place.Path, source) {
					continue
				}
				// The destination is the new name of the source, or the directory that gets it.
				for _, name := range []string{destination, path.Join(destination, path.Base(copied.Source))} {
					relays = append(relays, relay{path.Join(name, strings.TrimPrefix(w.Place.Path, source)), stepOf(w)})
				}
			}
		}
	}
	return relays
}

// copiesWritten reports whether a write copies what another step has written. That mv removes its own source does not count.
func copiesWritten(w shell.Write, relays []relay) bool {
	return diagnosis.IsCopy(w.Call) && slices.ContainsFunc(relays, func(r relay) bool {
		return linux.Within(r.to, w.Place.Path) && r.writer.words != stepOf(w).words
	})
}

func isAbandoned(c *startup.Container) bool {
	return slices.ContainsFunc(c.Runs, func(run *startup.Run) bool { return run.Abandoned })
}

// writingStep identifies a write by its words, since the repair moves their positions.
type writingStep struct {
	file  vfs.Location
	words string
}

func stepOf(w shell.Write) writingStep {
	var words []string
	for _, word := range w.Call.Words {
		words = append(words, word.Text)
	}
	return writingStep{w.Place.Location(), strings.Join(words, " ")}
}

func writesOf(c *startup.Container) []shell.Write {
	var writes []shell.Write
	for _, run := range c.Runs {
		for _, w := range run.Writes {
			writes = append(append(writes, w), w.Later...)
		}
	}
	return writes
}

// hasRoom holds if nothing limits the size of an emptyDir. The size of the file is not known.
func hasRoom(pod *workload.Pod, v *startup.Volume) string {
	limits := func(resource string) bool {
		return slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool { return c.Field.Has("resources", "limits", resource) })
	}
	inMemory := v.Source.TextOf("medium") != ""
	if v.Source.Has("sizeLimit") || inMemory && limits("memory") || !inMemory && limits("ephemeral-storage") {
		return "the file may not fit within the limit on volume " + v.Name
	}
	return ""
}

// handsOver reports whether a step that is not followed is given a file or a directory above it, or runs in one.
func handsOver(c *startup.Container, file string) bool {
	leadsToFile := func(name string) bool { return name != "/" && linux.Within(file, name) }
	return slices.ContainsFunc(c.Runs, func(run *startup.Run) bool {
		return slices.ContainsFunc(run.Unfollowed, func(call shell.UnfollowedCall) bool {
			return leadsToFile(call.Dir) || slices.ContainsFunc(call.Words[min(1, len(call.Words)):], func(w shell.Word) bool {
				value := w.Text[strings.IndexByte(w.Text, '=')+1:]
				return value != "" && leadsToFile(path.Clean(diagnosis.Absolute(call.Dir, value)))
			})
		})
	})
}

// goesUnnoticed holds if only those who ask for a new file by its name will find it.
func goesUnnoticed(writer *startup.Container, file vfs.Location) string {
	w := writer.Walk
	if w.Injection.AddsContainers() {
		return "an injected container may mount the volume"
	}
	for _, c := range w.Containers {
		for _, m := range c.Mounts {
			if m.Volume == nil || !m.Made.Source.Contains(file) {
				continue
			}
			name := path.Join(m.Made.Path, strings.TrimPrefix(file.Path, m.Made.Source.Path))
			switch dir := path.Dir(name); {
			case maySearch(c, dir):
				return fmt.Sprintf("container %s would find %s where it may look for programs", c.Name, name)
			case name != m.Made.Path && c.Role != workload.Init && mayReadAll(c, m, dir):
				return fmt.Sprintf("container %s may read all that is in %s", c.Name, dir)
			case c == writer && handsOver(c, name):
				return fmt.Sprintf("container %s gives %s to a program that podmend does not follow", c.Name, dir)
			case c != writer && scriptOrProbeNames(c, name):
				return fmt.Sprintf("container %s, which does without %s now, may then act otherwise", c.Name, name)
			case c != writer && writesOutsidePod(c) && namesPath(textsRunBy(c), dir):
				return fmt.Sprintf("container %s may copy all that is in %s to the node or a claim", c.Name, dir)
			}
		}
	}
	return ""
}

// maySearch reports whether a container may look for programs or libraries in a directory.
func maySearch(c *startup.Container, dir string) bool {
	isDir := func(entry string) bool {
		return !shell.Known(entry) || c.FS.Resolve(diagnosis.Absolute(c.Main().Process.Dir, entry), nil).Path == dir
	}
	for name, value := range c.Variables.Vars {
		if isSearchPath(c, name) && slices.ContainsFunc(strings.Split(value, ":"), isDir) {
			return true
		}
	}
	fromUnseenSource := c.EnvFrom.Len() > 0 && !c.Declares("PATH") && c.Variables.MayBeSet("PATH")
	setsPath := slices.ContainsFunc(textsRunBy(c), func(text string) bool { return strings.Contains(text, "PATH=") })
	return fromUnseenSource || setsPath || diagnosis.HoldsPrograms(c, dir)
}

// isSearchPath tells PATH, and such variables as LD_LIBRARY_PATH where their value is known.
func isSearchPath(c *startup.Container, variable string) bool {
	return variable == "PATH" || strings.HasSuffix(variable, "PATH") && shell.Known(c.Variables.Vars[variable])
}

// mayReadAll reports whether a container's program may take whatever it finds in a directory:
// one that its image has, one for settings or state, or one that its script names as a whole.
func mayReadAll(c *startup.Container, m *startup.Mount, dir string) bool {
	if m.Over.Is(vfs.Dir) == vfs.Yes || linux.WithinAny(dir, "/etc", "/var/lib") || path.Ext(dir) == ".d" {
		return true
	}
	return slices.ContainsFunc(c.Main().Scripts, func(script *shell.Script) bool { return namesPath([]string{script.Text}, dir) })
}

// scriptOrProbeNames leaves out the arguments of the container's own program, which are there to hand it the file.
func scriptOrProbeNames(c *startup.Container, file string) bool {
	return slices.ContainsFunc(c.Runs, func(run *startup.Run) bool {
		inScript := slices.ContainsFunc(run.Scripts, func(script *shell.Script) bool { return namesPath([]string{script.Text}, file) })
		return inScript || run != c.Main() && slices.ContainsFunc(run.Argv, func(word shell.Word) bool { return word.Text == file })
	})
}

// namesPath reports whether a text has the path as a word, perhaps with a pattern for all below it.
func namesPath(texts []string, name string) bool {
	words := strings.FieldsFunc(strings.Join(texts, " "), endsWord)
	return slices.ContainsFunc(words, func(word string) bool { return strings.TrimRight(word, "/.*") == name })
}

func writesOutsidePod(c *startup.Container) bool {
	return slices.ContainsFunc(c.Mounts, func(m *startup.Mount) bool {
		return m.Volume != nil && !m.ReadOnly && (m.Volume.Kind == workload.HostPath || m.Volume.Kind == workload.Claim)
	})
}

func endsWord(r rune) bool {
	return strings.ContainsRune(" \t\n\"'();&|<>", r)
}

// textsRunBy returns the items of a container's command lines, and its scripts.
func textsRunBy(c *startup.Container) []string {
	var texts []string
	for _, run := range c.Runs {
		for _, word := range run.Argv {
			texts = append(texts, word.Text)
		}
		for _, script := range run.Scripts {
			texts = append(texts, script.Text)
		}
	}
	return texts
}
