package rule

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Earliest leaves each fault to the earliest step that meets it: where the words of
// one field fail several steps, the pod never gets to the later ones.
func Earliest(findings []finding.Finding) []finding.Finding {
	if len(findings) < 2 {
		return findings
	}
	findings = mostSpecific(findings)
	type place struct {
		field manifest.Value
		start int
	}
	// Only an error shows that the pod stops.
	firstError := map[place]finding.Step{}
	for i := range findings {
		f := &findings[i]
		at := place{f.At.Value, f.At.Start}
		if step, found := firstError[at]; f.Severity == finding.Error && (!found || f.Step < step) {
			firstError[at] = f.Step
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		step, found := firstError[place{f.At.Value, f.At.Start}]
		return found && step < f.Step
	})
}

// mostSpecific drops the findings that yield to another's.
func mostSpecific(findings []finding.Finding) []finding.Finding {
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.YieldsAt != nil }) {
		return findings
	}
	// An error claims the field that it points at. A finding that has the
	// object refused claims that, the fields that it repairs, and all below them.
	claimed, claimedWhole := map[manifest.Value]bool{}, map[manifest.Value]bool{}
	for _, f := range findings {
		switch {
		case f.YieldsAt != nil || f.Severity == finding.Info:
		case f.Step == finding.Admit:
			if claimedWhole[f.At.Value] = true; f.Repair != nil {
				for _, edit := range f.Repair.Edits {
					claimedWhole[edit.At().Value] = true
				}
			}
		case f.Severity == finding.Error:
			claimed[f.At.Value] = true
		}
	}
	isClaimed := func(field manifest.Value) bool {
		for v := field; v.Valid(); v = v.Parent() {
			if claimedWhole[v] {
				return true
			}
		}
		return claimed[field]
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return slices.ContainsFunc(f.YieldsAt, isClaimed) })
}
