package toolinstall

import (
	"cmp"
	"path"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkImageWrites reports the writes of the image's own scripts. Those that end the container come first,
// since one field gets one finding.
func checkImageWrites(p *rule.Pass, c *startup.Container) {
	failures := diagnosis.FailuresAtAnyStart(p, c, diagnosis.DeniedImageWrite)
	for _, stops := range []bool{true, false} {
		for _, f := range failures {
			if f.Stops == stops {
				p.Report(deniedImageWrite(f))
			}
		}
	}
}

func deniedImageWrite(f diagnosis.Failure) finding.Finding {
	c, m := f.Container, f.Mount()
	deed := "writes " + rule.Show(f.Place.Path)
	if f.Work == shell.Attributes {
		deed = attempt(f)
	}
	var report finding.Finding
	switch {
	case f.Kind == shell.ReadOnly && m != nil:
		report = f.FindingAt(rule.At(m.Field), "%s, but volume %s at %s is read-only.", deed, m.Name, m.Path)
		report.Repair, report.Otherwise = remedy.Writable(m), "Mount a writable volume there, and have an init container copy the files into it."
		// A file of the volume stays read-only, however it is mounted.
		if m.Over.Is(vfs.Dir) == vfs.Yes && f.Place.Node == nil {
			report.Repair = cmp.Or(report.Repair, remedy.FilesAlone(m))
		}
	case f.Kind == shell.ReadOnly && f.IsProgram():
		report = f.FindingAt(remedy.AtReadOnlyRoot(c), "runs %s on %s, but the root file system is read-only.", f.Call.Name(), rule.Show(f.Place.Path))
		report.Advice = "Switch that step off, or name the program in command, so that the script is left out."
	case f.Kind == shell.ReadOnly:
		report = f.FindingAt(remedy.AtReadOnlyRoot(c), "%s, but the root file system is read-only.", deed)
		report.Repair, report.Otherwise = emptyDirFor(f), "Mount an emptyDir there, and have an init container copy the image's files into it."
	default:
		report = f.FindingAt(remedy.AtUser(c), "%s, where %s may not write.", deed, rule.Describe(f.User))
		report.Repair, report.Otherwise = emptyDirFor(f), "Run it as the user that the image was built for, or mount a writable volume there."
		if report.Repair == nil && f.Stops {
			report.Repair = remedy.AsScriptsUser(c, f.Run)
		}
	}
	report.Subject = f.Place.Path
	return report
}

// emptyDirFor mounts an emptyDir on the directory that a step writes to, unless that hides files of the image.
func emptyDirFor(f diagnosis.Failure) *finding.Repair {
	dir := f.Place.Path
	switch {
	case linux.Within(dir, "/tmp"):
		dir = "/tmp"
	case f.Call.Name() == "mkdir" && hidesFiles(f.Container, path.Dir(dir)):
		// The mount is the new directory. Its parent is better, since the script then owns what it makes.
	case f.Place.Is(vfs.Dir) != vfs.Yes:
		dir = path.Dir(dir)
	}
	hidesValue := dir != "/tmp" && dir != "/run" && hidesFiles(f.Container, dir)
	if f.Mount() != nil || !mayMountAt(f.Container, dir) || hidesValue {
		return nil
	}
	return remedy.EmptyDirs(f.Container, dir)
}
