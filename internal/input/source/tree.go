package source

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/parallel"
)

// addTree adds the apps in and below root.
func (d *discovery) addTree(root string) {
	all := folders(root, d.excludes)
	kustomizations := slices.DeleteFunc(
		parallel.Map(slices.DeleteFunc(slices.Clone(all), folder.lacksKustomization), func(f folder) kustomization { k, _ := d.kustomization(f.dir); return k }),
		func(k kustomization) bool { return k.file == "" },
	)
	for _, k := range kustomizations {
		d.recordUses(k)
	}
	included := d.includedPaths(kustomizations)
	for _, k := range kustomizations {
		if k.dir == root || !included[d.Absolute(k.dir)] {
			d.addKustomization(k, k.dir == root)
		}
	}
	for _, f := range all {
		if f.has(build.ChartFile) && build.Detect(f.dir) == build.KindChart {
			d.addChart(f.dir, false)
		} else if err := d.addFolder(f, root); err != nil {
			d.skipped = append(d.skipped, Broken(f.dir, err))
		}
	}
}

// includedPaths returns the folders and files that kustomizations include. Of a
// cycle it leaves one out, so that a build tells of it.
func (d *Disk) includedPaths(kustomizations []kustomization) map[string]bool {
	included := map[string]bool{}
	for _, k := range kustomizations {
		if included[d.Absolute(k.dir)] {
			continue
		}
		for _, inner := range k.tree() {
			included[d.Absolute(inner.dir)] = true
			for _, path := range inner.paths("resources") {
				included[d.Absolute(path)] = true
			}
		}
		delete(included, d.Absolute(k.dir))
	}
	return included
}

// addFolder adds the files of a folder that the kustomizations in root do not build.
func (d *discovery) addFolder(f folder, root string) error {
	paths, err := build.Manifests(f.dir, f.entries, build.Root{})
	if err = cmp.Or(f.err, err); err != nil {
		return err
	}
	for _, path := range paths {
		switch u, used := d.uses[d.Absolute(path)]; {
		case used && build.Within(d.Absolute(root), d.Absolute(u.by.dir)), IsOwnFile(path), d.excludes(path, false):
		case !used && d.usedFolders[d.Absolute(f.dir)]:
			// It may well be a patch that is commented out.
			d.skip(path, "no kustomization lists it")
		default:
			d.addFile(path, false)
		}
	}
	return nil
}

// folder is a folder of a tree, with what it holds.
type folder struct {
	dir     string
	entries []fs.DirEntry
	err     error // of listing it
}

func (f folder) has(name string) bool {
	return slices.ContainsFunc(f.entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// lacksKustomization ignores case, as some file systems do.
func (f folder) lacksKustomization() bool {
	return f.err == nil && !slices.ContainsFunc(f.entries, func(entry fs.DirEntry) bool {
		return strings.HasPrefix(strings.ToLower(entry.Name()), "kustomization")
	})
}

// folders lists root and the folders below it, but for excluded ones, hidden ones, linked ones and the insides of charts.
func folders(root string, excludes Filter) []folder {
	top := folder{dir: root}
	if top.entries, top.err = os.ReadDir(root); top.has(build.ChartFile) {
		return []folder{top}
	}
	found := []folder{top}
	for _, entry := range top.entries {
		dir, isForeign := filepath.Join(root, entry.Name()), strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if entry.IsDir() && !isForeign && !excludes(dir, true) {
			found = append(found, folders(dir, excludes)...)
		}
	}
	return found
}
