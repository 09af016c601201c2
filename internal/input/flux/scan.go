package flux

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/gitignore"
)

// scan lists what Flux builds in a folder without a kustomization: each YAML file, and each kustomization, below it.
// Flux fails on YAML that holds no objects, so a repository that works keeps it out somehow, and it is left out here.
func (r *reconciler) scan(from artifact, dir string) ([]string, error) {
	ignored := r.ignored(from)
	var resources []string
	err := deployed.Walk(dir, func(rel string, entry fs.DirEntry) error {
		file := filepath.Join(dir, rel)
		if entry.IsDir() {
			if ignored(file, true) {
				return fs.SkipDir
			}
			switch build.Detect(file) {
			case build.KindPlain:
				return nil
			case build.KindKustomization:
				resources = append(resources, "./"+rel)
			case build.KindChart:
			}
			return fs.SkipDir
		}
		if !slices.Contains([]string{".yaml", ".yml"}, path.Ext(rel)) || source.IsOwnFile(file) || ignored(file, false) {
			return nil
		}
		if _, err := r.Path(dir, rel); err != nil {
			return err
		}
		read, err := r.Files(dir, []string{file})
		if err == nil && len(read.Files) > 0 {
			resources = append(resources, "./"+rel)
		}
		return err
	})
	return resources, err
}

// defaultIgnores are the folders among the patterns of github.com/fluxcd/pkg/sourceignore. Its files hold no objects.
const defaultIgnores = ".github/\n.circleci/\n"

// ignored returns a test for what .sourceignore, in the source's root, and the source's own patterns leave out.
func (r *reconciler) ignored(from artifact) func(path string, isDir bool) bool {
	var patterns []byte
	if path, err := r.Path(from.dir, ".sourceignore"); err == nil {
		patterns, _ = os.ReadFile(path) // Without them more is judged.
	}
	parsed := gitignore.Parse(strings.Split(defaultIgnores+string(patterns)+"\n"+from.ignore, "\n")...)
	return func(path string, isDir bool) bool {
		rel, err := filepath.Rel(source.RealPath(from.dir), filepath.Join(source.RealPath(filepath.Dir(path)), filepath.Base(path)))
		return err == nil && parsed.Ignores(filepath.ToSlash(rel), isDir)
	}
}
