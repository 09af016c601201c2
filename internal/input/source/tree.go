package source

import (
	"os"
	"path/filepath"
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
		case used && build.Within(absolute(root), absolute(u.by.dir)), isOwnFile(path):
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
func folders(root string) ([]string, error) {
	found := []string{root}
	if build.Exists(filepath.Join(root, build.ChartFile)) {
		return found, nil
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules" {
			below, err := folders(filepath.Join(root, name))
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}
