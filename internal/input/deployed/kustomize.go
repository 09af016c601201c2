package deployed

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Kustomization is a folder to build with a tool's own settings. Flux and Argo CD write those into the
// folder's kustomization, which is not the same as building on top of it: a patch then sees the names without their prefix.
type Kustomization struct {
	Dir string
	// Settings have the tool's patches and images, under those keys. The last wins.
	Settings []Place
	// Edit adds the settings. It gets an empty kustomization where the folder has none.
	Edit func(k *types.Kustomization) error
}

// Kustomize builds a folder, and changes no file.
func (b *Builder) Kustomize(ctx context.Context, k Kustomization) (*App, error) {
	path, text, err := b.edit(k)
	if err != nil {
		return nil, err
	}
	o, err := b.options(k.Dir)
	if err != nil {
		return nil, err
	}
	o.AnyFile, o.Overlay = true, map[string][]byte{}
	maps.Copy(o.Overlay, b.Overlay)
	o.Overlay[path] = text
	loaded, err := source.Named(build.KindKustomization, k.Dir).Load(ctx, o)
	if err != nil {
		return nil, err
	}
	files := loaded.MapAs(string(text))
	locate := files.Locate
	for _, settings := range k.Settings {
		locate = throughSettings(settings, locate)
	}
	return newApp(loaded, rendering{locate: locate, inSource: files.InSource}), nil
}

// edit returns the real path of the folder's kustomization, and its text with the settings.
func (b *Builder) edit(k Kustomization) (path string, text []byte, err error) {
	var edited types.Kustomization
	path, exists := build.KustomizationFile(k.Dir)
	if !exists {
		path = filepath.Join(k.Dir, konfig.DefaultKustomizationFileName())
	} else if err := b.readKustomization(path, &edited); err != nil {
		return "", nil, err
	}
	if err := k.Edit(&edited); err != nil {
		return "", nil, err
	}
	if edited.CheckEmpty() != nil {
		edited.Namespace = "empty" // kustomize refuses to build nothing, which the tools allow.
	}
	if text, err = yaml.Marshal(edited); err != nil {
		return "", nil, err
	}
	return filepath.Join(b.Real(k.Dir), filepath.Base(path)), text, nil
}

func (b *Builder) readKustomization(path string, into *types.Kustomization) error {
	if _, err := b.root.Resolve(path); err != nil {
		return err
	}
	file, err := b.ReadFile(path)
	if err != nil {
		return err
	}
	if err := into.Unmarshal([]byte(file.Text)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// throughSettings looks for a value in a tool's patches and images, which apply last, before it asks what they were applied to.
func throughSettings(settings Place, inner locator) locator {
	return func(at manifest.Span) manifest.Position {
		if found, ok := source.InSettings(settings.Value, at); ok && !at.Resource().IsSecret() {
			return settings.locate(found)
		}
		return inner(at)
	}
}

// Components returns the components in a list of a tool's settings.
func (b *Builder) Components(dir string, list Place, ignoreMissing bool) []string {
	return slices.DeleteFunc(list.Strings(), func(component string) bool {
		_, err := b.Path(dir, component)
		return err != nil && ignoreMissing
	})
}
