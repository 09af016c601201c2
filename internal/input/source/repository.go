package source

import (
	"iter"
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
func (d *Disk) RepositoryRoot(dir string) string {
	if root := d.repositoryAround(dir); root != "" {
		return root
	}
	if cwd := d.Absolute("."); build.Within(cwd, d.Absolute(dir)) {
		return cwd
	}
	return d.Absolute(dir)
}

// repositoryAround returns the nearest folder at or above dir that holds .git, or "".
func (d *Disk) repositoryAround(dir string) string {
	for folder := range d.ancestors(dir, "") {
		if d.Exists(filepath.Join(folder, ".git")) {
			return d.Absolute(folder)
		}
	}
	return ""
}

// FindUp returns the files of a name in and above dir, up to root, the nearest first.
func (d *Disk) FindUp(name, dir, root string) []string {
	var paths []string
	for folder := range d.ancestors(dir, root) {
		if path := filepath.Join(folder, name); d.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// ancestors yields dir and the folders above it, up to root if that is not "". They are spelt from dir, so that messages stay short.
func (d *Disk) ancestors(dir, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder, at := dir, d.Absolute(dir)
		for yield(folder) && at != filepath.Dir(at) && (root == "" || !d.sameFile(at, root)) {
			folder, at = filepath.Join(folder, ".."), filepath.Dir(at)
		}
	}
}
