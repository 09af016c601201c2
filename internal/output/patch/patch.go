// Package patch writes repairs as a kustomization's patches, so that its bases,
// which may be shared or remote, stay as they are.
//
// They are JSON patches: a strategic merge would reorder init containers, and
// replace the lists of a custom resource. Each is proven by a build before it is kept.
package patch

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Plan is what it takes for a kustomization to build a repaired result. Making one changes no file.
type Plan struct {
	// Changes has the new patches first, and last the kustomization that lists them.
	Changes []source.Change
	// Refused tells why a built resource gets no patch.
	Refused map[*manifest.Resource]string
	// App is the build with the changes.
	App *source.App
}

// planner knows a kustomization and what it builds.
type planner struct {
	app           *source.App
	kustomization source.File
	built         []object
}

// The lists that a patch can join. kustomize applies the second later, after it has renamed the resources.
const (
	earlyPatches = "patches"
	latePatches  = "patchesJson6902"
)

// NewPlan turns the repairs in an outcome into patches for the kustomization that app was built from.
func NewPlan(ctx context.Context, app *source.App, outcome *engine.Outcome) (*Plan, error) {
	plan := &Plan{App: app, Refused: map[*manifest.Resource]string{}}
	if slices.Equal(app.Resources(), outcome.Resources) {
		return plan, nil
	}
	p, err := newPlanner(app)
	if err != nil {
		return nil, err
	}
	drafts, err := p.drafts(outcome)
	if err != nil {
		return nil, err
	}
	drafts = slices.DeleteFunc(drafts, func(d draft) bool {
		if d.showsSecret() {
			plan.Refused[d.resource] = "a patch would have to spell out the Secret's data"
		}
		return d.showsSecret()
	})
	if len(drafts) == 0 || p.try(ctx, drafts, plan) {
		return plan, nil
	}
	var kept []draft
	for _, d := range drafts {
		if p.try(ctx, append(kept, d), plan) {
			kept = append(kept, d)
		} else {
			plan.Refused[d.resource] = "a patch does not give the repaired result, as when images or replacements set the field afterwards"
		}
	}
	return plan, nil
}

func newPlanner(app *source.App) (*planner, error) {
	path, _ := build.KustomizationFile(app.Dir)
	kustomization, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(kustomization.Resources()) != 1 {
		return nil, fmt.Errorf("%s must hold exactly one document", path)
	}
	built, err := decode([]byte(app.Files[0].Text))
	return &planner{app, kustomization, built}, err
}

// try builds the kustomization with drafts. If that gives exactly the repaired
// resources and leaves the others alone, it puts them in the plan.
func (p *planner) try(ctx context.Context, drafts []draft, plan *Plan) bool {
	changes, err := p.changes(drafts)
	if err != nil {
		return false
	}
	overlay := map[string][]byte{}
	for _, change := range changes {
		path, err := filepath.Abs(change.Path)
		if err != nil {
			return false
		}
		overlay[path] = change.After
	}
	patched, err := p.app.Load(ctx, build.Options{Overlay: overlay})
	if err != nil {
		return false
	}
	want := slices.Clone(p.built)
	for _, d := range drafts {
		want[d.index] = d.repaired
	}
	if got, err := decode([]byte(patched.Files[0].Text)); err != nil || !sameObjects(got, want) {
		return false
	}
	plan.Changes, plan.App = changes, patched
	return true
}

// list is where new patches come after all of the user's. The later list is deprecated, so it is never begun.
func (p *planner) list() string {
	if len(p.setting(latePatches).Items()) > 0 {
		return latePatches
	}
	return earlyPatches
}

func (p *planner) setting(key string) manifest.Value {
	return p.kustomization.Resources()[0].Root().Get(key)
}

// changes returns the drafts' files and the kustomization that lists them.
func (p *planner) changes(drafts []draft) ([]source.Change, error) {
	var changes []source.Change
	var entries []manifest.Literal
	for _, d := range drafts {
		changes = append(changes, source.Change{Path: filepath.Join(p.app.Dir, d.file), After: d.text})
		entries = append(entries, manifest.Map(
			manifest.Pair{Key: "path", Value: manifest.String(d.file)},
			manifest.Pair{Key: "target", Value: p.target(d.resource)},
		))
	}
	listed, err := p.kustomization.Resources()[0].Apply(manifest.Append(p.setting(p.list()), entries...))
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := p.kustomization.Write(&text, []*manifest.Resource{listed}, manifest.Literal{}); err != nil {
		return nil, err
	}
	return append(changes, source.Change{Path: p.kustomization.Path, Before: []byte(p.kustomization.Text), After: text.Bytes()}), nil
}
