package revision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/podmend/podmend/internal/input/build"
)

// Copy is a revision in a temporary folder, as far as builds need it. It starts with few files, since most changes reach few apps.
//
// Only changed files come from git. The others are copied from the work tree, where git's filters have run.
type Copy struct {
	// Dir is the folder's real path.
	Dir string

	of *Revision
	to *os.Root
	// leftOut is what Complete adds, by its path in the work tree.
	leftOut paths
}

// Copy writes the files that have changed, links, and those in reads, which are real paths of the work tree. Of these it also takes
// what git does not know, such as a chart's fetched dependencies or a submodule. The caller must Close the Copy.
func (r *Revision) Copy(ctx context.Context, reads []string) (*Copy, error) {
	dir, err := os.MkdirTemp("", "podmend-since-")
	if err != nil {
		return nil, err
	}
	c := &Copy{of: r}
	if c.Dir, err = filepath.EvalSymlinks(dir); err == nil {
		c.to, err = os.OpenRoot(c.Dir)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	if err := c.start(ctx, newPaths(reads)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Copy) start(ctx context.Context, reads paths) error {
	all, err := c.of.contents()
	if err != nil {
		return err
	}
	var changed []entry
	var leftOut, links []string
	for _, e := range c.of.neededByBuilds(all.entries, reads) {
		if path := filepath.Join(c.of.Root, e.name); c.of.changed.cover(path) {
			changed = append(changed, e)
		} else if !reads.cover(path) {
			// A link may be the way to what is read, and is of no use without what it leads to. So it counts as both.
			if leftOut = append(leftOut, path); e.isLink {
				links = append(links, path)
			}
		}
	}
	c.leftOut = newPaths(leftOut)
	if err := c.writeBlobs(ctx, changed); err != nil {
		return err
	}
	if err := c.addUnchanged(slices.Concat(links, reads)); err != nil {
		return err
	}
	// This makes the folder a repository of its own, with the same remotes.
	return c.to.WriteFile(".git", []byte("gitdir: "+all.gitDir), 0o600)
}

// Lacks reports whether Complete would add to a real path of the copy. A folder stands for all in it.
func (c *Copy) Lacks(path string) bool {
	name, err := filepath.Rel(c.Dir, path)
	return err == nil && filepath.IsLocal(name) && c.leftOut.meet(filepath.Join(c.of.Root, name))
}

// Complete adds all else that a build may need.
func (c *Copy) Complete() error {
	leftOut := c.leftOut
	c.leftOut = nil
	return c.addUnchanged(leftOut)
}

// Close removes the folder.
func (c *Copy) Close() error {
	return errors.Join(c.to.Close(), os.RemoveAll(c.Dir))
}

// neededByBuilds leaves out the rest of a monorepo. A build reads the files below its kustomization or chart,
// and others only through a link or as Flux allows. Those are taken to be the ones that it reads today.
func (r *Revision) neededByBuilds(entries []entry, reads paths) []entry {
	isBuilt := map[string]bool{}
	for _, e := range entries {
		if name := path.Base(e.name); name == build.ChartFile || slices.Contains(konfig.RecognizedKustomizationFileNames(), name) {
			isBuilt[path.Dir(e.name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		dir := path.Dir(e.name)
		for dir != "." && !isBuilt[dir] {
			dir = path.Dir(dir)
		}
		isSetting := strings.HasPrefix(path.Base(e.name), ".") // such as .sourceignore
		return !isBuilt[dir] && !build.IsManifestName(e.name) && !isSetting && !e.isLink && !reads.cover(filepath.Join(r.Root, e.name))
	})
}

func (c *Copy) writeBlobs(ctx context.Context, entries []entry) error {
	var objects strings.Builder
	for _, e := range entries {
		objects.WriteString(e.object + "\n")
	}
	rest, err := git(ctx, c.of.Root, objects.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, e := range entries {
		header, body, _ := strings.Cut(rest, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			return fmt.Errorf("git lacks the earlier content of %s", e.name)
		}
		if err := c.write(e.name, []byte(body[:size]), e.isLink); err != nil {
			return err
		}
		rest = body[size+len("\n"):]
	}
	return nil
}

// addUnchanged copies files of the work tree, and the files of folders, unless they are there already or have changed.
func (c *Copy) addUnchanged(from []string) error {
	add := func(path string, d fs.DirEntry, err error) error {
		name, _ := filepath.Rel(c.of.Root, path) // Both are absolute.
		switch {
		case err == nil && d.IsDir() && d.Name() == ".git":
			return filepath.SkipDir
		case err != nil || d.IsDir() || c.of.changed.cover(path) || build.Exists(filepath.Join(c.Dir, name)):
			return err
		case d.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(path)
			return cmp.Or(err, c.write(name, []byte(target), true))
		default:
			data, err := os.ReadFile(path)
			return cmp.Or(err, c.write(name, data, false))
		}
	}
	for _, path := range from {
		// A kustomization may name what is missing, and a sparse checkout leaves files out.
		if !build.Within(c.of.Root, path) || !build.Exists(path) {
			continue
		}
		if err := filepath.WalkDir(path, add); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) write(name string, data []byte, isLink bool) error {
	if err := c.to.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if isLink {
		return c.to.Symlink(string(data), name)
	}
	return c.to.WriteFile(name, data, 0o600)
}
