package app

import (
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/gitignore"
)

// exclusion is a list of patterns, and the absolute path of the folder that they start from.
type exclusion struct {
	dir      string
	patterns gitignore.Patterns
}

// excludes reports whether the walk of a tree leaves out a path. As in git, the last pattern that matches decides.
func (l *loader) excludes(path string, isDir bool) bool {
	path = l.disk.Absolute(path)
	var excluded bool
	for _, e := range l.exclusions.Get(filepath.Dir(path), func() []exclusion { return l.exclusionsIn(filepath.Dir(path)) }) {
		if rel, err := filepath.Rel(e.dir, path); err == nil && filepath.IsLocal(rel) && rel != "." {
			if ignored, matched := e.patterns.Decide(filepath.ToSlash(rel), isDir); matched {
				excluded = ignored
			}
		}
	}
	return excluded
}

// exclusionsIn returns those of each config in and above a folder, the outermost first, and last those of the options.
func (l *loader) exclusionsIn(dir string) []exclusion {
	var all []exclusion
	given := l.Exclude
	if l.ConfigFile != "" {
		given = slices.Concat(l.patternsOf(l.ConfigFile), given)
	} else {
		for _, path := range slices.Backward(l.disk.FindUp(source.ConfigFile, dir, l.disk.Absolute(l.repositoryOf(dir)))) {
			all = append(all, exclusion{filepath.Dir(path), gitignore.Parse(l.patternsOf(path)...)})
		}
	}
	// People write these from where they are, or from the tree that they name.
	for _, from := range append([]string{l.workDir}, l.paths...) {
		if from = l.disk.Absolute(from); len(given) > 0 && build.Within(from, dir) {
			all = append(all, exclusion{from, gitignore.Parse(given...)})
		}
	}
	return all
}

// patternsOf returns none for a faulty config. Each app that it holds for tells of the fault.
func (l *loader) patternsOf(configFile string) []string {
	layers, _ := l.configFile(source.Relative(l.disk.Absolute(configFile)))
	return config.Merge(layers...).Exclude
}

// isLeftOut reports whether the walk would not have come to a folder that something deploys.
func (l *loader) isLeftOut(dir string) bool {
	if dir == "" {
		return false
	}
	root := l.disk.Absolute(l.repositoryOf(dir))
	for dir = l.disk.Absolute(dir); dir != root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(l.paths, func(named string) bool { return l.disk.Absolute(named) == dir }) {
			return false
		}
		if l.excludes(dir, true) {
			return true
		}
	}
	return false
}
