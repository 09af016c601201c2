package argocd

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/gobwas/glob"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
)

const jsonnet = ".jsonnet"

// directory reads a folder of plain files.
func (s *appSource) directory(dir string) (*deployed.App, error) {
	include, exclude := s.option("directory", "include").Text(), s.option("directory", "exclude").Text()
	var files []string
	var gaps []*build.UnavailableError
	err := deployed.Walk(dir, func(rel string, entry fs.DirEntry) error {
		if entry.IsDir() && !s.option("directory", "recurse").Is() {
			return fs.SkipDir
		}
		if entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json", jsonnet}, path.Ext(rel)) {
			return nil
		}
		included, includeErr := matches(cmp.Or(include, "*"), rel)
		excluded, excludeErr := matches(exclude, rel)
		if err := cmp.Or(includeErr, excludeErr); err != nil || !included || excluded {
			return err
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
func matches(pattern, name string) (matched bool, err error) {
	defer func() {
		// The library, which is Argo CD's too, panics on some patterns with an empty or open brace.
		if recover() != nil {
			err = fmt.Errorf("its pattern %q is malformed", pattern)
		}
	}()
	compiled, fault := glob.Compile(pattern)
	return fault == nil && compiled.Match(name), nil
}
