package command

import (
	"fmt"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// workElsewhere finds a writable place for a file that is only needed on the way.
func workElsewhere(f failure) *finding.Repair {
	const scratch = "/tmp"
	inWorkingDir := !path.IsAbs(f.Word.Text) && f.Dir == f.run.Process.Dir || f.Place.Path == f.run.Process.Dir
	if !inWorkingDir {
		if linux.Within(f.Place.Path, scratch) {
			return mountScratch(edit(), f.c, scratch).repair("mount an emptyDir at %s", scratch)
		}
		return ownDirectory(f)
	}
	moveTo := func(dir string) *rewrite { return edit(manifest.Set(f.c.WorkingDir, manifest.String(dir))) }
	for _, m := range f.c.Mounts {
		if m.Volume != nil && m.Volume.Kind == workload.EmptyDir && m.Source.Kind == vfs.Dir && f.worksIn(m.Made.Path) {
			return moveTo(m.Path).repair("work in the volume, with workingDir: %s", m.Path)
		}
	}
	if f.worksIn(scratch) {
		return moveTo(scratch).repair("set workingDir: %s", scratch)
	}
	return mountScratch(moveTo(scratch), f.c, scratch).repair("work in an emptyDir at %s", scratch)
}

// worksIn reports whether the command line would do better in another working directory.
func (f failure) worksIn(dir string) bool {
	process := f.run.Process
	process.Dir = dir
	if process.FS.Resolve(dir, nil).Is(vfs.Dir) != vfs.Yes || copiesOntoItselfIn(f.run, dir) {
		return false
	}
	return !slices.ContainsFunc(shell.Run(process, f.run.Argv).Faults, func(fault *shell.Fault) bool { return !fault.Guarded })
}

// ownDirectory mounts an emptyDir where the image has nothing that it would hide.
func ownDirectory(f failure) *finding.Repair {
	dir := f.Place.Path
	if f.Call.Name() == "mkdir" {
		dir = absolute(f.Dir, f.Call.Words[len(f.Call.Words)-1].Text)
	} else if f.Place.Is(vfs.Dir) != vfs.Yes {
		dir = path.Dir(dir)
	}
	if node := f.c.FS.Resolve(dir, nil).Node; node != nil {
		if names, complete := node.Names(); len(names) > 0 || !complete {
			return nil
		}
	}
	if f.mount() != nil || !shell.Known(dir) || holdsPrograms(f.c, dir) {
		return nil
	}
	return mountScratch(edit(), f.c, dir).repair("mount an emptyDir at %s", show(dir))
}

func mountScratch(r *rewrite, c *startup.Container, dir string) *rewrite {
	name := "scratch"
	for i := 2; c.Pod.Volume(name) != nil; i++ {
		name = fmt.Sprintf("scratch-%d", i)
	}
	volume := manifest.Map(manifest.Pair{Key: "name", Value: manifest.String(name)}, manifest.Pair{Key: "emptyDir", Value: manifest.Map()})
	return r.add([]manifest.Edit{manifest.Append(c.MountList, mountItem(name, dir)), manifest.Append(c.Pod.VolumeList, volume)}, true)
}
