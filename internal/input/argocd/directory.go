package argocd

import (
	"io/fs"
	"path"
	"slices"

	"github.com/gobwas/glob"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
)

const jsonnet = ".jsonnet"

// directory reads a folder of plain files.
func (s *source) directory(dir string) (*deployed.App, error) {
	include, exclude := s.option("directory", "include").Text(), s.option("directory", "exclude").Text()
	var files []string
	var gaps []*build.UnavailableError
	err := deployed.Walk(dir, func(rel string, entry fs.DirEntry) error {
		if entry.IsDir() && !s.option("directory", "recurse").Is() {
			return fs.SkipDir
		}
		isWanted := (include == "" || matches(include, rel)) && !matches(exclude, rel)
		if entry.IsDir() || !isWanted || !slices.Contains([]string{".yaml", ".yml", ".json", jsonnet}, path.Ext(rel)) {
			return nil
		}
		file, err := s.Builder.Path(dir, rel)
		switch {
		case err != nil:
			return err
		case path.Ext(rel) == jsonnet:
			gaps = []*build.UnavailableError{unsupported("%s has Jsonnet, which podmend does not run", dir)}
		case !build.ArgoCDSkips(file):
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	a, err := s.Files(dir, files)
	if err == nil {
		a.Gaps = gaps
	}
	return a, err
}

// matches lets * cross slashes, and takes a faulty pattern for one that matches nothing, as Argo CD does.
func matches(pattern, name string) bool {
	compiled, err := glob.Compile(pattern)
	return err == nil && compiled.Match(name)
}
