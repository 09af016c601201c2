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
