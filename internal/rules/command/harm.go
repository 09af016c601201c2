package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// harm is what a fault does to the pod. The zero value is nothing worth a finding.
type harm struct {
	severity finding.Severity
	symptom  string
	related  []finding.Related
	stops    bool
}

func (h harm) finding(w shell.Word, problem string) finding.Finding {
	return finding.Finding{
		Severity: h.severity, At: w.At, Subject: w.Text, Problem: problem, Symptom: h.symptom, Related: h.related, Stops: h.stops,
	}
}

// hidden is the harm of a step whose own container goes on as if nothing had happened.
func (h harm) hidden() harm {
	h.symptom, h.stops = "The script hides the failure. "+h.symptom, false
	return h
}

func (f failure) assess() harm {
	if f.run.Purpose != startup.Command && f.run.Purpose != startup.PostStart && !f.cannotRun() {
		return harm{} // A probe is there to fail until the files that it looks at appear.
	}
	h := f.worstEffect()
	if h.severity == 0 {
		h = f.hiddenEffect()
	}
	if f.mayBeSupplied() || f.mayBeUnreached() {
		h.severity = min(h.severity, finding.Warning)
	}
	return h
}

// mayBeSupplied reports whether the file could come from a place that the walk cannot see.
func (f failure) mayBeSupplied() bool {
	if f.Place.Mount != nil && !f.Place.InImage() {
		return f.Place.Node == nil && wroteBlindly(f.c.Earlier()) || f.Place.ThroughUnknown
	}
	if f.Place.ThroughUnknown || f.Kind == shell.NotFound && f.isProgram() && !strings.Contains(f.Word.Text, "/") && f.lookupMayDiffer() {
		return true
	}
	// An entrypoint script may install what a probe runs.
	return f.run.Purpose != startup.Command && f.Kind == shell.NotFound && slices.ContainsFunc(f.c.Main().Programs, isUnreadScript)
}

// lookupMayDiffer reports whether an object outside the input could set PATH, or bash could load functions.
func (f failure) lookupMayDiffer() bool {
	_, loadsFile := f.c.Variables.Vars["BASH_ENV"]
	return loadsFile && f.Call.Script != nil || f.c.EnvFrom.Len() > 0 && !f.c.Declares("PATH") && f.c.Variables.MayBeSet("PATH")
}

// mayBeUnreached reports whether the step comes after a program that may be the server, and run for ever.
func (f failure) mayBeUnreached() bool {
	statement := f.Call.Statement().Source()
	if !isServer(f.c) || f.run.Purpose != startup.Command || f.Kind == shell.Syntax ||
		f.Call.Script == nil || strings.Contains(statement, "&&") || strings.HasPrefix(statement, "exec ") {
		return false
	}
	before, _, _ := strings.Cut(f.Call.Script.Text, statement)
	return f.run.RanUnknown || blocksForever().MatchString(before)
}

var blocksForever = memo.Regexp(`\btail +-[fF]|\bsleep +inf`)

func wroteBlindly(containers []*startup.Container) bool {
	return slices.ContainsFunc(containers, func(c *startup.Container) bool { return c.Main().WroteThroughUnknown })
}

// worstEffect finds the command that the fault ends, or the mount that it leaves empty.
func (f failure) worstEffect() harm {
	for _, effect := range f.run.Faults {
		if effect.Fatal && effect.Root() == f.Fault {
			h := f.fails(effect)
			if effect != f.Fault {
				h.related = []finding.Related{{At: effect.Word.At, Note: "so this step fails"}}
			}
			return h
		}
	}
	if f.run.Endless && f.Certain && f.cannotRun() && (f.isProgram() || f.Kind == shell.Unsupported) {
		return f.loopsForever()
	}
	for _, later := range f.c.Later() {
		if h := f.effectOn(later); h.severity != 0 {
			return h.hidden()
		}
	}
	return harm{}
}

