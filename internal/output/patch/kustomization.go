package patch

import (
	"bytes"
	"context"
	"fmt"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// kustomization is a kustomization's file and what it builds.
type kustomization struct {
	app  *source.App
	file source.File
	// built matches the app's resources by index.
	built []object
}

// The lists that a patch can join. kustomize applies the second later, after it has renamed the resources.
const (
	earlyPatches = "patches"
	latePatches  = "patchesJson6902"
)

func open(app *source.App) (*kustomization, error) {
	path, _ := build.KustomizationFile(app.Dir)
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(file.Resources()) != 1 {
		return nil, fmt.Errorf("%s must hold exactly one document", path)
	}
	built, err := decode(app.Files[0].Text)
	return &kustomization{app, file, built}, err
}

// with returns what the kustomization would build after changes. Its file is still the one on disk.
func (k *kustomization) with(ctx context.Context, changes []atomicfile.Change) (*kustomization, error) {
	app, err := k.app.Rebuild(ctx, changes)
	if err != nil {
		return nil, err
	}
	built, err := decode(app.Files[0].Text)
	return &kustomization{app, k.file, built}, err
}

// list is where new patches come after all of the user's. The later list is deprecated, so it is never begun.
func (k *kustomization) list() string {
	if k.setting(latePatches).Len() > 0 {
		return latePatches
	}
	return earlyPatches
}

func (k *kustomization) setting(key string) manifest.Value {
	return k.file.Resources()[0].Root().Get(key)
}

// edited returns the change that edits make to the kustomization's file.
func (k *kustomization) edited(edits ...manifest.Edit) (atomicfile.Change, error) {
	edited, err := k.file.Resources()[0].Apply(edits...)
	var text bytes.Buffer
	if err == nil {
		err = k.file.Write(&text, []*manifest.Resource{edited}, manifest.Literal{})
	}
	return atomicfile.Change{Path: k.file.Path, Before: []byte(k.file.Text), After: text.Bytes()}, err
}
