package source

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
)

// The files that podmend looks for in and above a path.
const (
	ConfigFile  = "podmend.yaml"
	LockFile    = "podmend.lock.yaml"
	ClusterFile = "podmend.cluster.yaml"
)

func isOwnFile(path string) bool {
	name := filepath.Base(path)
	return name == ConfigFile || name == LockFile || name == ClusterFile
}

// RepositoryRoot returns the nearest folder at or above dir that holds .git.
// Outside a repository it returns the working directory, if that holds dir, or else dir.
func RepositoryRoot(dir string) string {
	if root := repositoryAround(dir); root != "" {
		return root
	}
	if cwd := absolute("."); build.Within(cwd, absolute(dir)) {
		return cwd
	}
	return absolute(dir)
}

// repositoryAround returns the nearest folder at or above dir that holds .git, or "".
func repositoryAround(dir string) string {
	if git, ok := FindUp(".git", dir, ""); ok {
		return absolute(filepath.Dir(git))
	}
	return ""
}

// FindUp returns the nearest file of a name in or above dir, up to root.
func FindUp(name, dir, root string) (string, bool) {
	folders := ancestors(dir, root)
	i := slices.IndexFunc(folders, func(folder string) bool { return build.Exists(filepath.Join(folder, name)) })
	if i < 0 {
		return "", false
	}
	return filepath.Join(folders[i], name), true
}

// ancestors lists dir and the folders above it, up to root, spelt from dir so that messages stay short.
func ancestors(dir, root string) []string {
	folders := []string{dir}
	for at := absolute(dir); at != filepath.Dir(at) && !sameFile(at, root); at = filepath.Dir(at) {
		dir = filepath.Join(dir, "..")
		folders = append(folders, dir)
	}
	return folders
}

// absolute makes paths comparable. Without a working directory, relative paths fail where they are opened.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
