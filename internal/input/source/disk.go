package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/lib/memo"
)

// Disk looks at each path once, since the apps of a tree ask about the same folders and bases again and again.
// So it does not see later changes. It is safe for concurrent use, and its zero value is ready.
type Disk struct {
	findWorkDir sync.Once
	workDir     string

	stats, lstats  memo.Map[string, fs.FileInfo] // nil for a path that leads nowhere
	realDirs       memo.Map[string, string]
	kustomizations memo.Map[string, kustomization]
}

// Absolute is [Absolute].
func (d *Disk) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	d.findWorkDir.Do(func() { d.workDir = Absolute(".") })
	return filepath.Join(d.workDir, path)
}

// RealPath is [RealPath].
func (d *Disk) RealPath(path string) string {
	path = d.Absolute(path)
	switch info := d.lstat(path); {
	case info == nil:
		return path
	case info.Mode()&fs.ModeSymlink != 0:
		return RealPath(path)
	}
	dir := filepath.Dir(path)
	return filepath.Join(d.realDirs.Get(dir, func() string { return d.realDir(dir) }), filepath.Base(path))
}

// realDir looks at each folder below the working directory once, where [RealPath] would look at all above it again.
func (d *Disk) realDir(dir string) string {
	if strings.HasPrefix(dir, d.Absolute(".")+string(filepath.Separator)) {
		return d.RealPath(dir)
	}
	return RealPath(dir)
}

func (d *Disk) realPaths(paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = d.RealPath(path)
	}
	return resolved
}

// Exists reports whether there is a file at path, be it a link that leads nowhere.
func (d *Disk) Exists(path string) bool { return d.lstat(path) != nil }

func (d *Disk) isFolder(path string) bool {
	info := d.stat(path)
	return info != nil && info.IsDir()
}

func (d *Disk) sameFile(a, b string) bool {
	x, y := d.stat(a), d.stat(b)
	return x != nil && y != nil && os.SameFile(x, y)
}

func (d *Disk) stat(path string) fs.FileInfo {
	if info := d.lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
		return info
	}
	return d.stats.Get(path, func() fs.FileInfo { info, _ := os.Stat(path); return info })
}

func (d *Disk) lstat(path string) fs.FileInfo {
	return d.lstats.Get(path, func() fs.FileInfo { info, _ := os.Lstat(path); return info })
}
