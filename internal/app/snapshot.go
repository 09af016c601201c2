package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/input/snapshot"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
)

// Snapshot reads a cluster. If file is not "", it writes the snapshot there.
func Snapshot(ctx context.Context, o snapshot.Options, file string) (*snapshot.Taken, error) {
	if file != "" {
		if err := mayOverwrite(file); err != nil {
			return nil, err
		}
	}
	taken, err := snapshot.Take(ctx, o)
	if err != nil || file == "" {
		return taken, err
	}
	return taken, atomicfile.Write(file, taken.Text)
}

// mayOverwrite keeps a slip from overwriting a manifest.
func mayOverwrite(path string) error {
	old, err := source.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%w; remove the file if the snapshot is to take its place", err)
	case slices.ContainsFunc(old.Resources(), func(r *manifest.Resource) bool { return !cluster.IsSnapshot(r) }):
		return fmt.Errorf("%s holds something other than a %s, and would be overwritten", path, cluster.SnapshotKind)
	default:
		return nil
	}
}

// snapshot returns the one that the options name, or else the one in the streams, or else the nearest file's. It may be nil.
func (l *loader) snapshot(dir string, streams []*manifest.Stream) (*cluster.Snapshot, error) {
	if l.ClusterFile != "" {
		return l.snapshotFile(l.ClusterFile)
	}
	var resources []*manifest.Resource
	for _, stream := range streams {
		resources = append(resources, stream.Resources()...)
	}
	if inline, err := cluster.SnapshotAmong(resources); inline != nil || err != nil {
		return inline, err
	}
	path, err := l.find(source.ClusterFile, dir)
	if path == "" {
		return nil, err
	}
	return l.snapshotFile(path)
}

func (l *loader) snapshotFile(path string) (*cluster.Snapshot, error) {
	read := l.snapshots.Get(path, func() (read readSnapshot) {
		var file source.File
		if file, read.err = source.ReadFile(path); read.err == nil {
			read.snapshot, read.err = cluster.ReadSnapshot(path, file.Resources())
		}
		return read
	})
	return read.snapshot, read.err
}

type readSnapshot struct {
	snapshot *cluster.Snapshot
	err      error
}

// introduceApps lets each app know of the objects that the others bring. Those that are not loaded are
// only asked for when an object seems to be missing.
func (in *Input) introduceApps(unloaded func() []App) {
	if len(in.Apps) < 2 && unloaded == nil {
		return
	}
	apps := slices.Clone(in.Apps)
	tree := inventory.NewTree(func(yield func(*inventory.Inventory) bool) {
		if unloaded != nil {
			apps = append(apps, unloaded()...)
		}
		for _, a := range apps {
			if !yield(inventory.New(a.Resources(), inventory.Options{Kinds: a.config.Workloads, Namespace: a.config.Namespace})) {
				return
			}
		}
	})
	for i := range in.Apps {
		in.Apps[i].outside.Tree = tree
	}
}

// cluster is all that the settings say of the cluster.
func (s settings) cluster() cluster.Cluster {
	return s.config.Cluster.With(s.outside.Snapshot)
}
