package app

import (
	"context"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/patch"
	"github.com/podmend/podmend/internal/rules/finding"
)

const chartObstacle = "podmend does not edit charts. Change the values or the template, or let Helm repair each release: " +
	"add `--post-renderer podmend` (Helm 4 needs podmend's plugin for that)"

// Fixed is the result of Fix.
type Fixed struct {
	Result
	Changes []source.Change
}

// Fix plans the repair of every app's files, and changes none. In a preview the report tells of the repairs as proposals.
func (in *Input) Fix(ctx context.Context, preview bool) (*Fixed, error) {
	fixed := &Fixed{Result: in.newResult()}
	for _, a := range in.Apps {
		m, err := a.mend(ctx)
		if err != nil {
			return nil, err
		}
		for i := range m.made.Findings {
			m.made.Findings[i].Applied = !preview
		}
		fixed.Changes = append(fixed.Changes, m.changes...)
		fixed.Report.Add(m.made, a.build())
		fixed.add(m.after, m.left)
	}
	return fixed, nil
}

// Write makes the changes, all or none.
func (f *Fixed) Write() error {
	files := make([]atomicfile.File, len(f.Changes))
	for i, c := range f.Changes {
		files[i] = atomicfile.File{Path: c.Path, Data: c.After}
	}
	return atomicfile.WriteAll(files...)
}

// mending is what fix would do to one app.
type mending struct {
	changes []source.Change
	after   App
	// made has the repairs in the changes. left is a new judgement of the result, so its lines are those after the changes.
	made, left *engine.Outcome
	// refused tells why a resource's repairs are not among the changes.
	refused map[*manifest.Resource]string
}

// mend plans the repair of an app, and changes no file.
func (a App) mend(ctx context.Context) (*mending, error) {
	a.config.Annotate = false
	outcome, err := a.run(a.Resources())
	if err != nil {
		return nil, err
	}
	m := &mending{after: a}
	if err := m.plan(ctx, outcome); err != nil {
		return nil, err
	}
	m.made = &engine.Outcome{Findings: slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool {
		return !f.Applied || m.obstacle(f.Repair.Target()) != ""
	})}
	if m.left, err = m.after.judge(); err != nil {
		return nil, err
	}
	for i := range m.left.Findings {
		f := &m.left.Findings[i]
		f.Advice = strings.TrimSpace(f.Advice + " Left as it is: " + m.whyLeft(f) + ".")
	}
	return m, nil
}

func (m *mending) plan(ctx context.Context, outcome *engine.Outcome) (err error) {
	switch m.after.Kind {
	case build.KindPlain:
		m.changes, m.after.App, err = m.after.Rewrite(outcome.Resources)
	case build.KindKustomization:
		var plan *patch.Plan
		if plan, err = patch.NewPlan(ctx, m.after.App, outcome); err == nil {
			m.changes, m.after.App, m.refused = plan.Changes, plan.App, plan.Refused
		}
	case build.KindChart:
	}
	return err
}

// obstacle tells why a resource, of this build or the next, cannot be repaired in its source, or is "".
func (m *mending) obstacle(target *manifest.Resource) string {
	if m.after.Kind == build.KindChart {
		return chartObstacle
	}
	for r, reason := range m.refused {
		if r.APIVersion == target.APIVersion && r.Kind == target.Kind && r.Namespace == target.Namespace && r.Name == target.Name {
			return reason
		}
	}
	return ""
}

func (m *mending) whyLeft(f *finding.Finding) string {
	switch settings := m.after.config; {
	case f.Repair == nil:
		return "podmend has no repair for it"
	case m.obstacle(f.Repair.Target()) != "":
		return m.obstacle(f.Repair.Target())
	case settings.Fix == config.FixNone || settings.Rules[f.Rule].Fix == config.FixNone:
		return "the settings turn this repair off"
	case f.Repair.Safe:
		return "its repair did not pass the check together with the others"
	default:
		return "the repair is unsafe; `--fix unsafe` makes it"
	}
}
