// Package revision compares a work tree with an earlier revision of it, through the git on PATH.
// It writes nothing in the repository, not even git's index.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Revision is a commit of the repository around some folder.
type Revision struct {
	// Root is the real path of the work tree.
	Root string
	// Changed has the real path of each file that differs from the commit's, is new or is gone. What git ignores never counts.
	Changed []string

	tree string
}

// Open finds what ref names in the repository around dir.
func Open(ctx context.Context, dir, ref string) (*Revision, error) {
	top, err := git(ctx, dir, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r := &Revision{Root: filepath.FromSlash(strings.TrimSuffix(top, "\n"))}
	if r.tree, err = r.treeOf(ctx, ref); err != nil {
		return nil, err
	}
	// Unlike --name-only, this looks at the content of a file that was only touched.
	differing, err := git(ctx, r.Root, "", "diff-index", "--numstat", "-z", "--no-renames", r.tree, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, r.Root, "", "ls-files", "-z", "--others", "--exclude-standard")
	names := records(untracked)
	for _, record := range records(differing) {
		const countsAndName = 3
		names = append(names, strings.SplitN(record, "\t", countsAndName)[countsAndName-1])
	}
	for _, name := range names {
		r.Changed = append(r.Changed, filepath.Join(r.Root, name))
	}
	slices.Sort(r.Changed)
	return r, err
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

// Touches reports whether any of the real paths has changed. A folder stands for all in it.
func (r *Revision) Touches(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		i, _ := slices.BinarySearch(r.Changed, path+string(filepath.Separator))
		holdsChange := i < len(r.Changed) && strings.HasPrefix(r.Changed[i], path+string(filepath.Separator))
		return holdsChange || r.isChanged(path)
	})
}

// isChanged looks at the folders above a path too, since git names a submodule and not its files.
func (r *Revision) isChanged(path string) bool {
	for ; len(path) > len(r.Root); path = filepath.Dir(path) {
		if _, found := slices.BinarySearch(r.Changed, path); found {
			return true
		}
	}
	return false
}

func git(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("comparing with a revision needs git, which is not on PATH")
	case err != nil:
		return "", fmt.Errorf("git %s failed in %s: %w\n%s", args[0], dir, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}

// records splits what git prints with -z.
func records(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}
