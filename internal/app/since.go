package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	apps []App
	// root is the real path of the work tree, and dir that of the temporary copy of the revision.
	root, dir string
}

// LoadSince is Load for the apps that the changes since a git revision reach. Their earlier
// versions are loaded too, so that Check can tell what is new. The caller must Close the Input.
func LoadSince(ctx context.Context, o Options, paths []string, ref string) (*Input, error) {
	rev, err := openRevision(ctx, paths, ref)
	if err != nil {
		return nil, err
	}
	l, change := newLoader(o, paths), newChange(rev, o)
	l.wants, l.wantsRelease = change.reaches, change.reachesRelease
	in, err := l.loadAll(ctx, nil)
	if err != nil {
		return nil, err
	}
	in.earlier = &earlier{root: rev.Root}
	in.Apps = slices.DeleteFunc(in.Apps, func(a App) bool { return len(a.Files) == 0 && len(a.unopened()) == 0 })
	if len(in.Apps) == 0 {
		return in, nil
	}
	if err := in.loadEarlier(ctx, l, rev); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	in.dropUnchanged(change)
	return in, nil
}

func openRevision(ctx context.Context, paths []string, ref string) (*revision.Revision, error) {
	dir := paths[0]
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	rev, err := revision.Open(ctx, dir, ref)
	if err == nil && slices.ContainsFunc(paths, func(path string) bool { return !build.Within(rev.Root, source.RealPath(path)) }) {
		return nil, errors.New("to compare with a revision, all paths must lie in one repository")
	}
	return rev, err
}

// Close removes what the Input keeps on disk.
func (in *Input) Close() error {
	if in.earlier == nil || in.earlier.dir == "" {
		return nil
	}
	return os.RemoveAll(in.earlier.dir)
}

// loadEarlier loads the same apps from a copy of the revision, with the settings that it had.
func (in *Input) loadEarlier(ctx context.Context, now *loader, rev *revision.Revision) error {
	dir, err := os.MkdirTemp("", "podmend-since-")
	if err != nil {
		return err
	}
	e := in.earlier
	e.dir = source.RealPath(dir)
	reads := now.settingsFiles(in.Apps)
	for _, a := range in.Apps {
		reads = append(reads, a.Reads...)
	}
	if err := rev.Extract(ctx, e.dir, reads); err != nil {
		return err
	}
	keys := map[appKey]bool{}
	for _, a := range in.Apps {
		keys[e.acrossMoves(a.key(e.root))] = true
	}
	isWanted := func(key appKey) bool { return keys[e.acrossMoves(key)] }

	var paths []string
	for _, path := range now.paths {
		if old := e.counterpart(path); old != path {
			paths = append(paths, old)
		}
	}
	l := newLoader(now.withPaths(e.counterpart), paths)
	// A values file that is new has no counterpart, and what it causes is new too.
	l.Values = slices.DeleteFunc(l.Values, func(path string) bool { return rev.Touches(source.RealPath(path)) })
	l.workDir = e.counterpart(now.workDir)
	l.wants = func(t source.Target) bool { return isWanted(appKey{dir: within(e.dir, t.Dir)}) }
	l.wantsRelease = func(release deployed.Object, _ []string) bool { return isWanted(deployedKey(release, e.dir)) }
	old, err := l.loadAll(ctx, nil)
	if errors.Is(err, errNoChart) {
		return nil // The chart is new.
	} else if err != nil {
		return err
	}
	e.apps = slices.DeleteFunc(old.Apps, func(a App) bool { return !isWanted(a.key(e.dir)) })
	return nil
}

// acrossMoves gives one key to the apps whose folders are gone and to those whose folders are new, since these may be those.
func (e *earlier) acrossMoves(key appKey) appKey {
	if !build.Exists(filepath.Join(e.root, key.dir)) || !build.Exists(filepath.Join(e.dir, key.dir)) {
		key.dir = ""
	}
	return key
}

// counterpart returns where a path of the work tree lies in the revision, or else the path itself.
func (e *earlier) counterpart(path string) string {
	rel := within(e.root, path)
	if old := filepath.Join(e.dir, rel); filepath.IsLocal(rel) && build.Exists(old) {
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

// dropUnchanged drops the deployed apps that render as they did. Which files go into one is only known once it is rendered.
func (in *Input) dropUnchanged(c change) {
	e := in.earlier
	before, now := renderings(e.apps, e.dir), renderings(in.Apps, e.root)
	for _, a := range in.Apps {
		if len(a.gaps()) > 0 && c.Touches(a.Reads...) {
			delete(before, a.key(e.root)) // No rendering shows what the change does.
		}
	}
	isSame := func(root string) func(App) bool {
		return func(a App) bool {
			return a.deployed != nil && !c.hasNewSettings() && before[a.key(root)] == now[a.key(root)]
		}
	}
	in.Apps, e.apps = slices.DeleteFunc(in.Apps, isSame(e.root)), slices.DeleteFunc(e.apps, isSame(e.dir))
}

// renderings returns all that the judgement of each deployed app rests on, but for its settings.
func renderings(apps []App, root string) map[appKey]string {
	texts := map[appKey]string{}
	for _, a := range apps {
		if a.deployed == nil {
			continue
		}
		parts := []string{a.deployed.Namespace}
		for _, file := range a.Files {
			parts = append(parts, file.Text)
		}
		for _, part := range a.unopened() {
			// In place of what could not be rendered stands what asks for it. The reason may name a path in the copy.
			reason := strings.ReplaceAll(part.Reason, root+string(filepath.Separator), "")
			parts = append(parts, reason, fmt.Sprint(deployed.Plain(a.deployed.By.Root().Get("spec"))))
		}
		texts[a.key(root)] += strings.Join(parts, "\x00") + "\x00"
	}
	return texts
}
