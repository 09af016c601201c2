package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
)

// failure is a failed step that no earlier one explains, with all that follows from it.
type failure struct {
	*shell.Fault
	invocation
	harm
}

// failures returns those of a container's harmful failures that have the given cause.
func failures(c *startup.Container, want cause) []failure {
	type key struct{}
	if !slices.ContainsFunc(c.Runs, func(r *startup.Run) bool { return len(r.Faults) > 0 }) {
		return nil
	}
	return startup.Memo(c, key{}, func() map[cause][]failure { return diagnoseAll(c) })[want]
}

func diagnoseAll(c *startup.Container) map[cause][]failure {
	failed := map[cause][]failure{}
	for _, f := range failedSteps(c) {
		if f.harm = f.assess(); f.severity != 0 {
			why := f.diagnose()
			failed[why] = append(failed[why], f)
		}
	}
	return failed
}

// failedSteps returns all of a container's failures, with their harm still to be assessed.
func failedSteps(c *startup.Container) []failure {
	var all []failure
	for _, run := range c.Runs {
		for _, fault := range run.Faults {
			if fault.Cause == nil {
				all = append(all, failure{Fault: fault, invocation: invocation{c, run}})
			}
		}
	}
	return all
}

// finding starts the report of a failure. The problem continues a sentence about its container.
func (f failure) finding(problem string, args ...any) finding.Finding {
	return f.harm.finding(f.Word, f.actor()+" "+fmt.Sprintf(problem, args...))
}

// isProgram reports whether the word at fault is the program itself, and not an argument.
func (f failure) isProgram() bool {
	return len(f.Call.Words) > 0 && f.Word.Text == f.Call.Words[0].Text
}

// cannotRun reports whether the step fails before it has looked at any data.
func (f failure) cannotRun() bool {
	return slices.Contains([]shell.FaultKind{
		shell.NotFound, shell.NotExecutable, shell.NoInterpreter, shell.NoLoader, shell.WrongArch, shell.Unsupported, shell.Syntax,
	}, f.Kind)
}

// mount returns the mount of the pod's volume in which the fault lies, or nil.
func (f failure) mount() *startup.Mount {
	if m := f.c.MountOf(f.Place); m != nil && m.Volume != nil {
		return m
	}
	return nil
}

// wantsFile reports whether the step fails for lack of a file, or on a directory in its place.
func wantsFile(f *shell.Fault) bool {
	return slices.Contains([]shell.FaultKind{shell.NotFound, shell.NotExecutable, shell.NoSource, shell.IsDirectory}, f.Kind)
}

// hiddenByMount returns the mount that covers the image's own file of the failed name, or nil.
func (f failure) hiddenByMount() *startup.Mount {
	for _, name := range f.searched() {
		if original := f.c.ImageFS.Resolve(name, nil); original.Exists() == vfs.Yes {
			for _, covered := range []string{name, original.Path} {
				if m := f.c.MountOf(f.c.FS.Resolve(covered, nil)); m != nil && m.Volume != nil {
					return m
				}
			}
		}
	}
	return nil
}

// searched lists the paths at which the step looked for its file.
func (f failure) searched() []string {
	name := f.Word.Text
	if f.Word.Globbed {
		name = path.Dir(name) + "/"
	}
	switch {
	case path.IsAbs(name):
		return []string{name}
	case strings.Contains(name, "/") || !f.isProgram():
		return []string{path.Join(f.Dir, name)}
	}
	var names []string
	for _, dir := range slices.DeleteFunc(slices.Clone(f.Path), func(dir string) bool { return !path.IsAbs(dir) }) {
		names = append(names, path.Join(dir, name))
	}
	return names
}
