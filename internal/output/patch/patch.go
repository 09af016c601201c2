// Package patch writes repairs as a kustomization's patches, so that its bases,
// which may be shared or remote, stay as they are.
//
// They are JSON patches: a strategic merge would reorder init containers, and
// replace the lists of a custom resource. Each is proven by a build before it is kept.
package patch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

// Plan is what it takes for a kustomization to build a repaired result. Making one changes no file.
type Plan struct {
	// Changes has the new patches first, and last the kustomization that lists them.
	Changes []atomicfile.Change
	// Refused tells why a built resource gets no patch.
	Refused map[*manifest.Resource]string
	// App is the build with the changes.
	App *source.App
}

// planner adds drafts to a plan as builds prove them.
type planner struct {
	*kustomization
	plan   Plan
	proven []*draft
}

// NewPlan turns the repairs in an outcome into patches for the kustomization that app was built from.
func NewPlan(ctx context.Context, app *source.App, outcome *engine.Outcome) (*Plan, error) {
	p := &planner{plan: Plan{App: app, Refused: map[*manifest.Resource]string{}}}
	if slices.Equal(app.Resources(), outcome.Resources) {
		return &p.plan, nil
	}
	var err error
	if p.kustomization, err = open(app); err != nil {
		return nil, err
	}
	drafts, err := p.drafts(outcome)
	if err != nil {
		return nil, err
	}
	var possible [][]*draft
	for _, group := range groupsOf(drafts) {
		if i := slices.IndexFunc(group, func(d *draft) bool { return d.obstacle != "" }); i >= 0 {
			p.refuse(group, group[i].obstacle)
		} else {
			possible = append(possible, group)
		}
	}
	p.prove(ctx, possible)
	return &p.plan, nil
}

func (p *planner) refuse(group []*draft, reason string) {
	for _, d := range group {
		p.plan.Refused[d.resource] = reason
	}
}

// prove keeps the groups that hold. It halves those that fail together, so that one bad patch among many costs few builds.
func (p *planner) prove(ctx context.Context, groups [][]*draft) {
	if len(groups) == 0 {
		return
	}
	switch err := p.try(ctx, slices.Concat(groups...)); {
	case err == nil:
	case len(groups) == 1:
		p.refuse(groups[0], err.Error())
	default:
		p.prove(ctx, groups[:len(groups)/2])
		p.prove(ctx, groups[len(groups)/2:])
	}
}

// try builds the kustomization with more drafts. If that gives exactly the repaired
// resources and leaves the others alone, it puts them in the plan.
func (p *planner) try(ctx context.Context, more []*draft) error {
	drafts := slices.Concat(p.proven, more)
	changes, err := p.changes(drafts)
	if err != nil {
		return err
	}
	patched, err := p.with(ctx, changes)
	if err != nil {
		return fmt.Errorf("the build fails with a patch, as when the field only gets its value after the patches (%w)", err)
	}
	want := slices.Clone(p.built)
	for _, d := range drafts {
		want[d.index] = d.repaired
	}
	if i := firstMissing(want, patched.built); i >= 0 {
		return p.mismatch(i, more)
	}
	p.proven, p.plan.Changes, p.plan.App = drafts, changes, patched.app
	return nil
}

// mismatch tells why the resource at an index is not what it should be.
func (p *planner) mismatch(index int, tried []*draft) error {
	if slices.ContainsFunc(tried, func(d *draft) bool { return d.index == index }) {
		return errors.New("a patch does not give the repaired result, as when images or replacements set the field afterwards")
	}
	return fmt.Errorf("a patch would also change %s", report.Describe(p.app.Resources()[index]))
}

// changes returns the drafts' files and the kustomization that lists them.
func (p *planner) changes(drafts []*draft) ([]atomicfile.Change, error) {
	var changes []atomicfile.Change
	var entries []manifest.Literal
	for _, d := range drafts {
		if d.isServed {
			continue
		}
		changes = append(changes, atomicfile.Change{Path: filepath.Join(p.app.Dir, d.file), After: d.text})
		entries = append(entries, manifest.Map(
			manifest.Pair{Key: "path", Value: manifest.String(d.file)},
			manifest.Pair{Key: "target", Value: p.targetOf(d.resource).literal()},
		))
	}
	listing, err := p.edited(manifest.Append(p.setting(p.list()), entries...))
	return append(changes, listing), err
}