func (f failure) effectOn(later *startup.Container) harm {
	for _, m := range later.Mounts {
		if m.Cause != nil && m.Cause.Root() == f.Fault {
			if h := f.leavesEmpty(later, m); h.severity != 0 {
				return h
			}
		}
	}
	for _, effect := range later.Main().Faults {
		runsOutput := effect.Kind == shell.NotExecutable && !f.Guarded && slices.Contains(f.redirections(), effect.Place.Location())
		if effect.Fatal && (effect.Root() == f.Fault || runsOutput) {
			return lacks(invocation{later, later.Main()}, effect)
		}
	}
	return harm{}
}

// redirections returns the files that the step wrote though it failed: those that took its output.
func (f failure) redirections() []vfs.Location {
	var files []vfs.Location
	for _, w := range f.run.Writes {
		if w.Call == f.Call && f.Call.Name() == "cat" {
			files = append(files, w.Place.Location())
		}
	}
	return files
}

// lacks is the harm of a command that fails for want of a file.
func lacks(in invocation, effect *shell.Fault) harm {
	h := in.fails(effect)
	h.symptom = fmt.Sprintf("%s then fails on %s. %s", in.actor(), show(effect.Word.Text), h.symptom)
	h.related = []finding.Related{{At: effect.Word.At, Note: "needed here"}}
	return h
}

func (f failure) leavesEmpty(reader *startup.Container, m *startup.Mount) harm {
	h := emptyMount(reader, m)
	aimed := !f.Word.Globbed && slices.ContainsFunc(m.Cause.Targets, m.Made.Source.Contains)
	switch {
	case h.severity == finding.Error:
	case f.Guarded || m.Cause.Guarded:
		return harm{}
	case aimed:
		h.severity = finding.Error
	}
	return h
}

// hiddenEffect judges a step that fails while nothing is known to need it.
func (f failure) hiddenEffect() harm {
	// `if [[ ... ]]` does not ask whether the shell has [[.
	if f.Guarded && f.Detail != "[[" || !f.Certain && !f.cannotRun() {
		return harm{}
	}
	for _, effect := range f.run.Faults {
		if effect.Root() == f.Fault {
			if h := f.withholds(effect); h.severity != 0 {
				return h
			}
		}
	}
	skipped := harm{severity: finding.Warning, symptom: "The step fails with a line in the log, and the script goes on without it."}
	switch {
	case f.Kind == shell.Syntax:
		skipped.symptom = "The shell exits with status 2 when it gets there."
	case !f.cannotRun() || !f.Certain:
		return harm{}
	case f.Kind != shell.Unsupported && f.c.Role != workload.Init:
		skipped.severity = finding.Info
	}
	return skipped
}

// withholds is the harm of a failed step that was to put a file where others can see it.
func (f failure) withholds(step *shell.Fault) harm {
	// A later step may have made up for this one.
	missing := slices.DeleteFunc(slices.Clone(step.Targets), func(target vfs.Location) bool {
		file := f.run.FS.At(target)
		return file != nil && file.Kind == vfs.File && !file.Maybe
	})
	for _, target := range append(missing, f.redirections()...) {
		if v := f.c.Walk.VolumeAt(target); v != nil && v.Kind == workload.HostPath && isCopy(step.Call) {
			return harm{severity: finding.Warning, symptom: "The script goes on, and the node never gets the file."}
		}
		if reader, m := readerOf(f.c, target); m != nil && (f.c.Role == workload.Init || isCopy(step.Call)) {
			return harm{
				severity: finding.Warning,
				symptom:  fmt.Sprintf("Container %s starts without what this step was to put into volume %s.", reader.Name, m.Name),
				related:  []finding.Related{{At: atMount(m), Note: "mounted here"}},
			}
		}
	}
	return harm{}
}

func isUnreadScript(program vfs.Place) bool {
	return program.Node.Program.Interpreter != "" && program.Node.Content == nil
}
