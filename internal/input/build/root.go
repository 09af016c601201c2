package build

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Root is a folder that a build may not leave. The zero Root confines nothing.
type Root struct {
	dir string // absolute, with no symbolic links
}

// NewRoot returns the Root at dir.
func NewRoot(dir string) (Root, error) {
	resolved, err := realPath(dir)
	return Root{dir: resolved}, err
}

// Dir returns the root's real path, or "" for the zero Root.
func (r Root) Dir() string { return r.dir }

// OutsideError reports a path that leads out of a Root.
type OutsideError struct {
	Path string
}

func (e *OutsideError) Error() string {
	return fmt.Sprintf("%q leads outside the repository", e.Path)
}

// Resolve returns the real path of an existing file, or an *OutsideError.
func (r Root) Resolve(path string) (string, error) {
	resolved, err := realPath(path)
	if err != nil {
		return "", err
	}
	if r.dir != "" && !Within(r.dir, resolved) {
		return "", &OutsideError{Path: path}
	}
	return resolved, nil
}

// checkTree makes sure that a program which follows every link below dir stays inside the root.
func (r Root) checkTree(dir string, seen map[string]bool) error {
	resolved, err := r.Resolve(dir)
	if err != nil || r.dir == "" || seen[resolved] {
		return err
	}
	seen[resolved] = true
	return filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&os.ModeSymlink == 0 {
			return err
		}
		return r.checkTree(path, seen)
	})
}

func realPath(path string) (string, error) {
	// Links are resolved before the path is cleaned, since "link/.." is not ".".
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if cwd, err = filepath.EvalSymlinks(cwd); err != nil {
		return "", err
	}
	return filepath.Join(cwd, resolved), nil
}

// Within reports whether path is dir or lies below it, going by their names.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
