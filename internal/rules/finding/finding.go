// Package finding holds what a rule reports. A repair is data on a finding;
// only the engine applies it.
package finding

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Finding is one step of a pod's start that fails. Its texts are whole sentences.
type Finding struct {
	Rule     string
	Severity Severity
	// YieldsAt lists the fields at fault, for a general rule such as object-invalid.
	// The finding is dropped if a more specific rule reports one of them.
	YieldsAt []manifest.Value
	// Meant holds the edits that make a misspelt, misplaced or mistyped field what it was probably meant to be.
	// A finding of another rule that goes away with them only follows from this one, and is dropped.
	Meant []manifest.Edit
	// Owner is the resource whose check found it. At may lie in another, such as a ConfigMap.
	Owner *manifest.Resource
	// Container names the container at fault, if there is one.
	Container string
	// At is the field, or the word of a script, that is the cause.
	At manifest.Span
	// Subject tells apart the findings of one rule in one field. Unlike an
	// offset, it stays the same when another word of the field is repaired.
	Subject string

	// Problem says what fails and why.
	Problem string
	// Symptom says what kubectl would show.
	Symptom string
	// Advice gives a manual step, or the cluster key that would settle the matter.
	Advice string
	// Otherwise is the manual step for when no repair holds. The engine then adds it to Advice.
	Otherwise string
	// Related leads from the cause to the symptom.
	Related []Related

	// Routine marks a note that most manifests would get, such as one about old clusters. People are told of it once.
	Routine bool

	Repair *Repair
	// Applied is set by the engine once the repair is in the output.
	Applied bool

	// Step is the step that fails.
	Step Step
	// Turn counts the pod's containers in start order from 1. It is 0 for a finding about the pod as it is written.
	Turn int
	// Stops is set when the container ends here, so that what follows was not reached.
	Stops bool
	// NeverReady is set when the pod never becomes Ready, whichever client applies it. It counts only for an error.
	NeverReady bool
}

// NotAnalysed is the rule of a finding about something that podmend did not look at.
const NotAnalysed = "not-analysed"

// Related is another place that takes part in a finding.
type Related struct {
	At manifest.Span
	// Note is a lower-case phrase, such as "mounted here".
	Note string
}

// Repair is a change that removes a finding.
type Repair struct {
	// Summary is a lower-case imperative phrase, such as "set protocol: TCP".
	Summary string
	// AsksSafe is how a rule says that this is the one sensible choice, fit to be applied by default.
	AsksSafe bool
	// Safe and Risk are the verdict of the engine's gate, which overwrites them. Risk says what the repair could harm, if the gate knows.
	Safe bool
	Risk string
	// Edits may change several resources, and are made all or not at all. The first holds the words that a result shows.
	Edits []manifest.Edit
}

// Safety returns "safe" or "unsafe".
func (r *Repair) Safety() string {
	if r.Safe {
		return "safe"
	}
	return "unsafe"
}

// Target returns the resource that the first edit changes.
func (r *Repair) Target() *manifest.Resource {
	return r.Edits[0].At().Resource()
}

// Targets returns each resource that the repair changes.
func (r *Repair) Targets() []*manifest.Resource {
	var targets []*manifest.Resource
	for _, e := range r.Edits {
		if target := e.At().Resource(); !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// Level is the severity that is left: a repaired finding is only information.
func (f *Finding) Level() Severity {
	if f.Applied {
		return Info
	}
	return f.Severity
}

// Status returns "applied", "proposed" or "none".
func (f *Finding) Status() string {
	switch {
	case f.Applied:
		return "applied"
	case f.Repair != nil:
		return "proposed"
	default:
		return "none"
	}
}

// Message stands alone, for hosts that show nothing else of a finding.
func (f *Finding) Message() string {
	sentences := []string{f.Problem, f.Symptom, f.remedy(), f.Advice}
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (f *Finding) remedy() string {
	switch {
	case f.Repair == nil:
		return ""
	case f.Applied:
		return "Repaired: " + f.Repair.Summary + "."
	default:
		return "To repair: " + f.Repair.Summary + " (podmend does so with fix: " + f.Repair.Safety() + ")."
	}
}
