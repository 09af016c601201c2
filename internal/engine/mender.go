package engine

import (
	"cmp"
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
	policy  policy
	current *analysis
	applied []finding.Finding
	// held tells, for each repair that was tried, whether it passed its check.
	held       map[identity]bool
	oneAtATime map[*manifest.Resource]bool
}

func newMender(p policy, a *analysis) *mender {
	return &mender{policy: p, current: a, held: map[identity]bool{}, oneAtATime: map[*manifest.Resource]bool{}}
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
		for _, b := range batches {
			for _, f := range b.findings {
				applied := *f
				applied.Applied = true
				m.applied = append(m.applied, applied)
				// Should the same finding come back, its repair did not hold.
				m.held[identityOf(f)] = false
			}
		}
		m.current = next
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
		if b.failed && slices.ContainsFunc(b.findings, func(f *finding.Finding) bool { return !sameRepair(f, b.findings[0]) }) {
			m.oneAtATime[b.target.Original()] = true
			continue
		}
		for _, f := range b.findings {
			m.held[identityOf(f)] = !b.failed
		}
	}
}

// batches groups the untried repairs that wanted accepts by the resource that they change.
func (m *mender) batches(wanted func(*finding.Finding) bool) []*batch {
	var batches []*batch
	byTarget := map[*manifest.Resource]*batch{}
	for _, v := range m.current.verdicts {
		for i := range v.findings {
			f := &v.findings[i]
			if f.Repair == nil || !wanted(f) || !m.policy.shows(f, m.current.world.Index) {
				continue
			}
			if _, tried := m.held[identityOf(f)]; tried {
				continue
			}
			target := f.Repair.Target()
			b := byTarget[target]
			if b == nil {
				b = &batch{target: target}
				byTarget[target], batches = b, append(batches, b)
			} else if m.oneAtATime[target.Original()] && !sameRepair(f, b.findings[0]) {
				continue
			}
			b.findings = append(b.findings, f)
		}
	}
	return batches
}

// sameRepair holds for repairs that stay together even one at a time: a shared
// anchor or ConfigMap may only be edited for all its users at once.
func sameRepair(a, b *finding.Finding) bool {
	return a.Rule == b.Rule && a.Repair.Summary == b.Repair.Summary
}

// findings returns what was repaired and what is left, as the user's settings show them.
func (m *mender) findings() []finding.Finding {
	findings := slices.Clone(m.applied)
	for _, v := range m.current.verdicts {
		for _, f := range v.findings {
			if !m.policy.shows(&f, m.current.world.Index) {
				continue
			}
			if f.Repair != nil && !m.held[identityOf(&f)] {
				f.Repair = nil
			}
			if f.Repair == nil {
				f.Advice = cmp.Or(strings.TrimSpace(f.Otherwise+" "+f.Advice), "See `podmend explain "+f.Rule+"` for the usual repairs.")
			}
			findings = append(findings, f)
		}
	}
	for i := range findings {
		findings[i].Severity = m.policy.severity(&findings[i])
	}
	return findings
}
