package app

import (
	"cmp"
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

// LoadSince is Load for the apps that the changes since a git revision reach. Their earlier
// versions are found too, so that Check can tell what is new. The caller must Close the Input.
func LoadSince(ctx context.Context, o Options, paths []string, ref string) (*Input, error) {
	l := newLoader(o, paths)
	discovered := make(chan error)
	go func() { discovered <- l.discover() }()
	rev, err := openRevision(ctx, paths, ref)
	if rev != nil {
		defer rev.Wait()
	}
	if err := cmp.Or(err, <-discovered); err != nil {
		return nil, err
	}
	change := newChange(rev, o)
	l.wants, l.wantsRelease = change.reaches, change.reachesRelease
	in, err := l.loadAll(ctx, nil)
	if err != nil {
		return nil, err
	}
	in.earlier = &earlier{root: rev.Root, load: func() error { return nil }}
	in.Apps = slices.DeleteFunc(in.Apps, func(a App) bool { return len(a.Files) == 0 && len(a.unopened()) == 0 })
	if len(in.Apps) == 0 {
		return in, nil
	}
	if err := in.findEarlier(ctx, l, change); err != nil {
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
		rev.Wait()
		return nil, errors.New("to compare with a revision, all paths must lie in one repository")
	}
	return rev, err
}

// Close removes what the Input keeps on disk.
func (in *Input) Close() error {
	if in.earlier == nil || in.earlier.Copy == nil {
		return nil
	}
	return in.earlier.Close()
}

// dropUnchanged drops the deployed apps that render as they did. Which files go into one is only known once it is rendered.
func (in *Input) dropUnchanged(c change) {
	e := in.earlier
	before, now := renderings(e.apps, e.Dir), renderings(in.Apps, e.root)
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
	in.Apps, e.apps = slices.DeleteFunc(in.Apps, isSame(e.root)), slices.DeleteFunc(e.apps, isSame(e.Dir))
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
