package source

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Overlays returns the folders of the kustomizations in the repository that build on any of the
// files and that wanted accepts. Each comes after those that it includes.
func Overlays(files []string, wanted func(dir string) bool) []string {
	d := new(Disk)
	roots, isAmong := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		roots[d.RepositoryRoot(filepath.Dir(file))], isAmong[d.Absolute(file)] = true, true
	}
	buildsOnFiles := func(k kustomization) bool {
		return slices.ContainsFunc(append(k.paths("resources"), k.file), func(path string) bool { return isAmong[d.Absolute(path)] })
	}
	size := map[string]int{}
	for root := range roots {
		for _, folder := range folders(Relative(root), func(string, bool) bool { return false }) {
			dir := folder.dir
			if !wanted(dir) {
				continue
			}
			if k, ok := d.kustomization(dir); ok && !isAmong[d.Absolute(k.file)] && slices.ContainsFunc(k.tree(), buildsOnFiles) {
				size[dir] = len(k.tree())
			}
		}
	}
	return slices.SortedFunc(maps.Keys(size), func(a, b string) int { return cmp.Or(size[a]-size[b], strings.Compare(a, b)) })
}
