package engine

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// maxRounds bounds repairs that would undo one another. Usual input needs one to three.
const maxRounds = 64

// mender tries repairs in rounds. A round edits every resource that needs it
// and analyses once, so that time grows in step with the input. A resource
// first gets all its repairs together, and one at a time only if that fails.
type mender struct {
	policy     policy
	current    *analysis
	applied    []finding.Finding
	tried      map[identity]result
	oneAtATime map[*manifest.Resource]bool
}

// result is what became of a repair that was tried.
type result struct {
	holds bool
	// err says why its edits could not be made.
	err error
}

func newMender(p policy, a *analysis) *mender {
	a.grant(p)
	return &mender{policy: p, current: a, tried: map[identity]result{}, oneAtATime: map[*manifest.Resource]bool{}}
}

// settle applies the repairs that the fix level allows, until none is left.
func (m *mender) settle() {
	for range maxRounds {
		batches := m.batches(m.policy.applies)
		if len(batches) == 0 {
			return
		}
		next := try(m.current, batches)
		if slices.ContainsFunc(batches, func(b *batch) bool { return b.failed }) {
			m.record(slices.DeleteFunc(batches, func(b *batch) bool { return !b.failed }))
			continue
		}
		m.applied = slices.Grow(m.applied, len(batches))
		for _, b := range batches {
			for _, f := range b.findings {
				applied := *f
				applied.Applied, applied.Advice = true, strings.TrimSpace(f.Repair.Risk+" "+f.Advice)
				m.applied = append(m.applied, applied)
				// Should the same finding come back, its repair did not hold.
				m.tried[identityOf(f)] = result{holds: false}
			}
		}
		m.current = next
		next.grant(m.policy)
	}
}

// checkProposals tries the other repairs without keeping them, so that only those that work are proposed.
func (m *mender) checkProposals() {
	for range maxRounds {
		batches := m.batches(func(f *finding.Finding) bool { return !m.policy.applies(f) })
		if len(batches) == 0 {
			return
		}
		try(m.current, batches)
		m.record(batches)
	}
}

func (m *mender) record(batches []*batch) {
	for _, b := range batches {
		for _, f := range b.findings {
			if b.failed && !b.isOneRepair() {
				for _, target := range f.Repair.Targets() {
					m.oneAtATime[target.Original()] = true
				}
				continue
			}
			m.tried[identityOf(f)] = result{holds: !b.failed, err: b.err}
		}
	}
}

// batches groups the untried repairs that wanted accepts by the resources that they change.
func (m *mender) batches(wanted func(*finding.Finding) bool) []*batch {
	var batches []*batch
	byTarget := map[*manifest.Resource]*batch{}
	for f := range m.untried(wanted) {
		targets := f.Repair.Targets()
		b, fits := m.batchFor(f, targets, byTarget)
		if !fits {
			continue // It gets its turn in a later round.
		}
		if b == nil {
			b = &batch{}
			batches = append(batches, b)
		}
		b.findings = append(b.findings, f)
		for _, target := range targets {
			byTarget[target] = b
		}
	}
	return batches
}

func (m *mender) untried(wanted func(*finding.Finding) bool) iter.Seq[*finding.Finding] {
	return func(yield func(*finding.Finding) bool) {
		for _, v := range m.current.verdicts {
			for i := range v.findings {
				f := &v.findings[i]
				if f.Repair == nil || !wanted(f) || !m.policy.shows(f, m.current.inventory) {
					continue
				}
				if _, tried := m.tried[identityOf(f)]; !tried && !yield(f) {
					return
				}
			}
		}
	}
}

// batchFor returns the batch that already edits some of a repair's targets, if any, and whether the repair may join it.
func (m *mender) batchFor(f *finding.Finding, targets []*manifest.Resource, byTarget map[*manifest.Resource]*batch) (b *batch, fits bool) {
	for _, target := range targets {
		other := byTarget[target]
		switch {
		case other == nil:
		case b != nil && b != other, m.oneAtATime[target.Original()] && !sameRepair(f, other.findings[0]):
			return nil, false
		default:
			b = other
		}
	}
	return b, true
}

// findings returns what was repaired and what is left, as the user's settings show them.
func (m *mender) findings() []finding.Finding {
	findings := slices.Clone(m.applied)
	for _, v := range m.current.verdicts {
		for _, f := range v.findings {
			if !m.policy.shows(&f, m.current.inventory) {
				continue
			}
			if f.Repair == nil {
				withdrawRepair(&f, nil)
			} else if result := m.tried[identityOf(&f)]; !result.holds {
				withdrawRepair(&f, result.err)
			} else {
				f.Advice = strings.TrimSpace(f.Repair.Risk + " " + f.Advice)
			}
			findings = append(findings, f)
		}
	}
	for i := range findings {
		findings[i].Severity = m.policy.severity(&findings[i])
	}
	return findings
}

// withdrawRepair gives a finding its manual step in place of a repair. err says why the edits could not be made, if that is the reason.
func withdrawRepair(f *finding.Finding, err error) {
	advice := strings.TrimSpace(f.Otherwise + " " + f.Advice)
	if err != nil {
		advice = strings.TrimSpace(fmt.Sprintf("The repair is to %s, but podmend cannot make it (%v). %s", f.Repair.Summary, err, advice))
	}
	f.Repair, f.Advice = nil, cmp.Or(advice, "See `podmend explain "+f.Rule+"` for the usual repairs.")
}
