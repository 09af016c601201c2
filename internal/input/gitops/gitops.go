// Package gitops follows Flux's and Argo CD's objects from app to app, as their controllers would.
//
// A folder that holds such objects, and that none of them deploys, is the root of a tree: as a rule, one cluster.
package gitops

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/input/argocd"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/source"
)

// Follow returns all that the apps of one repository deploy, each after the app that deploys it.
func Follow(ctx context.Context, b *deployed.Builder, loaded []*source.App) []*deployed.App {
	repository := newFiles(b)
	var trees []*tree
	read := map[string]bool{}
	for _, root := range outermostFirst(b, loaded) {
		starts := slices.DeleteFunc(deployers(root), func(o deployed.Object) bool { return read[ownPath(b, o)] })
		if len(starts) == 0 {
			continue
		}
		t := grow(ctx, b, repository, root, starts)
		// What this tree deploys may have been taken for the start of an earlier one, which is then grown again without it.
		for i, early := range trees {
			rest := slices.DeleteFunc(slices.Clone(early.starts), func(o deployed.Object) bool { return t.readBy[ownPath(b, o)] != nil })
			if len(rest) < len(early.starts) {
				trees[i] = grow(ctx, b, repository, early.root, rest)
			}
		}
		trees = append(trees, t)
		for path := range t.readBy {
			read[path] = true
		}
	}
	var apps []*deployed.App
	for _, t := range trees {
		// Releases cost the most, so they wait until it is known which trees there are.
		for t.step(ctx, func(deployed.Object) bool { return true }) {
		}
		apps = append(apps, t.apps...)
	}
	return apps
}

func deployers(a *deployed.App) []deployed.Object {
	return slices.DeleteFunc(a.Objects(), func(o deployed.Object) bool { return !Deploys(o.Resource) })
}

// ownPath returns what a deployment must read for an object of a root to be a part of it.
func ownPath(b *deployed.Builder, o deployed.Object) string {
	if o.In.Kind == build.KindPlain {
		return b.Real(o.Position().File)
	}
	return b.Real(build.Entry(o.In.Dir))
}

// outermostFirst returns the apps that deploy something, and last those in a folder that another names. The order only saves work.
func outermostFirst(b *deployed.Builder, loaded []*source.App) []*deployed.App {
	var roots []*deployed.App
	namedBy := map[string][]*deployed.App{}
	for _, a := range loaded {
		if !slices.ContainsFunc(a.Resources(), Deploys) {
			continue
		}
		root := deployed.Alone(a)
		roots = append(roots, root)
		for _, o := range deployers(root) {
			for _, path := range append(argocd.Paths(o), o.Get("spec", "path").Text()) {
				if dir := b.Real(filepath.Join(b.Dir, path)); path != "" {
					namedBy[dir] = append(namedBy[dir], root)
				}
			}
		}
	}
	depth := map[*deployed.App]int{}
	for _, root := range roots {
		for dir := b.Real(root.Dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if slices.ContainsFunc(namedBy[dir], func(other *deployed.App) bool { return other != root }) {
				depth[root]++
			}
		}
	}
	slices.SortStableFunc(roots, func(x, y *deployed.App) int { return depth[x] - depth[y] })
	return roots
}
