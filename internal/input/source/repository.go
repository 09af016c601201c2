package source

import (
	"os"
	"path/filepath"

	"github.com/podmend/podmend/internal/input/build"
)

// The files that podmend looks for in and above a path.
const (
	ConfigFile  = "podmend.yaml"
	LockFile    = "podmend.lock.yaml"
	ClusterFile = "podmend.cluster.yaml"
)

// IsOwnFile reports whether a file is one of podmend's own, by its name.
func IsOwnFile(path string) bool {
	name := filepath.Base(path)
	return name == ConfigFile || name == LockFile || name == ClusterFile
}

// RepositoryRoot returns the nearest folder at or above dir that holds .git.
// Outside a repository it returns the working directory, if that holds dir, or else dir.
func RepositoryRoot(dir string) string {
	if root := repositoryAround(dir); root != "" {
		return root
	}
	if cwd := Absolute("."); build.Within(cwd, Absolute(dir)) {
		return cwd
	}
	return Absolute(dir)
}

// repositoryAround returns the nearest folder at or above dir that holds .git, or "".
func repositoryAround(dir string) string {
	if gits := FindUp(".git", dir, ""); len(gits) > 0 {
		return Absolute(filepath.Dir(gits[0]))
	}
	return ""
}

// FindUp returns the files of a name in and above dir, up to root, the nearest first.
func FindUp(name, dir, root string) []string {
	var paths []string
	for _, folder := range ancestors(dir, root) {
		if path := filepath.Join(folder, name); build.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ancestors lists dir and the folders above it, up to root, spelt from dir so that messages stay short.
func ancestors(dir, root string) []string {
	folders := []string{dir}
	for at := Absolute(dir); at != filepath.Dir(at) && !sameFile(at, root); at = filepath.Dir(at) {
		dir = filepath.Join(dir, "..")
		folders = append(folders, dir)
	}
	return folders
}

// Absolute makes paths comparable. Without a working directory, relative paths fail where they are opened.
func Absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// RealPath returns a path as an App's Reads have it: absolute and, if it is there, without links.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(Absolute(path)); err == nil {
		return resolved
	}
	return Absolute(path)
}

func realPaths(paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = RealPath(path)
	}
	return resolved
}

// Relative spells an absolute path from the working directory, so that messages stay short.
func Relative(path string) string {
	if rel, err := filepath.Rel(Absolute("."), path); err == nil {
		return rel
	}
	return path
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
