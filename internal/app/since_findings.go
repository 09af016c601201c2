package app

import (
	"slices"

	"github.com/podmend/podmend/internal/rules/finding"
)

// findingKey holds all by which two findings are the same. Lines and wording do not count.
type findingKey struct {
	app             appKey
	resource        identity
	container, rule string
}

// baseline holds the findings of a revision that no finding of today has been matched with yet.
type baseline struct {
	earlier  *earlier
	findings map[findingKey][]finding.Finding // nil until they are needed
	// matched counts those that have been.
	matched int
}

func keyOf(app appKey, f *finding.Finding) findingKey {
	return findingKey{app, identityOf(f.Owner), f.Container, f.Rule}
}

// baseline is nil, and holds nothing, where there is no revision.
func (e *earlier) baseline() *baseline {
	if e == nil {
		return nil
	}
	return &baseline{earlier: e}
}

// judge returns the findings of the earlier apps.
func (e *earlier) judge() map[findingKey][]finding.Finding {
	all := map[findingKey][]finding.Finding{}
	_ = e.load() // What waits until now fails only when the run is interrupted.
	for i, j := range judgeAll(e.apps) {
		a := e.apps[i]
		var findings []finding.Finding
		// An app that could not be judged then had no findings.
		if j.err == nil {
			findings = j.outcome.Findings
		}
		for _, part := range a.unopened() {
			outcome, _ := a.notAnalysed(part)
			findings = append(findings, outcome.Findings...)
		}
		app := e.acrossMoves(a.key(e.Dir))
		for _, f := range findings {
			all[keyOf(app, &f)] = append(all[keyOf(app, &f)], f)
		}
	}
	return all
}

// likenesses pair findings of one key, the surest first. They only decide which is shown where there are more than there were.
var likenesses = []func(a, b *finding.Finding) bool{
	func(a, b *finding.Finding) bool { return a.Problem == b.Problem },
	func(a, b *finding.Finding) bool { return a.Subject == b.Subject && a.At.Path() == b.At.Path() },
	func(_, _ *finding.Finding) bool { return true },
}

// subtract takes out of an app's findings one for each that it had.
func (b *baseline) subtract(a App, findings []finding.Finding) []finding.Finding {
	if b == nil || len(findings) == 0 {
		return findings
	}
	if b.findings == nil {
		b.findings = b.earlier.judge()
	}
	app := b.earlier.acrossMoves(a.key(b.earlier.root))
	for _, alike := range likenesses {
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			key := keyOf(app, &f)
			i := slices.IndexFunc(b.findings[key], func(old finding.Finding) bool { return alike(&old, &f) })
			if i >= 0 {
				b.findings[key], b.matched = slices.Delete(b.findings[key], i, i+1), b.matched+1
			}
			return i >= 0
		})
	}
	return findings
}
