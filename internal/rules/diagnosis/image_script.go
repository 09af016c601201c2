package diagnosis

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// This file judges the steps of the image's own scripts, which the manifest can only give what they need.

// lacksPrivilege reports whether the step needs root or a capability. In the manifest's own script, a write
// that is denied, or a chown by a plain user, is better mended in the script, and counts as a denied write.
func (f Failure) lacksPrivilege() bool {
	isRoot := f.User != nil && f.User.Root == vfs.Yes
	switch {
	case f.Kind == shell.Unprivileged:
		return true
	case f.Kind == shell.Denied && f.Work == shell.Attributes:
		return isRoot || f.Call.InImage()
	}
	return f.Lacks != 0 && isRoot && f.Call.InImage()
}

func (f Failure) namesUnsetVariable() bool {
	return slices.ContainsFunc(f.Inputs, func(in shell.Input) bool { return in.Empty })
}

func (f Failure) diagnoseInImage() Cause {
	switch f.Kind {
	case shell.ReadOnly, shell.Denied:
		return DeniedImageWrite
	case shell.NotFound, shell.NoInterpreter, shell.NoLoader, shell.WrongArch:
		return f.diagnoseImageCommand()
	case shell.NotExecutable:
		return BlockedCommand
	case shell.Unsupported:
		if started := f.Call.Script.Shell; started != nil && started.Words[0].IsItem() {
			return NotInImage // The manifest gives the script to a shell that it was not written for.
		}
		return symptom
	case shell.Syntax, shell.BadData:
		return symptom
	default:
		if f.Kind == shell.Unreadable && f.Mount().IsProjection() && f.User == f.Container.User {
			return UnreadableProjection
		}
		return RefusedStart
	}
}

func (f Failure) diagnoseImageCommand() Cause {
	switch {
	case f.Kind != shell.NotFound:
		return symptom
	case f.HiddenByMount() != nil:
		return BlockedCommand
	case !f.IsProgram():
		return RefusedStart
	default:
		return MissingImageCommand
	}
}

// ignoredWrite is the harm of a step after which the image's script goes on, and a file lacks what it was to hold.
func (f Failure) ignoredWrite() Harm {
	losesContent := func(step *shell.Fault) bool {
		isWrite := slices.Contains([]shell.FaultKind{shell.ReadOnly, shell.Denied, shell.NoDirectory}, step.Kind)
		isIgnored := step.Certain && !step.Guarded
		return step.Root() == f.Fault && isWrite && isIgnored && step.Work == shell.Content
	}
	if f.Guarded || !f.isDeniedByManifest() || !slices.ContainsFunc(f.Run.Faults, losesContent) {
		return Harm{}
	}
	return Harm{Severity: finding.Warning, Symptom: "The script goes on, and the program starts without what was to be written there."}
}

// isDeniedByManifest reports whether a write fails over something that the manifest sets, and not in any container of the image.
func (f Failure) isDeniedByManifest() bool {
	if f.Kind != shell.Denied {
		return f.Kind == shell.ReadOnly
	}
	return f.Mount() != nil || f.User.Root == vfs.Yes || f.Container.RunAsUser.Exists()
}

// FindingAt starts the report of a failed step at the field of the manifest that causes it.
// The problem continues a sentence about the step.
func (f Failure) FindingAt(cause manifest.Span, problem string, args ...any) finding.Finding {
	actor := f.Actor()
	switch line, _ := f.Call.ImageLine(); {
	case !f.Call.InImage():
	case line.Path == "":
		actor += " runs its image's command, which"
	default:
		actor += fmt.Sprintf(" runs %s, which at line %d", rule.Show(line.Path), line.Number)
	}
	report := f.Harm.Finding(f.Word, actor+" "+fmt.Sprintf(problem, args...))
	if report.At = cause; f.Call.InImage() || !cause.SameStart(f.Word.At) {
		report.Related = append([]finding.Related{f.Quote()}, report.Related...)
	}
	return report
}

// Quote returns the place of the failed step. A line of the image's script is quoted at the image.
func (f Failure) Quote() finding.Related {
	return f.step(f.Fault, "fails here")
}

// step returns the place of a step with a note, or with its line if that is the image's.
func (in Invocation) step(fault *shell.Fault, note string) finding.Related {
	line, viaImage := fault.Call.ImageLine()
	if !viaImage {
		return finding.Related{At: fault.Word.At, Note: note}
	}
	place := "its command"
	if line.Path != "" {
		place = fmt.Sprintf("%s:%d", rule.Show(line.Path), line.Number)
	}
	return finding.Related{At: rule.At(in.Container.Repository), Note: fmt.Sprintf("%s has: %s", place, rule.Show(line.Text))}
}

// OnNewClaims returns the container as it starts on empty claims, or nil if that start cannot tell more than its own.
// It can if all of the container's lasting volumes are claims that the input makes from nothing, and a script looks at them.
func OnNewClaims(p *rule.Pass, c *startup.Container) *startup.Container {
	main := c.Main()
	changesClaim := func(w shell.Write) bool { return w.OnlyAttributes && c.MountOf(w.Place).HasKind(workload.Claim) }
	if looks := main.FollowsImage || slices.ContainsFunc(main.Writes, changesClaim); !looks || main.Succeeds == vfs.No || c.Pod.Omits(workload.Additions) {
		return nil
	}
	hasClaim := false
	for _, m := range c.Mounts {
		if m.HasKind(workload.HostPath) && m.Source.Kind != vfs.File && !m.IsReadOnly() {
			return nil
		}
		if m.HasKind(workload.Claim) {
			if storage := p.Inventory.Storage(c.Pod, m.Volume.Volume); !storage.IsNew() || storage.IsShared() {
				return nil
			}
			hasClaim = true
		}
	}
	if !hasClaim {
		return nil
	}
	return c.OnNewVolumes()
}

// FailuresAtAnyStart is Failures, with those that end the container only while its claims are new. These are warnings.
func FailuresAtAnyStart(p *rule.Pass, c *startup.Container, want Cause) []Failure {
	failures := slices.Clip(Failures(c, want))
	first := OnNewClaims(p, c)
	if first == nil {
		return failures
	}
	for _, f := range Failures(first, want) {
		if f.Stops && f.IsCommand() && !f.IsDeniedByNewDisk() {
			f.Severity, f.NeverReady = finding.Warning, false
			f.Symptom = "That is so on a new claim, which is empty and belongs to root even with fsGroup. " + f.Symptom
			failures = append(failures, f)
		}
	}
	return failures
}

// IsDeniedByNewDisk reports whether a plain user may not write into a claim, which is for fs-group-claim to judge.
func (f Failure) IsDeniedByNewDisk() bool {
	isWrite := f.Kind == shell.Denied && f.Work != shell.Attributes
	return isWrite && f.User.Root != vfs.Yes && f.Mount().HasKind(workload.Claim)
}
