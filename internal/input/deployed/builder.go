package deployed

import (
	"os"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Builder renders what the objects of one repository deploy. It is safe for concurrent use.
type Builder struct {
	*Repository
	// Options returns what the user's settings say of builds in a folder.
	Options func(dir string) (build.Options, error)
	// Overlay holds files, by real path, that are seen in place of those on disk.
	Overlay map[string][]byte
	// Wanted, if set, is asked before a remote chart is fetched. reads has the real paths of all that could change the release.
	Wanted func(release Object, reads []string) bool
}

func (b *Builder) options(dir string) (build.Options, error) {
	o, err := b.Options(dir)
	o.Root, o.Overlay = b.root, b.Overlay
	return o, err
}

// ReadFile reads and parses a file that Path has returned.
func (b *Builder) ReadFile(path string) (source.File, error) {
	if text, ok := b.Overlay[b.Real(path)]; ok {
		return source.Parse(path, string(text))
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return source.File{}, &manifest.Error{File: path, Message: "it is no regular file"}
	}
	return source.ReadFile(path)
}

// Files returns the app that is made of files as they are. Those that hold no object are left out.
func (b *Builder) Files(dir string, paths []string) (*App, error) {
	loaded := &source.App{Target: source.Target{Dir: dir}}
	for _, path := range paths {
		file, err := b.ReadFile(path)
		switch {
		case err == nil && slices.ContainsFunc(file.Resources(), source.IsObject):
			loaded.Files, loaded.Reads = append(loaded.Files, file), append(loaded.Reads, b.Real(path))
		case err != nil && !source.IsForeign(file):
			return nil, err
		}
	}
	return &App{App: loaded}, nil
}

// Real spells a path of the repository as an app's Reads do. It returns "" for any other.
func (b *Builder) Real(path string) string {
	resolved, _ := b.root.Resolve(path)
	return resolved
}
