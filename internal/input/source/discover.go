package source

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
)

// Discover finds the apps that paths name or hold. In a tree, each kustomization
// that no other includes, each chart and each plain folder is an app. A patch
// or template stands for the kustomization or chart that it is a part of.
// The walk of a tree leaves out what excludes accepts.
func Discover(paths []string, excludes Filter) ([]Target, []Skipped, error) {
	d := &discovery{
		Disk: new(Disk), excludes: excludes, targetAt: map[targetKey]int{}, isSkipped: map[Skipped]bool{},
		uses: map[string]use{}, read: map[string]bool{}, usedFolders: map[string]bool{}, taken: map[string]bool{},
	}
	for _, path := range paths {
		if err := d.addPath(filepath.Clean(path)); err != nil {
			return nil, nil, err
		}
	}
	return d.withoutIncluded(d.targets), d.skipped, nil
}

// Filter tells whether a file or folder is meant.
type Filter func(path string, isDir bool) bool

// withoutIncluded drops what another target builds, so that nothing is judged or repaired twice.
func (d *Disk) withoutIncluded(targets []Target) []Target {
	var tops []kustomization
	for _, t := range targets {
		if k, ok := d.kustomization(t.Dir); ok && t.Kind == build.KindKustomization {
			tops = append(tops, k)
		}
	}
	included := d.includedPaths(tops)
	for i := range targets {
		targets[i].files = slices.DeleteFunc(targets[i].files, func(path string) bool { return included[d.Absolute(path)] })
	}
	return slices.DeleteFunc(targets, func(t Target) bool {
		if t.Kind == build.KindPlain {
			return len(t.files) == 0
		}
		return t.Kind == build.KindKustomization && included[d.Absolute(t.Dir)]
	})
}

// discovery's maps are keyed by absolute path.
type discovery struct {
	*Disk
	excludes Filter

	targets   []Target
	targetAt  map[targetKey]int
	skipped   []Skipped
	isSkipped map[Skipped]bool

	uses        map[string]use  // the files that kustomizations name
	usedFolders map[string]bool // the folders of those files
	read        map[string]bool // the kustomizations that are in uses
	taken       map[string]bool // the plain files that are in a target, by real path
}

type targetKey struct {
	kind build.Kind
	dir  string
}

// use is what a kustomization makes of a file.
type use struct {
	by   kustomization
	part bool // not a whole object
}

func (d *discovery) addPath(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	dir := path
	if !info.IsDir() {
		dir = filepath.Dir(path)
	}
	if chart, ok := d.enclosingChart(dir); ok {
		d.addChart(chart, true)
		return nil
	}
	for folder := range d.ancestors(dir, d.repositoryAround(dir)) {
		if k, ok := d.kustomization(folder); ok {
			d.recordUses(k)
		}
	}
	if info.IsDir() {
		d.addTree(path)
		return nil
	}
	d.addFile(path, true)
	return nil
}

// enclosingChart finds the chart that dir is, or whose templates it holds.
func (d *Disk) enclosingChart(dir string) (string, bool) {
	for folder := range d.ancestors(dir, "") {
		if d.Exists(filepath.Join(folder, build.ChartFile)) {
			isChart := folder == dir && build.Detect(folder) == build.KindChart
			return folder, isChart || build.Within(d.Absolute(filepath.Join(folder, "templates")), d.Absolute(dir))
		}
	}
	return "", false
}

func (d *discovery) recordUses(k kustomization) {
	if d.read[d.Absolute(k.dir)] {
		return
	}
	d.read[d.Absolute(k.dir)] = true
	record := func(paths []string, part bool) {
		for _, path := range paths {
			if build.IsManifestName(path) || path == k.file {
				path = d.Absolute(path)
				d.uses[path], d.usedFolders[filepath.Dir(path)] = use{k, part}, true
			}
		}
	}
	record(k.parts(), true)
	record(k.paths("resources", "bases"), false)
	record([]string{k.file}, true)
}

// addFile adds a file that no build of this discovery is known to cover.
func (d *discovery) addFile(path string, named bool) {
	if u := d.uses[d.Absolute(path)]; u.part {
		d.addKustomization(u.by, named)
		return
	}
	if IsOwnFile(path) {
		return
	}
	// A file that is reached twice, by a link or by two paths, must be repaired once.
	if resolved := d.RealPath(path); !d.taken[resolved] {
		d.taken[resolved] = true
		target := d.target(build.KindPlain, filepath.Dir(path), named)
		target.files = append(target.files, path)
	}
}

func (d *discovery) addKustomization(k kustomization, named bool) {
	if k.isComponent() {
		d.skip(k.dir, "it is a component, which is judged with a kustomization that includes it")
	} else {
		d.target(build.KindKustomization, k.dir, named)
	}
}

func (d *discovery) addChart(dir string, named bool) {
	for _, chart := range readDocuments(filepath.Join(dir, build.ChartFile)) {
		if chart.Root().TextOf("type") == "library" {
			d.skip(dir, "it is a library chart")
			return
		}
	}
	d.target(build.KindChart, dir, named)
}

// target returns the one target of a kind in dir, adding it if it is new.
func (d *discovery) target(kind build.Kind, dir string, named bool) *Target {
	key := targetKey{kind, d.Absolute(dir)}
	i, ok := d.targetAt[key]
	if !ok {
		i = len(d.targets)
		d.targets, d.targetAt[key] = append(d.targets, Target{Kind: kind, Dir: dir, disk: d.Disk}), i
	}
	d.targets[i].named = d.targets[i].named || named
	return &d.targets[i]
}

func (d *discovery) skip(path, reason string) {
	if skipped := (Skipped{Path: path, Reason: reason}); !d.isSkipped[skipped] {
		d.skipped, d.isSkipped[skipped] = append(d.skipped, skipped), true
	}
}
