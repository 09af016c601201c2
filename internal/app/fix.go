package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/patch"
	"github.com/podmend/podmend/internal/rules/finding"
)

const chartObstacle = "podmend does not edit charts. Change the values or the template, or let Helm repair each release: " +
	"add `--post-renderer podmend` (Helm 4 needs podmend's plugin for that)"

// Fixed is the result of Fix.
type Fixed struct {
	Result
	Changes []atomicfile.Change
	// BrokenPatches were written by earlier runs, and will not apply after the changes.
	BrokenPatches []string
}

// Fix plans the repair of every app's files, and changes none. In a preview the report tells of the repairs as proposals.
func (in *Input) Fix(ctx context.Context, preview bool) (*Fixed, error) {
	fixed := &Fixed{Result: in.newResult(nil)}
	type planned struct {
		*mending
		err error
	}
	apps := slices.DeleteFunc(slices.Clone(in.Apps), func(a App) bool { return a.deployed != nil })
	plans := parallel.Map(apps, func(a App) planned {
		m, err := a.mend(ctx)
		return planned{m, err}
	})
	for i, p := range plans {
		if p.err != nil {
			return nil, p.err
		}
		fixed.addMade(apps[i], p.mending, preview)
		fixed.add(p.after, p.left)
	}
	if err := in.fixDeployed(ctx, fixed, preview); err != nil {
		return nil, err
	}
	stale := patch.FindStale(ctx, fixed.Changes)
	fixed.Changes, fixed.BrokenPatches = append(fixed.Changes, stale.Removals...), stale.Broken
	fixed.Failed = fixed.Failed || len(stale.Broken) > 0
	return fixed, nil
}

func (f *Fixed) addMade(a App, m *mending, preview bool) {
	for i := range m.made.Findings {
		m.made.Findings[i].Applied = !preview
	}
	f.Changes = append(f.Changes, m.changes...)
	f.Report.Add(m.made, a.origin())
}

// mending is what fix would do to one app.
type mending struct {
	changes []atomicfile.Change
	after   App
	// made has the repairs in the changes. left is a new judgement of the result, so its lines are those after the changes.
	made, left *engine.Outcome
	// refused tells why a resource's repairs are not among the changes.
	refused map[identity]string
}

// leastFixed is the least severity that fix repairs. A patch is a file to maintain, which a mere note is not worth.
func (a App) leastFixed() finding.Severity {
	if a.Kind == build.KindKustomization {
		return finding.Warning
	}
	return finding.Info
}

// mend plans the repair of an app, and changes no file.
func (a App) mend(ctx context.Context) (*mending, error) {
	a.config.Annotate, a.config.FixFrom = false, a.leastFixed()
	outcome, err := a.run(a.Resources())
	if err != nil {
		return nil, err
	}
	m := &mending{after: a, refused: map[identity]string{}}
	if err := m.plan(ctx, outcome); err != nil {
		return nil, err
	}
	m.made = &engine.Outcome{Findings: slices.DeleteFunc(outcome.Findings, func(f finding.Finding) bool {
		return !f.Applied || m.obstacle(f.Repair) != ""
	})}
	return m, m.judgeRest()
}

func (m *mending) judgeRest() (err error) {
	if m.left, err = m.after.judge(); err != nil {
		return err
	}
	for i := range m.left.Findings {
		f := &m.left.Findings[i]
		f.Advice = strings.TrimSpace(f.Advice + " Left as it is: " + m.whyLeft(f) + ".")
	}
	return nil
}

func (m *mending) plan(ctx context.Context, outcome *engine.Outcome) (err error) {
	switch m.after.Kind {
	case build.KindPlain:
		m.changes, m.after.App, err = m.after.Rewrite(outcome.Resources)
	case build.KindKustomization:
		var plan *patch.Plan
		if plan, err = patch.NewPlan(ctx, m.after.App, outcome); err == nil {
			m.changes, m.after.App = plan.Changes, plan.App
			for r, reason := range plan.Refused {
				m.refused[identityOf(r)] = reason
			}
		}
	case build.KindChart:
	}
	return err
}

// identity names a resource in any build of its app.
type identity struct{ group, kind, namespace, name string }

func identityOf(r *manifest.Resource) identity {
	return identity{r.Group(), r.Kind, r.Namespace, build.UnhashedName(r.Original())}
}

// obstacle tells why a repair, of this build or the next, cannot be made in the sources, or is "".
func (m *mending) obstacle(repair *finding.Repair) string {
	if m.after.Kind == build.KindChart {
		if m.after.deployed != nil {
			return releaseObstacle
		}
		return chartObstacle
	}
	var reason string
	for _, target := range repair.Targets() {
		reason = cmp.Or(reason, m.refused[identityOf(target)])
	}
	return reason
}

func (m *mending) whyLeft(f *finding.Finding) string {
	switch settings := m.after.config; {
	case f.Repair == nil:
		return "podmend has no repair for it"
	case m.obstacle(f.Repair) != "":
		return m.obstacle(f.Repair)
	case settings.Fix == config.FixNone || settings.Rules[f.Rule].Fix == config.FixNone:
		return "the settings turn this repair off"
	case f.Severity < settings.FixFrom:
		return "fix writes no patch for a mere note"
	case m.after.deployed != nil && (f.Repair.Safe || settings.Fix == config.FixUnsafe):
		return deploymentObstacle
	case f.Repair.Safe:
		return "its repair did not pass the check together with the others"
	default:
		return "the repair is unsafe; `--fix unsafe` makes it"
	}
}
