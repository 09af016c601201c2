package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/patch"
	"github.com/podmend/podmend/internal/rules/finding"
)

const chartObstacle = "podmend does not edit charts. Change the values or the template, or let Helm repair each release: " +
	"add `--post-renderer podmend` (Helm 4 needs podmend's plugin for that)"

// mending is what fix would do to one app.
type mending struct {
	changes []source.Change
	after   app
	// made has the repairs in the changes. left is a new judgement of the result, so its lines are those after the changes.
	made, left *engine.Outcome
	// refused tells why a resource's repairs are not among the changes.
	refused map[*manifest.Resource]string
}

// mend plans the repair of an app, and changes no file.
func (a app) mend(ctx context.Context) (*mending, error) {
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

// unapply tells of the repairs as proposals, for a run that writes nothing.
func (m *mending) unapply() {
	for i := range m.made.Findings {
		m.made.Findings[i].Applied = false
	}
}
