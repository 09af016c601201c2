package app

import (
	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Checked is the result of Check.
type Checked struct {
	Result
	// These count the proposed repairs, by the way in which they can be made.
	InFiles, InPipe, InCharts Proposals
}

// Proposals counts repairs that were not made.
type Proposals struct{ Safe, Unsafe int }

// Check finds the faults of every app, and repairs none.
func (in *Input) Check() (*Checked, error) {
	c := &Checked{Result: in.newResult()}
	for _, a := range in.Apps {
		outcome, err := a.judge()
		if err != nil {
			return nil, err
		}
		c.add(a, outcome)
		c.proposalsOf(a).count(outcome.Findings, a.leastFixed())
	}
	return c, nil
}

func (a App) judge() (*engine.Outcome, error) {
	a.config.Fix, a.config.Annotate = config.FixNone, false
	return a.run(a.Resources())
}

func (c *Checked) proposalsOf(a App) *Proposals {
	switch {
	case a.Kind == build.KindChart && a.deployed != nil:
		return new(Proposals) // No command makes these.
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
