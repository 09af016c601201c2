package engine

import (
	"slices"

	"github.com/podmend/podmend/internal/engine/gate"
	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// grant has the gate say which of an analysis's repairs are safe, whatever their rules made of them.
func (a *analysis) grant(p policy) {
	g := &gate.Gate{World: a.world, Inventory: a.inventory, Apply: a.apply}
	g.NeverReady = func(owner *manifest.Resource, at manifest.Span) bool {
		i, inInput := a.position[owner.Original()]
		return inInput && a.provesFailure(p, a.verdicts[i].findings, at)
	}
	// All the users of a ConfigMap propose the same repair. It is judged once, as the first one's.
	var firsts []*finding.Finding
	repairs := map[proposal][]*finding.Repair{}
	for _, v := range a.verdicts {
		for i := range v.findings {
			if f := &v.findings[i]; f.Repair != nil {
				key := proposalOf(f)
				if repairs[key] = append(repairs[key], f.Repair); len(repairs[key]) == 1 {
					firsts = append(firsts, f)
				}
			}
		}
	}
	ask := func(f *finding.Finding) gate.Verdict {
		// After a bug of ours the repair is only proposed.
		defer func() { _ = recover() }()
		return g.Judge(f)
	}
	for i, answer := range parallel.Map(firsts, ask) {
		for _, repair := range repairs[proposalOf(firsts[i])] {
			repair.Safe, repair.Risk = answer.Safe, answer.Risk
		}
	}
}

// proposal is equal for findings that propose the same repair.
type proposal struct {
	at, edited manifest.Span
	summary    string
	asksSafe   bool
}

func proposalOf(f *finding.Finding) proposal {
	return proposal{f.At, f.Repair.Edits[0].At(), f.Repair.Summary, f.Repair.AsksSafe}
}

// provesFailure reports whether the error at a place keeps the pod from becoming Ready, or another in the same
// container does. An error that the user has turned off may be a false one, and proves nothing.
func (a *analysis) provesFailure(p policy, findings []finding.Finding, at manifest.Span) bool {
	i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error && f.At.SameStart(at) })
	return i >= 0 && slices.ContainsFunc(findings, func(f finding.Finding) bool {
		// Among several pods, a container's name and turn do not tell which one it is in.
		inSameContainer := f.Turn > 0 && f.Turn == findings[i].Turn && f.Container == findings[i].Container && len(podsOf(a.inventory, f.Owner)) == 1
		isBeside := f.At.SameStart(at) || inSameContainer
		return isBeside && f.Severity == finding.Error && f.NeverReady && p.shows(&f, a.inventory)
	})
}
