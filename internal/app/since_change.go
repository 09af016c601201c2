package app

import (
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/revision"
	"github.com/podmend/podmend/internal/input/source"
)

// change tells, without a build, which apps may differ from those of a revision.
type change struct {
	*revision.Revision
	// folders are those in which a manifest has changed, or is gone.
	folders map[string]bool
	// reconfigured are the folders in and below which the settings have changed.
	reconfigured []string
}

func newChange(rev *revision.Revision, o Options) change {
	c := change{Revision: rev, folders: map[string]bool{}}
	for _, path := range rev.Changed() {
		if source.IsOwnFile(path) {
			c.reconfigured = append(c.reconfigured, filepath.Dir(path))
		} else if build.IsManifestName(path) {
			c.folders[filepath.Dir(path)] = true
		}
	}
	if slices.ContainsFunc(o.paths(), func(path string) bool { return rev.Touches(source.RealPath(path)) }) {
		c.reconfigured = append(c.reconfigured, rev.Root)
	}
	return c
}

func (c change) hasNewSettings() bool {
	return len(c.reconfigured) > 0
}

func (c change) reaches(t source.Target) bool {
	dir := t.RealDir()
	hasNewSettings := slices.ContainsFunc(c.reconfigured, func(above string) bool { return build.Within(above, dir) })
	return hasNewSettings || t.Kind == build.KindPlain && c.folders[dir] || c.Touches(t.Inputs()...)
}

// reachesRelease also counts a change beside the release's files, since one that is gone is not among them.
func (c change) reachesRelease(_ deployed.Object, reads []string) bool {
	return c.hasNewSettings() || c.Touches(reads...) || slices.ContainsFunc(reads, func(path string) bool { return c.folders[filepath.Dir(path)] })
}

// paths returns the files that the options name.
func (o Options) paths() []string {
	return slices.DeleteFunc(slices.Concat([]string{o.ConfigFile, o.ClusterFile}, o.LockFiles, o.Values), func(path string) bool { return path == "" })
}

// withPaths returns the options with other files in place of those.
func (o Options) withPaths(other func(string) string) Options {
	o.LockFiles, o.Values = slices.Clone(o.LockFiles), slices.Clone(o.Values)
	for _, paths := range [][]string{o.LockFiles, o.Values} {
		for i, path := range paths {
			paths[i] = other(path)
		}
	}
	for _, path := range []*string{&o.ConfigFile, &o.ClusterFile} {
		if *path != "" {
			*path = other(*path)
		}
	}
	return o
}

// settingsFiles returns the real paths of the configs, locks and snapshots in and above the apps.
func (l *loader) settingsFiles(apps []App) []string {
	var paths []string
	for _, a := range apps {
		for _, name := range []string{source.ConfigFile, source.LockFile, source.ClusterFile} {
			for _, path := range l.findAll(name, a.Dir) {
				paths = append(paths, source.RealPath(path))
			}
		}
	}
	return paths
}
