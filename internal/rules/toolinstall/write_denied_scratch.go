package toolinstall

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
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// workElsewhere finds a writable place for a file that is only needed on the way.
func workElsewhere(f diagnosis.Failure) *finding.Repair {
	const scratch = "/tmp"
	inWorkingDir := !path.IsAbs(f.Word.Text) && f.Dir == f.Run.Process.Dir || f.Place.Path == f.Run.Process.Dir
	if !inWorkingDir {
		if linux.Within(f.Place.Path, scratch) {
			return mountScratch(scriptedit.New(), f.Container, scratch).Repair("mount an emptyDir at %s", scratch)
		}
		return ownDirectory(f)
	}
	moveTo := func(dir string) *scriptedit.Rewrite {
		return scriptedit.New(manifest.Set(f.Container.WorkingDir, manifest.String(dir)))
	}
	for _, m := range f.Container.Mounts {
		if m.HasKind(workload.EmptyDir) && m.Source.Kind == vfs.Dir && worksIn(f, m.Made.Path) {
			return moveTo(m.Path).Repair("work in the volume, with workingDir: %s", m.Path)
		}
	}
	if worksIn(f, scratch) {
		return moveTo(scratch).Repair("set workingDir: %s", scratch)
	}
	return mountScratch(moveTo(scratch), f.Container, scratch).Repair("work in an emptyDir at %s", scratch)
}

// worksIn reports whether the command line would do better in another working directory.
func worksIn(f diagnosis.Failure, dir string) bool {
	process := f.Run.Process
	process.Dir = dir
	if process.FS.Resolve(dir, nil).Is(vfs.Dir) != vfs.Yes || copiesOntoItselfIn(f.Run, dir) {
		return false
	}
	return !slices.ContainsFunc(shell.Run(process, f.Run.Argv).Faults, func(fault *shell.Fault) bool { return !fault.Guarded })
}

// ownDirectory mounts an emptyDir where the image has nothing that it would hide.
func ownDirectory(f diagnosis.Failure) *finding.Repair {
	dir := f.Place.Path
	if f.Call.Name() == "mkdir" {
		dir = diagnosis.Absolute(f.Dir, f.Call.Words[len(f.Call.Words)-1].Text)
	} else if f.Place.Is(vfs.Dir) != vfs.Yes {
		dir = path.Dir(dir)
	}
	if f.Mount() != nil || !mayMountAt(f.Container, dir) || hidesFiles(f.Container, dir) {
		return nil
	}
	return mountScratch(scriptedit.New(), f.Container, dir).Repair("mount an emptyDir at %s", rule.Show(dir))
}

// hidesFiles reports whether a mount on a directory may hide something.
func hidesFiles(c *startup.Container, dir string) bool {
	node := c.FS.Resolve(dir, nil).Node
	if node == nil {
		return false
	}
	names, complete := node.Names()
	return len(names) > 0 || !complete
}

func mountScratch(r *scriptedit.Rewrite, c *startup.Container, dir string) *scriptedit.Rewrite {
	name := "scratch"
	for i := 2; c.Pod.Volume(name) != nil; i++ {
		name = fmt.Sprintf("scratch-%d", i)
	}
	return r.Add([]manifest.Edit{manifest.Append(c.MountList, mountedit.Item(name, dir)), manifest.Append(c.Pod.VolumeList, mountedit.EmptyDir(name))}, true)
}
