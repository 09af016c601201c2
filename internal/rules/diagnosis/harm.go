package diagnosis

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Harm is what a fault does to the pod. The zero value is nothing worth a finding.
type Harm struct {
	Severity finding.Severity
	Symptom  string
	Related  []finding.Related
	// Stops and NeverReady are as in a finding.
	Stops, NeverReady bool
}

// Finding starts the report of the word that does the harm.
func (h Harm) Finding(w shell.Word, problem string) finding.Finding {
	return finding.Finding{
		Severity: h.Severity, At: w.At, Subject: w.Text, Problem: problem, Symptom: h.Symptom, Related: h.Related,
		Stops: h.Stops, NeverReady: h.NeverReady,
	}
}

// hidden is the harm of a step whose own container goes on as if nothing had happened.
func (h Harm) hidden() Harm {
	h.Symptom, h.Stops = "The script hides the failure. "+h.Symptom, false
	return h
}

func (f Failure) assess() Harm {
	if !f.IsCommand() && f.Run.Purpose != startup.PostStart && !f.cannotRun() {
		return Harm{} // A probe is there to fail until the files that it looks at appear.
	}
	if f.isSuppliedByOthers() {
		return Harm{}
	}
	h := f.worstEffect()
	switch {
	case h.Severity != 0:
	case f.Call.InImage():
		h = f.ignoredWrite()
	default:
		h = f.hiddenEffect()
	}
	if f.isInDoubt() {
		h.Severity = min(h.Severity, finding.Warning)
	}
	return h
}

// worstEffect finds the command that the fault ends, or the mount that it leaves empty.
func (f Failure) worstEffect() Harm {
	for _, effect := range f.Run.Faults {
		if effect.Fatal && effect.Root() == f.Fault {
			h := f.fails(effect)
			if effect != f.Fault {
				h.Related = []finding.Related{f.step(effect, "so this step fails")}
			}
			return h
		}
	}
	if f.Run.Endless && f.Certain && f.noWaitHelps() {
		return f.loopsForever()
	}
	for _, later := range f.Container.Later() {
		if h := f.effectOn(later); h.Severity != 0 {
			return h.hidden()
		}
	}
	return Harm{}
}

// noWaitHelps reports whether the step's own program cannot run, which no other container can mend.
func (f Failure) noWaitHelps() bool {
	return f.cannotRun() && (f.IsProgram() || f.Kind == shell.Unsupported)
}

func (f Failure) effectOn(later *startup.Container) Harm {
	for _, m := range later.Mounts {
		if m.Cause != nil && m.Cause.Root() == f.Fault {
			if h := f.leavesEmpty(later, m); h.Severity != 0 {
				return h
			}
		}
	}
	for _, effect := range later.Main().Faults {
		runsOutput := effect.Kind == shell.NotExecutable && !f.Guarded && slices.Contains(f.Redirections(), effect.Place.Location())
		if effect.Fatal && (effect.Root() == f.Fault || runsOutput) {
			return Lacks(CommandOf(later), effect)
		}
	}
	return Harm{}
}

// Redirections returns the files that the step wrote though it failed: those that took its output.
func (f Failure) Redirections() []vfs.Location {
	var files []vfs.Location
	for _, w := range f.Run.Writes {
		if w.Call == f.Call && f.Call.Name() == "cat" {
			files = append(files, w.Place.Location())
		}
	}
	return files
}

// Lacks is the harm of a command that fails for want of a file.
func Lacks(in Invocation, effect *shell.Fault) Harm {
	h := in.fails(effect)
	h.Symptom = fmt.Sprintf("%s then fails on %s. %s", in.Actor(), rule.Show(effect.Word.Text), h.Symptom)
	h.Related = []finding.Related{in.step(effect, "needed here")}
	return h
}

func (f Failure) leavesEmpty(reader *startup.Container, m *startup.Mount) Harm {
	h := EmptyMount(reader, m)
	aimed := !f.Word.Globbed && slices.ContainsFunc(m.Cause.Targets, m.Made.Source.Contains)
	switch {
	case h.Severity == finding.Error:
	case f.Guarded || m.Cause.Guarded:
		return Harm{}
	case aimed:
		h.Severity = finding.Error
	}
	return h
}

// hiddenEffect judges a step that fails while nothing is known to need it.
func (f Failure) hiddenEffect() Harm {
	if f.isExpected() || !f.Certain && !f.cannotRun() {
		return Harm{}
	}
	for _, effect := range f.Run.Faults {
		if effect.Root() == f.Fault {
			if h := f.missedDelivery(effect); h.Severity != 0 {
				return h
			}
		}
	}
	skipped := Harm{Severity: finding.Warning, Symptom: "The step fails with a line in the log, and the script goes on without it."}
	switch {
	case f.Kind == shell.Syntax:
		skipped.Symptom = "The shell exits with status 2 when it gets there."
	case !f.cannotRun() || !f.Certain:
		return Harm{}
	case f.Kind != shell.Unsupported && f.Container.Role != workload.Init:
		skipped.Severity = finding.Info
	}
	return skipped
}

// isExpected reports whether the script has a plan for this failure. `if [[ ... ]]` has none for a shell without [[.
func (f Failure) isExpected() bool {
	return f.Guarded && f.Detail != "[["
}

// missedDelivery is the harm of a failed step that was to put a file where others can see it.
func (f Failure) missedDelivery(step *shell.Fault) Harm {
	// A later step may have made up for this one.
	missing := slices.DeleteFunc(slices.Clone(step.Targets), func(target vfs.Location) bool { return isFile(f.Run.FS.At(target)) })
	for _, target := range append(missing, f.Redirections()...) {
		if v := f.Container.Walk.VolumeAt(target); v != nil && v.Kind == workload.HostPath && IsCopy(step.Call) {
			return Harm{Severity: finding.Warning, Symptom: "The script goes on, and the node never gets the file."}
		}
		if reader, m := readerOf(f.Container, target); m != nil && (f.Container.Role == workload.Init || IsCopy(step.Call)) {
			return Harm{
				Severity: finding.Warning,
				Symptom:  fmt.Sprintf("Container %s starts without what this step was to put into volume %s.", reader.Name, m.Name),
				Related:  []finding.Related{{At: AtMount(m), Note: "mounted here"}},
			}
		}
	}
	return Harm{}
}
