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
