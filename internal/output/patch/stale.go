package patch

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// Stale tells what changes to a base do to the patches that earlier runs wrote for its overlays.
type Stale struct {
	// Removals take out the patches whose repairs the base now has.
	Removals []atomicfile.Change
	// Broken names those that no longer apply, and hold repairs that the base lacks.
	Broken []string
}

// FindStale looks through the repository for patches that changes make stale. It changes no file.
func FindStale(ctx context.Context, changes []atomicfile.Change) Stale {
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.Path)
	}
	var stale Stale
	for _, dir := range source.Overlays(paths, hasOwnPatch) {
		app, err := source.Target{Kind: build.KindKustomization, Dir: dir}.Load(ctx, build.Options{})
		if err != nil || len(app.Files) == 0 {
			continue // The changes cannot break what does not build now.
		}
		if k, err := open(app); err == nil {
			stale.add(ctx, k, slices.Concat(changes, stale.Removals))
		}
	}
	return stale
}

func hasOwnPatch(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), filePrefix) })
}

// ownPatch is a patch that an earlier run wrote.
type ownPatch struct {
	entry manifest.Value
	path  string
	text  []byte
}

func (k *kustomization) ownPatches() []ownPatch {
	var own []ownPatch
	for _, entry := range slices.Concat(k.setting(earlyPatches).Items(), k.setting(latePatches).Items()) {
		path := filepath.Join(k.app.Dir, entry.TextOf("path"))
		if text, err := os.ReadFile(path); err == nil && bytes.HasPrefix(text, []byte(signature)) {
			own = append(own, ownPatch{entry, path, text})
		}
	}
	return own
}

// add compares what each of k's own patches does to its resource with what the changes do to it.
func (s *Stale) add(ctx context.Context, k *kustomization, changes []atomicfile.Change) {
	own := k.ownPatches()
	unpatched, _, err := k.without(ctx, own, nil)
	if err != nil {
		return
	}
	changed, _, err := k.without(ctx, own, changes)
	if err != nil {
		return
	}
	var needless []ownPatch
	var touched []string
	for _, p := range own {
		t := readTarget(p.entry.Get("target"))
		byPatch, byChanges := difference("", unpatched.selected(t), k.selected(t)), difference("", unpatched.selected(t), changed.selected(t))
		switch {
		case len(byChanges) == 0:
		case containsAll(byChanges, byPatch):
			needless = append(needless, p)
		default:
			touched = append(touched, p.path)
		}
	}
	_, removals, err := k.without(ctx, needless, changes)
	if s.Removals = append(s.Removals, removals...); err != nil {
		s.Broken = append(s.Broken, touched...)
	}
}

func containsAll(all, some []operation) bool {
	return !slices.ContainsFunc(some, func(o operation) bool {
		return !slices.ContainsFunc(all, func(other operation) bool { return reflect.DeepEqual(o, other) })
	})
}

// selected returns the built object that a target was written for, or nil.
func (k *kustomization) selected(t target) object {
	for i, r := range k.app.Resources() {
		if k.targetOf(r) == t {
			return k.built[i]
		}
	}
	return nil
}

// without builds k less some patches, and with further changes. It also returns the changes that remove those patches.
func (k *kustomization) without(ctx context.Context, patches []ownPatch, further []atomicfile.Change) (*kustomization, []atomicfile.Change, error) {
	var removals []atomicfile.Change
	if len(patches) > 0 {
		listing, err := k.edited(unlist(patches)...)
		if err != nil {
			return nil, nil, err
		}
		removals = append(removals, listing)
	}
	for _, p := range patches {
		removals = append(removals, atomicfile.Change{Path: p.path, Before: p.text})
	}
	built, err := k.with(ctx, slices.Concat(further, removals))
	return built, removals, err
}

// unlist deletes the entries of patches, or their list if no other is in it.
func unlist(patches []ownPatch) []manifest.Edit {
	count := map[manifest.Value]int{}
	for _, p := range patches {
		count[p.entry.Parent()]++
	}
	var edits []manifest.Edit
	for _, p := range patches {
		gone := p.entry
		if list := gone.Parent(); count[list] == list.Len() {
			gone = list
		}
		edits = append(edits, manifest.Delete(gone))
	}
	return edits
}
