// Package revision compares a work tree with an earlier revision of it, through the git on PATH.
// It writes nothing in the repository, not even git's index.
package revision

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Revision is a commit of the repository around some folder.
type Revision struct {
	// Root is the real path of the work tree.
	Root string

	// contents waits for what only a Copy needs, which git tells while the apps of today are built.
	contents   func() (contents, error)
	background sync.WaitGroup
	// changed has a submodule in place of its files.
	changed paths
}

// contents are the files of a revision, and the folder in which git has them.
type contents struct {
	gitDir  string
	entries []entry
}

// entry is a file of the revision.
type entry struct {
	name, object string
	isLink       bool
}

// Open finds what ref names in the repository around dir. The caller must Wait for the Revision before it exits.
func Open(ctx context.Context, dir, ref string) (*Revision, error) {
	top, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r := &Revision{Root: filepath.FromSlash(strings.TrimSuffix(top, "\n"))}
	var group errgroup.Group
	var tree string
	var differing, untracked []string
	group.Go(func() (err error) {
		untracked, err = r.untracked(ctx)
		return err
	})
	group.Go(func() (err error) {
		if tree, err = r.treeOf(ctx, ref); err == nil {
			differing, err = r.differingFrom(ctx, tree)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	changed := slices.Concat(differing, untracked)
	for i, name := range changed {
		changed[i] = filepath.Join(r.Root, name)
	}
	r.changed, r.contents = newPaths(changed), sync.OnceValues(func() (contents, error) { return r.contentsOf(ctx, tree) })
	if len(changed) > 0 {
		r.background.Go(func() { _, _ = r.contents() }) // Copy gets the error.
	}
	return r, nil
}

// Wait returns once no git is running for the revision.
func (r *Revision) Wait() { r.background.Wait() }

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

func (r *Revision) contentsOf(ctx context.Context, tree string) (c contents, err error) {
	if c.gitDir, err = git(ctx, r.Root, "", "rev-parse", "--absolute-git-dir"); err != nil {
		return c, err
	}
	const linkMode = "120000"
	listing, err := git(ctx, r.Root, "", "ls-tree", "-r", "-z", tree)
	for _, record := range records(listing) {
		about, name, _ := strings.Cut(record, "\t")
		if mode, object, isBlob := strings.Cut(about, " blob "); isBlob {
			c.entries = append(c.entries, entry{name, object, mode == linkMode})
		}
	}
	return c, err
}

// differingFrom names the tracked files that are not as a tree has them.
func (r *Revision) differingFrom(ctx context.Context, tree string) ([]string, error) {
	// Unlike --name-only, this looks at the content of a file that was only touched.
	listing, err := git(ctx, r.Root, "", "diff-index", "--numstat", "-z", "--no-renames", tree, "--")
	names := records(listing)
	for i, record := range names {
		const countsAndName = 3
		names[i] = strings.SplitN(record, "\t", countsAndName)[countsAndName-1]
	}
	return names, err
}

func (r *Revision) untracked(ctx context.Context) ([]string, error) {
	listing, err := git(ctx, r.Root, "", "ls-files", "-z", "--others", "--exclude-standard")
	return records(listing), err
}

// Changed returns the real path of each file that differs from the commit's, is new or is gone. What git ignores never counts.
func (r *Revision) Changed() []string { return slices.Clone(r.changed) }

// Touches reports whether any of the real paths has changed. A folder stands for all in it.
func (r *Revision) Touches(paths ...string) bool { return slices.ContainsFunc(paths, r.changed.meet) }
