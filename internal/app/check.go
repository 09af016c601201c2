package app

import (
	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Checked is the result of Check.
type Checked struct {
	Result
	// These count the proposed repairs, by the way in which they can be made.
	InFiles, InPipe, InCharts Proposals
	// Old counts the findings that are left out, since the revision had them.
	Old int
}

// Proposals counts repairs that were not made.
type Proposals struct{ Safe, Unsafe int }

// Check finds the faults of every app, and repairs none. After LoadSince it leaves out those that the revision had.
func (in *Input) Check() *Checked {
	outcomes := make([]*engine.Outcome, len(in.Apps))
	for i, j := range judgeAll(in.Apps) {
		if outcomes[i] = j.outcome; j.err != nil {
			in.Apps[i], outcomes[i] = in.Apps[i].failed(j.err), &engine.Outcome{}
		}
	}
	known := in.earlier.baseline()
	c := &Checked{Result: in.newResult(known)}
	for i, a := range in.Apps {
		outcomes[i].Findings = known.subtract(a, outcomes[i].Findings)
		c.add(a, outcomes[i])
		if a.deployed == nil {
			c.proposalsOf(a).count(outcomes[i].Findings, a.leastFixed())
		}
	}
	in.countDeployedProposals(&c.InFiles, outcomes)
	if known != nil {
		c.Old = known.matched
	}
	return c
}

// judgement is what came of judging one app.
type judgement struct {
	outcome *engine.Outcome
	err     error
}

// judgeAll works on several apps at once, since most have too few pods to keep all cores busy.
func judgeAll(apps []App) []judgement {
	return parallel.Map(apps, func(a App) (j judgement) {
		j.outcome, j.err = a.judge()
		return j
	})
}

func (a App) judge() (*engine.Outcome, error) {
	a.config.Fix, a.config.Annotate = config.FixNone, false
	return a.run(a.Resources())
}

func (c *Checked) proposalsOf(a App) *Proposals {
	switch {
	case a.Kind == build.KindChart:
		return &c.InCharts
	case a.Dir == "":
		return &c.InPipe
	default:
		return &c.InFiles
	}
}

func (p *Proposals) count(findings []finding.Finding, least finding.Severity) {
	for _, f := range findings {
		switch {
		case f.Repair == nil || f.Severity < least:
		case f.Repair.Safe:
			p.Safe++
		default:
			p.Unsafe++
		}
	}
}
