package gitops

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/flux"
)

// files has the objects of a repository as its files spell them. It serves what is applied by
// hand, and a check of one folder whose sources lie in another. It is read when it is first asked.
type files struct {
	builder *deployed.Builder
	index   func() index
}

func newFiles(b *deployed.Builder) *files {
	f := &files{builder: b}
	f.index = sync.OnceValue(f.read)
	return f
}

func (f *files) read() index {
	x := newIndex()
	if f.builder.Dir == "" {
		return x
	}
	// What cannot be read is an object that is not found.
	_ = deployed.Walk(f.builder.Dir, func(rel string, entry fs.DirEntry) error {
		path := filepath.Join(f.builder.Dir, rel)
		if entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || build.Detect(path) == build.KindChart) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && build.IsManifestName(path) {
			path, _ = f.builder.Path(f.builder.Dir, rel)
			if a, err := f.builder.Files(filepath.Dir(path), []string{path}); err == nil {
				x.add(a)
			}
		}
		return nil
	})
	return x
}

// find returns the objects of a name that lie nearest to the folder that asks.
func (f *files) find(ref deployed.Ref, from string) []deployed.Object {
	found := f.index().find(ref)
	if ref.Kind == "ConfigMap" || ref.Kind == "Secret" {
		found = slices.DeleteFunc(found, func(o deployed.Object) bool { return f.isAnotherClusters(o, from) })
	}
	return f.nearest(found, from)
}

func (f *files) ofKind(kind, from string) []deployed.Object {
	return f.nearest(f.index().byKind[kind], from)
}

func (f *files) nearest(objects []deployed.Object, from string) []deployed.Object {
	return best(objects, func(o deployed.Object) int { return sharedStart(f.folders(o.In.Dir), f.folders(from)) })
}

func (f *files) folders(dir string) []string {
	return strings.Split(f.builder.Real(dir), string(filepath.Separator))
}

// isAnotherClusters reports whether an object lies in a branch of the repository that has Flux
// Kustomizations of its own, and not the folder that asks. Its values then say nothing of this cluster.
func (f *files) isAnotherClusters(o deployed.Object, from string) bool {
	own := f.folders(o.In.Dir)
	shared := sharedStart(own, f.folders(from))
	return shared < len(f.folders(from)) && slices.ContainsFunc(f.index().byKind[flux.Kustomization], func(k deployed.Object) bool {
		return sharedStart(own, f.folders(k.In.Dir)) > shared
	})
}
