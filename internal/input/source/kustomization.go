package source

import (
	"path/filepath"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// kustomization is a kustomization file as it is written. One that does not
// parse is empty here, since the build has the better words for it.
type kustomization struct {
	manifest.Value
	dir, file string
	// disk has what it names.
	disk *Disk
}

func (d *Disk) kustomization(dir string) (kustomization, bool) {
	k := d.kustomizations.Get(d.Absolute(dir), func() (k kustomization) {
		if !d.isFolder(dir) {
			return k
		}
		k.file, _ = build.KustomizationFile(dir)
		if documents := readDocuments(k.file); len(documents) > 0 {
			k.Value = documents[0].Root()
		}
		return k
	})
	if k.file == "" {
		return kustomization{disk: d}, false
	}
	// It may have been read under another spelling of the folder.
	return kustomization{k.Value, dir, filepath.Join(dir, filepath.Base(k.file)), d}, true
}

func (k kustomization) isComponent() bool {
	return k.TextOf("kind") == "Component"
}

func (k kustomization) path(entry string) string {
	return pathFrom(k.dir, entry)
}

// paths returns the entries of the lists under keys, as paths.
func (k kustomization) paths(keys ...string) []string {
	var paths []string
	for _, key := range keys {
		for _, entry := range k.Get(key).Items() {
			paths = append(paths, k.path(entry.Text()))
		}
	}
	return paths
}

// includingKeys are the lists that can name another kustomization.
var includingKeys = []string{"components", "resources", "bases", "generators", "transformers", "validators"}

// tree returns k and all the local kustomizations that it includes, each before those that it includes.
func (k kustomization) tree() []kustomization {
	tree := []kustomization{k}
	seen := map[string]bool{k.disk.Absolute(k.dir): true}
	for i := 0; i < len(tree); i++ {
		for _, dir := range tree[i].paths(includingKeys...) {
			if included, ok := k.disk.kustomization(dir); ok && !seen[k.disk.Absolute(dir)] {
				seen[k.disk.Absolute(dir)] = true
				tree = append(tree, included)
			}
		}
	}
	return tree
}

// parts returns the paths that k names other than as resources: patches,
// generators' inputs and the like. Words that name no file are harmless among them.
func (k kustomization) parts() []string {
	var words []string
	for key, value := range k.Entries() {
		if key != "resources" && key != "bases" {
			words = appendScalars(words, value)
		}
	}
	// A built-in transformer can be configured in a file, which then names the patches.
	for _, path := range k.paths("transformers", "generators") {
		for _, config := range readDocuments(path) {
			words = appendScalars(words, config.Root())
		}
	}
	for i, word := range words {
		_, file := build.SplitFileSource(word)
		words[i] = k.path(file)
	}
	return words
}

func appendScalars(words []string, v manifest.Value) []string {
	for child := range v.Children() {
		words = appendScalars(words, child)
	}
	if v.Text() != "" {
		words = append(words, v.Text())
	}
	return words
}
