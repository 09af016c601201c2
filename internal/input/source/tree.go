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
func (d *discovery) addTree(root string) error {
	dirs, err := folders(root)
	if err != nil {
		return err
	}
	var kustomizations []kustomization
	for _, dir := range dirs {
		if k, ok := readKustomization(dir); ok {
			d.recordUses(k)
			kustomizations = append(kustomizations, k)
		}
	}
	included := includedPaths(kustomizations)
	for _, k := range kustomizations {
		if k.dir == root || !included[absolute(k.dir)] {
			d.addKustomization(k, k.dir == root)
		}
	}
	for _, dir := range dirs {
		if build.Detect(dir) == build.KindChart {
			d.addChart(dir, false)
		} else if err := d.addFolder(dir, root); err != nil {
			return err
		}
	}
	return nil
}

// includedPaths returns the folders and files that kustomizations include. Of a
// cycle it leaves one out, so that a build tells of it.
func includedPaths(kustomizations []kustomization) map[string]bool {
	included := map[string]bool{}
	for _, k := range kustomizations {
		if included[absolute(k.dir)] {
			continue
		}
		for _, inner := range k.tree() {
			included[absolute(inner.dir)] = true
			for _, path := range inner.paths("resources") {
				included[absolute(path)] = true
			}
		}
		delete(included, absolute(k.dir))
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
		switch u, used := d.uses[absolute(path)]; {
		case used && build.Within(absolute(root), absolute(u.by.dir)), IsOwnFile(path):
		case !used && d.usedFolders[absolute(dir)]:
			// It may well be a patch that is commented out.
			d.skip(path, "no kustomization lists it")
		default:
			d.addFile(path, false)
		}
	}
	return nil
}

// folders lists root and the folders below it, but for hidden ones, linked ones and the insides of charts.
// It goes on past a folder that it cannot read, and returns the first error too.
func folders(root string) ([]string, error) {
	found := []string{root}
	if build.Exists(filepath.Join(root, build.ChartFile)) {
		return found, nil
	}
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules" {
			below, belowErr := folders(filepath.Join(root, name))
			found, err = append(found, below...), cmp.Or(err, belowErr)
		}
	}
	return found, err
}

// Overlays returns the folders of the kustomizations in the repository that build on any of the
// files and that wanted accepts. Each comes after those that it includes.
func Overlays(files []string, wanted func(dir string) bool) []string {
	roots, isAmong := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		roots[RepositoryRoot(filepath.Dir(file))], isAmong[absolute(file)] = true, true
	}
	buildsOnFiles := func(k kustomization) bool {
		return slices.ContainsFunc(append(k.paths("resources"), k.file), func(path string) bool { return isAmong[absolute(path)] })
	}
	size := map[string]int{}
	for root := range roots {
		dirs, _ := folders(Relative(root)) // What cannot be listed cannot be repaired either.
		for _, dir := range dirs {
			if !wanted(dir) {
				continue
			}
			if k, ok := readKustomization(dir); ok && !isAmong[absolute(k.file)] && slices.ContainsFunc(k.tree(), buildsOnFiles) {
				size[dir] = len(k.tree())
			}
		}
	}
	return slices.SortedFunc(maps.Keys(size), func(a, b string) int { return cmp.Or(size[a]-size[b], strings.Compare(a, b)) })
}
