package revision

import (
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

// entry is a file of the revision.
type entry struct {
	name, object string
	isLink       bool
}

// Extract writes what builds may need of the revision into an empty folder. Only changed files come from git. The others are
// copied from the work tree, where git's filters have run. So are those among the real paths in reads that git does not
// know, such as a chart's fetched dependencies or a submodule.
func (r *Revision) Extract(ctx context.Context, dir string, reads []string) error {
	entries, err := r.entries(ctx)
	if err != nil {
		return err
	}
	to, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer to.Close()
	isRead := map[string]bool{}
	for _, path := range reads {
		name, _ := filepath.Rel(r.Root, path) // Both are absolute.
		isRead[filepath.ToSlash(name)] = true
	}
	var changed []entry
	for _, e := range neededByBuilds(entries, isRead) {
		if r.isChanged(filepath.Join(r.Root, e.name)) {
			changed = append(changed, e)
		} else if err := r.copy(to, e.name); err != nil {
			return err
		}
	}
	if err := r.writeBlobs(ctx, to, changed); err != nil {
		return err
	}
	for _, path := range reads {
		if err := r.copyUnchanged(to, path); err != nil {
			return err
		}
	}
	// This makes the folder a repository of its own, with the same remotes.
	gitDir, err := git(ctx, r.Root, "", "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	return to.WriteFile(".git", []byte("gitdir: "+gitDir), 0o600)
}

func (r *Revision) entries(ctx context.Context) ([]entry, error) {
	listing, err := git(ctx, r.Root, "", "ls-tree", "-r", "-z", r.tree)
	var entries []entry
	for _, record := range records(listing) {
		about, name, _ := strings.Cut(record, "\t")
		if mode, object, isBlob := strings.Cut(about, " blob "); isBlob {
			entries = append(entries, entry{name, object, mode == "120000"})
		}
	}
	return entries, err
}

// neededByBuilds leaves out the rest of a monorepo. A build reads the files below its kustomization or chart,
// and others only through a link or as Flux allows. Those are taken to be the ones that it reads today.
func neededByBuilds(entries []entry, isRead map[string]bool) []entry {
	isBuilt := map[string]bool{}
	for _, e := range entries {
		if name := path.Base(e.name); name == build.ChartFile || slices.Contains(konfig.RecognizedKustomizationFileNames(), name) {
			isBuilt[path.Dir(e.name)] = true
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		dir := path.Dir(e.name)
		for dir != "." && !isBuilt[dir] {
			dir = path.Dir(dir)
		}
		isSetting := strings.HasPrefix(path.Base(e.name), ".") // such as .sourceignore
		return !isBuilt[dir] && !isRead[e.name] && !build.IsManifestName(e.name) && !isSetting && !e.isLink
	})
}

func (r *Revision) writeBlobs(ctx context.Context, to *os.Root, entries []entry) error {
	var objects strings.Builder
	for _, e := range entries {
		objects.WriteString(e.object + "\n")
	}
	rest, err := git(ctx, r.Root, objects.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, e := range entries {
		header, body, _ := strings.Cut(rest, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			return fmt.Errorf("git lacks the earlier content of %s", e.name)
		}
		if err := write(to, e.name, []byte(body[:size]), e.isLink); err != nil {
			return err
		}
		rest = body[size+len("\n"):]
	}
	return nil
}

// copyUnchanged copies a file, or the files of a folder, unless they are there already or have changed.
func (r *Revision) copyUnchanged(to *os.Root, path string) error {
	if !build.Within(r.Root, path) || !build.Exists(path) {
		return nil
	}
	return filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error {
		name, _ := filepath.Rel(r.Root, path)
		switch _, statErr := to.Lstat(name); {
		case err == nil && d.IsDir() && d.Name() == ".git":
			return filepath.SkipDir
		case err != nil || d.IsDir() || statErr == nil || r.isChanged(path):
			return err
		default:
			return r.copy(to, name)
		}
	})
}

func (r *Revision) copy(to *os.Root, name string) error {
	from := filepath.Join(r.Root, name)
	if target, err := os.Readlink(from); err == nil {
		return write(to, name, []byte(target), true)
	}
	data, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // A sparse checkout leaves files out.
	} else if err != nil {
		return err
	}
	return write(to, name, data, false)
}

func write(to *os.Root, name string, data []byte, isLink bool) error {
	if err := to.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if isLink {
		return to.Symlink(string(data), name)
	}
	return to.WriteFile(name, data, 0o600)
}
