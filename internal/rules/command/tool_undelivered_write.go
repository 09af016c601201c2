package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// misdirection is a write of an init container that misses the volume which it was meant for.
type misdirection struct {
	invocation
	*destination
	harm
	call *shell.Call
	word shell.Word
	name string
	// outcome says what becomes of the write.
	outcome string
}

func misdirections(c *startup.Container) []misdirection {
	if c.Role != workload.Init || !c.Whole {
		return nil
	}
	type key struct{}
	return startup.Memo(c, key{}, func() []misdirection { return findMisdirections(c) })
}

func findMisdirections(c *startup.Container) []misdirection {
	var all []misdirection
	for _, f := range failedSteps(c) {
		d := f.destination()
		if d == nil || f.Guarded && d.needed.severity != finding.Error || f.diagnose() != misdirectedWrite {
			continue
		}
		h := f.assess()
		if h.severity < finding.Error && f.Certain {
			h = d.lost().hidden()
		}
		if h.severity != 0 {
			all = append(all, misdirection{f.invocation, d, h, f.Call, f.Word, f.written(), "The write fails"})
		}
	}
	for _, w := range c.Main().Writes {
		if d := strayDestination(c, w); d != nil {
			all = append(all, misdirection{invocation{c, c.Main()}, d, d.lost(), w.Call, w.Word, w.Place.Path, "The file is gone when the container ends"})
		}
	}
	return all
}

// strayDestination tells where a file that stays in the container's own root was meant to go, or nil.
func strayDestination(c *startup.Container, w shell.Write) *destination {
	run := c.Main()
	if w.OnlyAttributes || !w.Place.InImage() || w.Call.Name() == "mkdir" || run.Succeeds == vfs.No || run.FS.At(w.Place.Location()) == nil {
		return nil
	}
	d := destinationOf(c, w.Place.Path)
	if d != nil && d.needed.severity != 0 {
		return d
	}
	// Without a proven need, only a container that does nothing else can be said to have missed its purpose.
	delivers := slices.ContainsFunc(run.Writes, func(w shell.Write) bool { return !w.Place.InImage() })
	if run.RanUnknown || delivers || isScratch(w.Place.Path) {
		return nil
	}
	if w.Place.Path == "/" && w.Word.Text == "." && w.Call.Name() == "tar" {
		return ownVolume(c)
	}
	if d != nil || !fetchesFile(run, w.Call) {
		return d
	}
	if d = byElimination(c, w.Place.Path, w.Call); d != nil {
		return d
	}
	if d = onlyEmptyVolume(c); d == nil || !c.HasMount(d.mount.Volume) {
		return nil
	}
	if run.FS.At(w.Place.Location()).Kind == vfs.File {
		d.location.Path += path.Base(w.Place.Path)
	}
	return d
}

// fetchesFile reports whether a step is there for the file that it leaves, as a call that waits for a service is not.
func fetchesFile(run *startup.Run, call *shell.Call) bool {
	return isCopy(call) || slices.Contains([]string{"git", "tar", "unzip"}, call.Name()) ||
		slices.ContainsFunc(run.Downloads, func(d *shell.Download) bool { return d.Call == call && !d.Guarded && isOutsideCluster(d.URL.Text) })
}

// lost is the harm of a file that does not arrive.
func (d *destination) lost() harm {
	if h := d.needed; h.severity != 0 {
		h.stops = false
		return h
	}
	return harm{
		severity: finding.Warning,
		symptom:  fmt.Sprintf("Container %s does not find it under %s.", d.reader.Name, d.mount.Path),
		related:  []finding.Related{{At: atMount(d.mount), Note: "where it would arrive"}},
	}
}

// misdirectedTo reports whether an earlier container's finding already explains why a location is empty.
func misdirectedTo(c *startup.Container, l vfs.Location) bool {
	return slices.ContainsFunc(c.Earlier(), func(earlier *startup.Container) bool {
		return slices.ContainsFunc(misdirections(earlier), func(m misdirection) bool { return overlap(m.location, l) })
	})
}

func (m misdirection) finding() finding.Finding {
	how := "it does not mount volume " + m.mount.Name
	if i := slices.IndexFunc(m.c.Mounts, func(own *startup.Mount) bool { return own.Volume == m.mount.Volume }); i >= 0 {
		how = fmt.Sprintf("volume %s is mounted at %s", m.mount.Name, m.c.Mounts[i].Path)
	}
	f := m.harm.finding(m.word, fmt.Sprintf("%s writes %s, but %s. %s.", m.actor(), show(m.name), how, m.outcome))
	switch target := pathIn(m.c, m.location); {
	case target == "":
		f.Repair, f.Otherwise = m.mountVolume(), "Mount volume "+m.mount.Name+" in this container, and write the file there."
	case m.name != "/" && copiesOnward(m.run, m.name):
		f.Otherwise = "Write it to " + show(target) + " instead, and remove the step that copies it on."
	default:
		f.Repair, f.Otherwise = m.redirect(target), "Write it to "+show(target)+" instead."
	}
	return f
}

func (m misdirection) redirect(target string) *finding.Repair {
	dir, targetDir := path.Dir(m.name), path.Dir(target)
	if m.name == "/" {
		return edit().add(m.call.Words[len(m.call.Words)-1].Follow("-C", target)).repair("unpack into %s", target)
	}
	r := edit().mention(m.run, m.name, target)
	if written := m.word.Source(); strings.TrimSuffix(written, "/") == dir && path.Base(m.name) == path.Base(target) {
		r.word(m.word, targetDir+strings.TrimPrefix(written, dir))
	}
	if len(r.edits) > 0 {
		return r.repair("write to %s", show(target))
	}
	if !path.IsAbs(m.word.Text) && dir == m.run.Process.Dir {
		return edit(manifest.Set(m.c.WorkingDir, manifest.String(targetDir))).repair("set workingDir: %s", targetDir)
	}
	return nil
}

func (m misdirection) mountVolume() *finding.Repair {
	var subPath []manifest.Pair
	mountPath, fits := strings.CutSuffix(m.name, strings.TrimSuffix(m.location.Path, "/"))
	if m.mount.SubPath != "" && m.name != m.mount.Path && linux.Within(m.name, m.mount.Path) {
		mountPath, fits = m.mount.Path, !m.mount.SubPathExpr
		subPath = []manifest.Pair{{Key: "subPath", Value: manifest.String(m.mount.SubPath)}}
	}
	if !fits || mountPath == "" || !shell.Known(mountPath) || linux.Within(mountPath, shell.UnknownDir) || holdsPrograms(m.c, mountPath) {
		return nil
	}
	return edit(manifest.Append(m.c.MountList, mountItem(m.mount.Name, mountPath, subPath...))).
		repair("mount volume %s at %s", m.mount.Name, show(mountPath))
}
