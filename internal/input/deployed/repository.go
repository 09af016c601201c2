package deployed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/memo"
)

// Repository is the tree that deployments are followed in. No path leads out of it.
type Repository struct {
	// Dir is its root, spelt as the user would. It is "" where the input came through a pipe.
	Dir     string
	root    build.Root
	remotes func() []string
}

// OpenRepository returns the repository at dir.
func OpenRepository(ctx context.Context, dir string) (*Repository, error) {
	root, err := build.NewRoot(dir)
	return &Repository{dir, root, sync.OnceValue(func() []string { return remotesOf(ctx, dir) })}, err
}

// remotesOf lists each remote as it is written, and as git's insteadOf rewrites it. Without git or a checkout there are none.
func remotesOf(ctx context.Context, dir string) []string {
	var remotes []string
	for _, argv := range [][]string{{"git", "config", "--local", "--get-regexp", `^remote\..*\.url$`}, {"git", "remote", "--verbose"}} {
		out, _ := build.Command(ctx, dir, argv, build.Options{})
		for line := range strings.Lines(string(out)) {
			if fields := strings.Fields(line); len(fields) > 1 {
				remotes = append(remotes, fields[1])
			}
		}
	}
	return remotes
}

// HasRemote reports whether a URL is one of the repository's git remotes, in any spelling.
func (r *Repository) HasRemote(url string) bool {
	return r.Dir != "" && slices.ContainsFunc(r.remotes(), func(remote string) bool { return SameRepository(remote, url) })
}

// gitURL has the host and the path of a URL, or of scp's user@host:path.
var gitURL = memo.Regexp(`^(?:[a-z+]+://)?(?:[^/]*@)?(?:(?:www|ssh|altssh)\.)?([^/:]*)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)

// onlyInOneProtocol matches what Azure DevOps and Bitbucket Data Center put into a path for ssh or for https alone.
var onlyInOneProtocol = memo.Regexp(`^(v3|scm)/|_git/`)

// SameRepository reports whether two URLs name one git repository, whatever their protocol, user, port and letter case.
func SameRepository(a, b string) bool {
	plain := func(url string) string {
		url = strings.ToLower(strings.TrimSpace(url))
		if parts := gitURL().FindStringSubmatch(url); parts != nil {
			return parts[1] + "/" + onlyInOneProtocol().ReplaceAllString(parts[2], "")
		}
		return url
	}
	return a != "" && plain(a) == plain(b)
}

// Elsewhere is the error for a source that is not this repository.
func (r *Repository) Elsewhere(url string) error {
	if r.Dir == "" {
		return errPiped
	}
	return &build.UnavailableError{
		Reason: fmt.Sprintf("its source %s is not among this repository's git remotes", build.WithoutLogin(url)),
		Cure:   "Check that repository by itself or, if it is this one, add the address with `git remote add`.",
	}
}

var errPiped = &build.UnavailableError{Reason: "it came through a pipe, without its repository", Cure: "Name the repository's folder instead."}

// Path returns the existing file or folder that a name leads to from a folder of the repository.
func (r *Repository) Path(from, name string) (string, error) {
	if r.Dir == "" {
		return "", errPiped
	}
	path, err := pathIn(r.root, from, name)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	// Below the working directory, a path need not go by way of the root.
	path, err = filepath.Abs(path)
	return source.Relative(path), err
}

// Folder is Path for what a deployment names, which may be meant on another branch.
func (r *Repository) Folder(from, name string) (string, error) {
	path, err := r.Path(from, name)
	if err != nil {
		return "", build.Unavailable(err, "Correct the path or, if it is on another branch, check that branch.")
	}
	return path, nil
}

// ErrNoPath marks a path that is missing or leads out. It is one error for both, so that it tells nothing of the files outside.
var ErrNoPath = errors.New("is missing, or outside the repository")

func pathIn(root build.Root, from, name string) (string, error) {
	path := filepath.Join(from, name)
	if _, err := root.Resolve(path); err != nil {
		return "", fmt.Errorf("the path %q %w", name, ErrNoPath)
	}
	return path, nil
}

// Walk visits what lies below a folder, in the order of the names, but not what linked folders or .git hold.
// rel has slashes. visit may return [fs.SkipDir].
func Walk(dir string, visit func(rel string, entry fs.DirEntry) error) error {
	// With the separator, a dir that is itself a link is followed.
	return filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		rel, relErr := filepath.Rel(dir, path)
		switch {
		case err != nil || relErr != nil || rel == ".":
			return errors.Join(err, relErr)
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		}
		return visit(filepath.ToSlash(rel), entry)
	})
}
