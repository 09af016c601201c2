package app

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// fileLayers reads the nearest config file. One that is there for kustomize to run lies on top of the next one above it.
func (l *loader) fileLayers(dir string) ([]config.Layer, error) {
	if l.ConfigFile != "" {
		return l.configFile(l.ConfigFile)
	}
	var layers []config.Layer
	for _, path := range l.findAll(source.ConfigFile, dir) {
		if _, err := l.root.Resolve(path); err != nil {
			return nil, err
		}
		read, err := l.configFile(path)
		if layers = slices.Concat(read, layers); err != nil || !slices.ContainsFunc(read, func(layer config.Layer) bool { return layer.IsFunction }) {
			return layers, err
		}
	}
	return layers, nil
}

func (l *loader) fileLocks(dir string) ([]image.Lock, error) {
	paths := l.LockFiles
	if len(paths) == 0 {
		path, err := l.find(source.LockFile, dir)
		if path == "" {
			return nil, err
		}
		paths = []string{path}
	}
	var locks []image.Lock
	for _, path := range paths {
		read, err := l.lockFile(path)
		if err != nil {
			return nil, err
		}
		locks = append(locks, read...)
	}
	return locks, nil
}

// find returns the nearest file of a name in or above dir, within the repository, or "".
func (l *loader) find(name, dir string) (string, error) {
	paths := l.findAll(name, dir)
	if len(paths) == 0 {
		return "", nil
	}
	if _, err := l.root.Resolve(paths[0]); err != nil {
		return "", err
	}
	return paths[0], nil
}

func (l *loader) findAll(name, dir string) []string {
	if dir == "" {
		return nil
	}
	return l.disk.FindUp(name, dir, cmp.Or(l.root.Dir(), l.disk.RepositoryRoot(dir)))
}

// snapshot returns the one that the options name, or else the one in the streams, or else the nearest file's. It may be nil.
func (l *loader) snapshot(dir string, streams []*manifest.Stream) (*cluster.Snapshot, error) {
	if l.ClusterFile != "" {
		return l.snapshotFile(l.ClusterFile)
	}
	var resources []*manifest.Resource
	for _, stream := range streams {
		resources = append(resources, stream.Resources()...)
	}
	if inline, err := cluster.SnapshotAmong(resources); inline != nil || err != nil {
		return inline, err
	}
	path, err := l.find(source.ClusterFile, dir)
	if path == "" {
		return nil, err
	}
	return l.snapshotFile(path)
}

func (l *loader) configFile(path string) ([]config.Layer, error) {
	return readOnce(&l.configs, path, func(documents []*manifest.Resource) ([]config.Layer, error) {
		return manifest.ReadEach(documents, config.FromResource)
	})
}

func (l *loader) lockFile(path string) ([]image.Lock, error) {
	return readOnce(&l.locks, path, func(documents []*manifest.Resource) ([]image.Lock, error) {
		return manifest.ReadEach(documents, image.ReadLock)
	})
}

func (l *loader) snapshotFile(path string) (*cluster.Snapshot, error) {
	return readOnce(&l.snapshots, path, func(documents []*manifest.Resource) (*cluster.Snapshot, error) {
		return cluster.ReadSnapshot(path, documents)
	})
}

// fileContent is what came of reading a file.
type fileContent[T any] struct {
	value T
	err   error
}

func readOnce[T any](files *memo.Map[string, fileContent[T]], path string, decode func([]*manifest.Resource) (T, error)) (T, error) {
	content := files.Get(path, func() (content fileContent[T]) {
		var file source.File
		if file, content.err = source.ReadFile(path); content.err == nil {
			content.value, content.err = decode(file.Resources())
		}
		return content
	})
	return content.value, content.err
}

// repositoryOf returns the root of the repository around dir, spelt like dir. Outside a git checkout
// it is the outermost folder that the user is in or has named. It is "" for a stream.
func (l *loader) repositoryOf(dir string) string {
	if dir == "" {
		return ""
	}
	root := l.disk.RepositoryRoot(dir)
	for _, path := range l.paths {
		if named := l.disk.Absolute(path); build.Within(named, root) && !l.disk.Exists(filepath.Join(root, ".git")) {
			root = named
		}
	}
	if filepath.IsAbs(dir) {
		return root
	}
	return source.Relative(root)
}
