package source

import (
	"os"
	"path/filepath"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// kustomization is a kustomization file as it is written. One that does not
// parse is empty here, since the build has the better words for it.
type kustomization struct {
	manifest.Value
	dir, file string
}

func readKustomization(dir string) (kustomization, bool) {
	path, ok := build.KustomizationFile(dir)
	if !ok {
		return kustomization{}, false
	}
	k := kustomization{dir: dir, file: path}
	if documents := readDocuments(path); len(documents) > 0 {
		k.Value = documents[0].Root()
	}
	return k, true
}

// readDocuments returns what can be read of a path that may be anything, a folder or a URL included.
func readDocuments(path string) []*manifest.Resource {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := ReadFile(path)
	if err != nil {
		return nil
	}
	return file.Resources()
}

func (k kustomization) isComponent() bool {
	return k.TextOf("kind") == "Component"
}

func (k kustomization) path(entry string) string {
	return pathFrom(k.dir, entry)
}

// pathFrom returns the path that an entry in a file of dir leads to.
func pathFrom(dir, entry string) string {
	if filepath.IsAbs(entry) {
		return entry
	}
	return filepath.Join(dir, entry)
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
	seen := map[string]bool{Absolute(k.dir): true}
	for i := 0; i < len(tree); i++ {
		for _, dir := range tree[i].paths(includingKeys...) {
			if included, ok := readKustomization(dir); ok && !seen[Absolute(dir)] {
				seen[Absolute(dir)] = true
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
