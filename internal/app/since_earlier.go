package app

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/revision"
	"github.com/podmend/podmend/internal/input/source"
)

// appKey tells an app from the others, and is the same in each revision.
type appKey struct {
	// dir is the app's folder in the repository or, if something deploys it, the folder where that tree starts.
	dir string
	by  deployed.Ref
}

// earlier is the apps of an Input as they were at a revision.
type earlier struct {
	// apps is empty until load has been called.
	apps []App
	// load builds them, once. Only a finding of today calls for that, and most changes have none.
	load func() error
	// root is the real path of the work tree.
	root string
	// Copy is nil if the change reaches no app.
	*revision.Copy
}

// findEarlier finds the same apps in a copy of the revision, with the settings that it had.
func (in *Input) findEarlier(ctx context.Context, now *loader, c change) (err error) {
	e := in.earlier
	reads, reached := now.settingsFiles(in.Apps), map[appKey]bool{}
	for _, a := range in.Apps {
		reached[a.key(e.root)] = true
		if reads = append(reads, a.Reads...); a.deployed == nil && a.Kind != build.KindPlain {
			reads = append(reads, a.Inputs()...) // A build that fails has no Reads.
		}
	}
	if e.Copy, err = c.Copy(ctx, reads); err != nil {
		return err
	}
	l, err := e.discover(now, c, reached)
	if errors.Is(err, errNoChart) {
		return nil // The chart is new.
	} else if err != nil {
		return err
	}
	keys := map[appKey]bool{}
	for key := range reached {
		keys[e.acrossMoves(key)] = true
	}
	isWanted := func(key appKey) bool { return keys[e.acrossMoves(key)] }
	l.wants = func(t source.Target) bool { return isWanted(appKey{dir: within(e.Dir, t.Dir)}) }
	l.wantsRelease = func(release deployed.Object, _ []string) bool { return isWanted(deployedKey(release, e.Dir)) }
	e.load = sync.OnceValue(func() error {
		old, err := l.loadAll(ctx, nil)
		if err == nil {
			e.apps = slices.DeleteFunc(old.Apps, func(a App) bool { return !isWanted(a.key(e.Dir)) })
		}
		return err
	})
	// The network is used before the analysis or not at all, and which deployments have changed shows only in their renderings.
	if now.Charts != nil || now.hasFollowed || slices.ContainsFunc(l.targets, func(t source.Target) bool { return t.MayFetch() || l.mayDeploy(t) }) {
		return e.load()
	}
	return nil
}

// discover finds the apps of the revision. Where the change stays within the apps that it reaches
// today, the copy needs no others: they were as they are, so today's stand in for them.
func (e *earlier) discover(now *loader, c change, reached map[appKey]bool) (*loader, error) {
	if !now.hasFollowed && !c.hasNewSettings() {
		if l := e.loaderLike(now, c); l.discover() == nil && e.staysWithin(l, reached) {
			l.unwanted = now.unwanted
			return l, nil
		}
	}
	if err := e.Complete(); err != nil {
		return nil, err
	}
	l := e.loaderLike(now, c)
	return l, l.discover()
}

// staysWithin reports whether each target that l found in the copy is among those reached, has all its files there, and deploys nothing.
func (e *earlier) staysWithin(l *loader, reached map[appKey]bool) bool {
	return !slices.ContainsFunc(l.targets, func(t source.Target) bool {
		lacksFiles := slices.ContainsFunc(t.Inputs(), e.Lacks) || t.Kind == build.KindPlain && e.Lacks(t.RealDir())
		return !reached[appKey{dir: within(e.Dir, t.Dir)}] || lacksFiles || l.mayDeploy(t)
	})
}

// loaderLike returns a loader with the counterparts of today's paths and options.
func (e *earlier) loaderLike(now *loader, c change) *loader {
	var paths []string
	for _, path := range now.paths {
		if old := e.counterpart(path); old != path {
			paths = append(paths, old)
		}
	}
	l := newLoader(now.withPaths(e.counterpart), paths)
	// A values file that is new has no counterpart, and what it causes is new too.
	l.Values = slices.DeleteFunc(l.Values, func(path string) bool { return c.Touches(source.RealPath(path)) })
	l.workDir = e.counterpart(now.workDir)
	return l
}

// acrossMoves gives one key to the apps whose folders are gone and to those whose folders are new, since these may be those.
func (e *earlier) acrossMoves(key appKey) appKey {
	if !build.Exists(filepath.Join(e.root, key.dir)) || !build.Exists(filepath.Join(e.Dir, key.dir)) {
		key.dir = ""
	}
	return key
}

// counterpart returns where a path of the work tree lies in the revision, or else the path itself.
func (e *earlier) counterpart(path string) string {
	rel := within(e.root, path)
	if old := filepath.Join(e.Dir, rel); filepath.IsLocal(rel) && build.Exists(old) {
		return old
	}
	return path
}

func within(root, path string) string {
	rel, _ := filepath.Rel(root, source.RealPath(path)) // Both are absolute.
	return rel
}

func (a App) key(root string) appKey {
	if a.deployed == nil {
		return appKey{dir: within(root, a.Dir)}
	}
	return deployedKey(a.deployed.By, root)
}

func deployedKey(by deployed.Object, root string) appKey {
	return appKey{within(root, by.In.Lineage()[0].Dir), by.Ref()}
}
