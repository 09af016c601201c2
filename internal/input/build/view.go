package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/manifest"
)

// view is the disk as kustomize sees it: confined to a root, with an overlay, and with kustomizations
// rewritten as they are read.
type view struct {
	filesys.FileSystem

	root       Root
	basesAbove bool
	anyFile    bool
	charts     *inflater
	overlay    map[string][]byte // by real path

	refused        error             // about the first file that led out of the root or passed a limit
	kustomizations map[string]string // the folder of each, by its real path: a link may give it another name
	pluginDirs     map[string]bool   // kustomizations whose resources are transformers
	dataFiles      map[string]bool   // what generators read, which need not be YAML
	own            ownDocuments
	filesRead      filesRead
}

// newView takes an overlay that has been through byRealPath.
func newView(ctx context.Context, o Options) *view {
	return &view{
		FileSystem:     filesys.MakeFsOnDisk(),
		charts:         newInflater(ctx, o),
		root:           o.Root,
		anyFile:        o.AnyFile,
		basesAbove:     o.BasesAbove,
		overlay:        maps.Clone(o.Overlay),
		kustomizations: map[string]string{},
		pluginDirs:     map[string]bool{},
		dataFiles:      map[string]bool{},
		filesRead:      filesRead{},
	}
}

// byRealPath resolves the links in the folders of an overlay's files. The result is never nil.
func byRealPath(overlay map[string][]byte) (map[string][]byte, error) {
	resolved := map[string][]byte{}
	for path, data := range overlay {
		dir, err := realPath(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		resolved[filepath.Join(dir, filepath.Base(path))] = data
	}
	return resolved, nil
}

// CleanedAbs is how kustomize resolves every base and file before it reads them.
func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	dir, name, err := v.resolve(path)
	if err == nil && slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		v.kustomizations[dir.Join(name)] = filepath.Dir(path)
	}
	return dir, name, err
}

func (v *view) resolve(path string) (filesys.ConfirmedDir, string, error) {
	if _, ok := v.overlay[filepath.Clean(path)]; ok {
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	if err := v.confine(path); err != nil {
		return "", "", err
	}
	return v.FileSystem.CleanedAbs(path)
}

// ReadFile is how kustomize reads everything.
func (v *view) ReadFile(path string) ([]byte, error) {
	// Without its restriction on files kustomize does not resolve them first.
	if v.anyFile {
		dir, name, err := v.CleanedAbs(path)
		if err != nil {
			return nil, err
		}
		path = dir.Join(name)
	}
	data, err := v.read(path)
	if err != nil {
		return nil, err
	}
	v.filesRead[path] = string(data)
	if !v.dataFiles[path] {
		if err := v.refuse(manifest.CheckAliases(path, v.filesRead[path])); err != nil {
			return nil, err
		}
	}
	if dir, ok := v.kustomizations[path]; ok {
		return v.rewrite(path, dir, data)
	}
	v.own.keepFacts(data)
	return data, nil
}

func (v *view) read(path string) ([]byte, error) {
	if data, ok := v.overlay[filepath.Clean(path)]; ok {
		return data, nil
	}
	if err := v.confine(path); err != nil {
		return nil, err
	}
	return v.FileSystem.ReadFile(path)
}

func (v *view) confine(path string) error {
	if v.root == (Root{}) || v.basesAbove && !Within(v.root.dir, path) {
		return nil
	}
	_, err := v.root.Resolve(path)
	if _, outside := errors.AsType[*OutsideError](err); !outside || inClone(path) {
		return nil // kustomize probes for files that do not exist, and has its own words for them.
	}
	return v.refuse(err)
}

// refuse keeps the first error, which kustomize would bury or swallow, and returns err.
func (v *view) refuse(err error) error {
	v.refused = cmp.Or(v.refused, err)
	return err
}

// inClone reports whether path lies in one of the temporary folders that kustomize clones remote bases into.
func inClone(path string) bool {
	temp, tempErr := realPath(os.TempDir())
	resolved, err := realPath(path)
	return tempErr == nil && err == nil && strings.HasPrefix(resolved, filepath.Join(temp, "kustomize-"))
}

// rewrite takes podmend out of a kustomization's plugins, and puts what its charts render to in their place.
func (v *view) rewrite(path, dir string, data []byte) ([]byte, error) {
	var k types.Kustomization
	if usable := k.Unmarshal(data) == nil && k.CheckEmpty() == nil; !usable {
		return data, nil // for kustomize to complain about
	}
	for _, text := range inlineYAML(&k) {
		if err := v.refuse(manifest.CheckAliases("a patch or plugin in "+path, text)); err != nil {
			return nil, err
		}
	}
	v.noteDataFiles(dir, &k)
	charts, err := v.charts.take(dir, &k)
	if err != nil {
		return nil, v.refuse(err)
	}
	for _, objects := range charts {
		k.Resources = append(k.Resources, v.addFile(dir, objects))
	}
	changed := len(charts) > 0
	lists := [][]string{k.Transformers, k.Validators}
	if v.pluginDirs[dir] {
		lists = append(lists, k.Resources)
	}
	for _, plugins := range lists {
		for i, entry := range plugins {
			if others, ok := v.own.takeConfig(v.plugin(dir, entry)); ok {
				plugins[i], changed = v.addFile(dir, others), true
			}
		}
	}
	if !changed {
		return data, nil
	}
	return yaml.Marshal(k)
}

// inlineYAML returns the entries of k that may hold YAML in place of a path.
func inlineYAML(k *types.Kustomization) []string {
	texts := slices.Concat(k.Transformers, k.Generators, k.Validators)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Deprecated, but built.
		texts = append(texts, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Deprecated, but built.
		texts = append(texts, string(patch))
	}
	return texts
}

func (v *view) noteDataFiles(dir string, k *types.Kustomization) {
	var sources []string
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.FileSources...)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.FileSources...)
	}
	for _, source := range sources {
		_, name := SplitFileSource(source)
		if path, err := realPath(filepath.Join(dir, name)); err == nil {
			v.dataFiles[path] = true
		}
	}
}

// plugin returns the text of an entry in a list of plugins, which is a file, a kustomization or the text itself.
func (v *view) plugin(dir, entry string) []byte {
	path := filepath.Join(dir, entry)
	if data, err := v.read(path); err == nil {
		return data
	}
	if resolved, err := realPath(path); err == nil {
		v.pluginDirs[resolved] = true
	}
	return []byte(entry)
}

// addFile gives data a name in dir. The user's own file stays as it is, since a generator may read it too.
func (v *view) addFile(dir string, data []byte) string {
	name := fmt.Sprintf(".podmend-%d.yaml", len(v.overlay))
	v.overlay[filepath.Join(dir, name)] = data
	return name
}
