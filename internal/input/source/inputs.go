package source

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
)

// Inputs returns, without a build, the real paths of all that the target may read. A folder stands for all in it, and some may be missing.
func (t Target) Inputs() []string {
	disk := t.onDisk()
	switch t.Kind {
	case build.KindKustomization:
		top, _ := disk.kustomization(disk.RealPath(t.Dir))
		var paths []string
		for _, k := range top.tree() {
			paths = append(paths, k.inputs()...)
		}
		return paths
	case build.KindChart:
		return chartInputs(t.Dir, nil)
	default:
		return disk.realPaths(t.files)
	}
}

// MayFetch reports, without a build, whether the target may name a base or a file that is not on disk.
func (t Target) MayFetch() bool {
	disk := t.onDisk()
	top, isKustomization := disk.kustomization(disk.RealPath(t.Dir))
	return isKustomization && slices.ContainsFunc(top.tree(), kustomization.mayFetch)
}

func (k kustomization) mayFetch() bool {
	isAbsent := func(path string) bool { return !k.disk.Exists(path) }
	isURL := func(path string) bool {
		return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool { return name == "http:" || name == "https:" })
	}
	return slices.ContainsFunc(k.paths(includingKeys...), isAbsent) || slices.ContainsFunc(k.parts(), isURL)
}

// inputs leaves out the kustomizations that k includes.
func (k kustomization) inputs() []string {
	paths := append(slices.DeleteFunc(k.parts(), k.disk.isFolder), k.file)
	for _, path := range k.paths("resources", "bases", "components") {
		if _, ok := k.disk.kustomization(path); !ok {
			paths = append(paths, path)
		}
	}
	paths = k.disk.realPaths(paths)
	for _, chart := range k.Get("helmCharts").Items() {
		home := k.path(cmp.Or(k.TextOf("helmGlobals", "chartHome"), "charts"))
		paths = chartInputs(filepath.Join(home, chart.TextOf("name")), paths)
	}
	return paths
}

// chartInputs adds a chart's folder, its files, where its links lead, and the same for its dependencies on disk.
func chartInputs(dir string, paths []string) []string {
	if dir = RealPath(dir); slices.Contains(paths, dir) {
		return paths
	}
	paths = append(paths, dir)
	// The build tells of what cannot be read.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == dir || entry.IsDir():
		case entry.Type()&fs.ModeSymlink != 0:
			paths = chartInputs(path, paths)
		default:
			paths = append(paths, path)
		}
		return nil
	})
	for _, document := range slices.Concat(readDocuments(filepath.Join(dir, build.ChartFile)), readDocuments(filepath.Join(dir, "requirements.yaml"))) {
		for _, repository := range document.Root().Get("dependencies").Each("repository") {
			if path, isLocal := strings.CutPrefix(repository.Text(), "file://"); isLocal {
				paths = chartInputs(pathFrom(dir, path), paths)
			}
		}
	}
	return paths
}
