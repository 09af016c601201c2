package diagnosis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Failure is a failed step that no earlier one explains, with all that follows from it.
type Failure struct {
	*shell.Fault
	Invocation
	Harm
}

// Failures returns those of a container's harmful failures that have the given cause.
func Failures(c *startup.Container, want Cause) []Failure {
	type key struct{}
	if !slices.ContainsFunc(c.Runs, func(r *startup.Run) bool { return len(r.Faults) > 0 }) {
		return nil
	}
	return startup.Memo(c, key{}, func() map[Cause][]Failure { return diagnoseAll(c) })[want]
}

// FailsIn reports whether a step that fails in the mount has a finding of its own.
func FailsIn(c *startup.Container, m *startup.Mount) bool {
	return slices.ContainsFunc(failedSteps(c), func(f Failure) bool {
		return f.Place.Mount == m.Made && f.assess().Severity != 0 && f.diagnose() != symptom
	})
}

// FailureIn returns the first step with the given cause that fails in the mount against the script's expectation, or nil.
// It need not do any known harm.
func FailureIn(c *startup.Container, m *startup.Mount, want Cause) *Failure {
	for _, f := range failedSteps(c) {
		if f.Place.Mount == m.Made && !f.Guarded && f.diagnose() == want {
			return &f
		}
	}
	return nil
}

func diagnoseAll(c *startup.Container) map[Cause][]Failure {
	failed := map[Cause][]Failure{}
	for _, f := range failedSteps(c) {
		if f.Harm = f.assess(); f.Severity != 0 {
			why := f.diagnose()
			failed[why] = append(failed[why], f)
		}
	}
	return failed
}

// failedSteps returns all of a container's failures, with their harm still to be assessed.
func failedSteps(c *startup.Container) []Failure {
	var all []Failure
	for _, run := range c.Runs {
		for _, fault := range run.Faults {
			if f := (Failure{Fault: fault, Invocation: Invocation{c, run}}); fault.Cause == nil && !f.failsOnPlaceholder() {
				all = append(all, f)
			}
		}
	}
	return all
}

// Finding starts the report of a failure. The problem continues a sentence about its container.
func (f Failure) Finding(problem string, args ...any) finding.Finding {
	report := f.Harm.Finding(f.Word, f.Actor()+" "+fmt.Sprintf(problem, args...))
	if _, viaImage := f.Call.ImageLine(); viaImage {
		report.Related = append([]finding.Related{f.Quote()}, report.Related...)
	}
	return report
}

// IsProgram reports whether the word at fault is the program itself, and not an argument.
func (f Failure) IsProgram() bool {
	return len(f.Call.Words) > 0 && f.Word.Text == f.Call.Words[0].Text
}

// IsSoughtOnPath reports whether the word at fault is a program's name without a directory.
func (f Failure) IsSoughtOnPath() bool {
	return f.IsProgram() && !strings.Contains(f.Word.Text, "/")
}

// cannotRun reports whether the step fails before it has looked at any data.
func (f Failure) cannotRun() bool {
	return slices.Contains([]shell.FaultKind{
		shell.NotFound, shell.NotExecutable, shell.NoInterpreter, shell.NoLoader, shell.WrongArch, shell.Unsupported, shell.Syntax,
	}, f.Kind)
}

// Mount returns the mount of the pod's volume in which the fault lies, or nil.
func (f Failure) Mount() *startup.Mount {
	if m := f.Container.MountOf(f.Place); m != nil && m.Volume != nil {
		return m
	}
	return nil
}

// wantsFile reports whether the step fails for lack of a file, or on a directory in its place.
func wantsFile(f *shell.Fault) bool {
	return slices.Contains([]shell.FaultKind{shell.NotFound, shell.NotExecutable, shell.NoSource, shell.IsDirectory}, f.Kind)
}

// HiddenByMount returns the mount that covers the image's own file of the failed name, or nil.
func (f Failure) HiddenByMount() *startup.Mount {
	for _, name := range f.searched() {
		if original := f.Container.ImageFS.Resolve(name, nil); original.Exists() == vfs.Yes {
			for _, covered := range []string{name, original.Path} {
				if m := f.Container.MountOf(f.Container.FS.Resolve(covered, nil)); m != nil && m.Volume != nil {
					return m
				}
			}
		}
	}
	return nil
}

// searched lists the paths at which the step looked for its file.
func (f Failure) searched() []string {
	name := f.Word.Text
	if f.Word.Globbed {
		name = path.Dir(name) + "/"
	}
	switch {
	case path.IsAbs(name):
		return []string{name}
	case !f.IsSoughtOnPath():
		return []string{path.Join(f.Dir, name)}
	}
	var names []string
	for _, dir := range slices.DeleteFunc(slices.Clone(f.Path), func(dir string) bool { return !path.IsAbs(dir) }) {
		names = append(names, path.Join(dir, name))
	}
	return names
}

// Absolute returns the path that a name has in a working directory.
func Absolute(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// IsCopy reports whether a step copies or moves files.
func IsCopy(call *shell.Call) bool {
	return wellknown.Copies.Has(call.Name())
}
