package source

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
)

// addTree adds the apps in and below root.
func (d *discovery) addTree(root string) {
	dirs := folders(root, d.excludes)
	var kustomizations []kustomization
	for _, dir := range dirs {
		if k, ok := readKustomization(dir); ok {
			d.recordUses(k)
			kustomizations = append(kustomizations, k)
		}
	}
	included := includedPaths(kustomizations)
	for _, k := range kustomizations {
		if k.dir == root || !included[Absolute(k.dir)] {
			d.addKustomization(k, k.dir == root)
		}
	}
	for _, dir := range dirs {
		if build.Detect(dir) == build.KindChart {
			d.addChart(dir, false)
		} else if err := d.addFolder(dir, root); err != nil {
			d.skipped = append(d.skipped, Broken(dir, err))
		}
	}
}

// includedPaths returns the folders and files that kustomizations include. Of a
// cycle it leaves one out, so that a build tells of it.
func includedPaths(kustomizations []kustomization) map[string]bool {
	included := map[string]bool{}
	for _, k := range kustomizations {
		if included[Absolute(k.dir)] {
			continue
		}
		for _, inner := range k.tree() {
			included[Absolute(inner.dir)] = true
			for _, path := range inner.paths("resources") {
				included[Absolute(path)] = true
			}
		}
		delete(included, Absolute(k.dir))
	}
	return included
}

// addFolder adds the files of dir that the kustomizations in root do not build.
func (d *discovery) addFolder(dir, root string) error {
	paths, err := build.Folder(dir, build.Options{})
	if err != nil {
		return err
	}
	for _, path := range paths {
		switch u, used := d.uses[Absolute(path)]; {
		case used && build.Within(Absolute(root), Absolute(u.by.dir)), IsOwnFile(path), d.excludes(path, false):
		case !used && d.usedFolders[Absolute(dir)]:
			// It may well be a patch that is commented out.
			d.skip(path, "no kustomization lists it")
		default:
			d.addFile(path, false)
		}
	}
	return nil
}

// folders lists root and the folders below it, but for excluded ones, hidden ones, linked ones and the insides of charts.
func folders(root string, excludes Filter) []string {
	found := []string{root}
	if build.Exists(filepath.Join(root, build.ChartFile)) {
		return found
	}
	entries, _ := os.ReadDir(root) // Who lists the folder's files gets the error.
	for _, entry := range entries {
		dir, isForeign := filepath.Join(root, entry.Name()), strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if entry.IsDir() && !isForeign && !excludes(dir, true) {
			found = append(found, folders(dir, excludes)...)
		}
	}
	return found
}

// Overlays returns the folders of the kustomizations in the repository that build on any of the
// files and that wanted accepts. Each comes after those that it includes.
func Overlays(files []string, wanted func(dir string) bool) []string {
	roots, isAmong := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		roots[RepositoryRoot(filepath.Dir(file))], isAmong[Absolute(file)] = true, true
	}
	buildsOnFiles := func(k kustomization) bool {
		return slices.ContainsFunc(append(k.paths("resources"), k.file), func(path string) bool { return isAmong[Absolute(path)] })
	}
	size := map[string]int{}
	for root := range roots {
		for _, dir := range folders(Relative(root), func(string, bool) bool { return false }) {
			if !wanted(dir) {
				continue
			}
			if k, ok := readKustomization(dir); ok && !isAmong[Absolute(k.file)] && slices.ContainsFunc(k.tree(), buildsOnFiles) {
				size[dir] = len(k.tree())
			}
		}
	}
	return slices.SortedFunc(maps.Keys(size), func(a, b string) int { return cmp.Or(size[a]-size[b], strings.Compare(a, b)) })
}
