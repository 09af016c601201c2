// Package revision compares a work tree with an earlier revision of it, through the git on PATH.
// It writes nothing in the repository, not even git's index.
package revision

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Revision is a commit of the repository around some folder.
type Revision struct {
	// Root is the real path of the work tree.
	Root string

	gitDir  string
	entries []entry
	// changed has a submodule in place of its files.
	changed paths
}

// entry is a file of the revision.
type entry struct {
	name, object string
	isLink       bool
}

// Open finds what ref names in the repository around dir.
func Open(ctx context.Context, dir, ref string) (*Revision, error) {
	top, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r := &Revision{Root: filepath.FromSlash(strings.TrimSuffix(top, "\n"))}
	if r.gitDir, err = git(ctx, r.Root, "", "rev-parse", "--absolute-git-dir"); err != nil {
		return nil, err
	}
	tree, err := r.treeOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		r.entries, err = r.entriesOf(ctx, tree)
		return err
	})
	group.Go(func() (err error) {
		r.changed, err = r.changedSince(ctx, tree)
		return err
	})
	return r, group.Wait()
}

func (r *Revision) treeOf(ctx context.Context, ref string) (string, error) {
	tree, err := git(ctx, r.Root, "", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{tree}")
	if err != nil && ref == "HEAD" {
		// Before the first commit there is nothing, and a hook should let that commit be judged.
		tree, err = git(ctx, r.Root, "", "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		return "", fmt.Errorf("git knows no revision %q here; a shallow clone must fetch it first", ref)
	}
	return strings.TrimSpace(tree), nil
}

func (r *Revision) entriesOf(ctx context.Context, tree string) ([]entry, error) {
	const linkMode = "120000"
	listing, err := git(ctx, r.Root, "", "ls-tree", "-r", "-z", tree)
	var entries []entry
	for _, record := range records(listing) {
		about, name, _ := strings.Cut(record, "\t")
		if mode, object, isBlob := strings.Cut(about, " blob "); isBlob {
			entries = append(entries, entry{name, object, mode == linkMode})
		}
	}
	return entries, err
}

func (r *Revision) changedSince(ctx context.Context, tree string) (paths, error) {
	// Unlike --name-only, this looks at the content of a file that was only touched.
	differing, err := git(ctx, r.Root, "", "diff-index", "--numstat", "-z", "--no-renames", tree, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, r.Root, "", "ls-files", "-z", "--others", "--exclude-standard")
	names := records(untracked)
	for _, record := range records(differing) {
		const countsAndName = 3
		names = append(names, strings.SplitN(record, "\t", countsAndName)[countsAndName-1])
	}
	for i, name := range names {
		names[i] = filepath.Join(r.Root, name)
	}
	return newPaths(names), err
}

// Changed returns the real path of each file that differs from the commit's, is new or is gone. What git ignores never counts.
func (r *Revision) Changed() []string { return slices.Clone(r.changed) }

// Touches reports whether any of the real paths has changed. A folder stands for all in it.
func (r *Revision) Touches(paths ...string) bool { return slices.ContainsFunc(paths, r.changed.meet) }
