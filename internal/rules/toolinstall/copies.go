package toolinstall

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// A repair that moves a file can make a later step copy it onto itself, which fails. The trial of the
// repair sees that only where the model knows the file and the tool, so the repairs ask beforehand.

// copiesIn returns all that a command line would copy from a working directory, if none of its steps were known to fail.
func copiesIn(run *startup.Run, dir string) []shell.Copy {
	process := run.Process
	process.FS, process.Dir = vfs.New(vfs.UnseenDir(), false, nil), dir
	return shell.Run(process, run.Argv).Copies
}

// copiesOnward reports whether a step may copy the named file.
func copiesOnward(run *startup.Run, name string) bool {
	return slices.ContainsFunc(copiesIn(run, run.Process.Dir), func(c shell.Copy) bool { return c.Source == name })
}

// copiesOntoItselfIn reports whether a step may copy a file onto itself if dir is the working directory.
func copiesOntoItselfIn(run *startup.Run, dir string) bool {
	return slices.ContainsFunc(copiesIn(run, dir), func(c shell.Copy) bool {
		if !shell.Known(c.Destination) {
			return path.Dir(c.Source) == dir
		}
		return c.Destination == c.Source || c.Destination == path.Dir(c.Source)
	})
}
