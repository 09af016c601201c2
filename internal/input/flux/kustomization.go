package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
)

func (r *reconciler) kustomize(ctx context.Context) (*deployed.App, error) {
	name := r.spec.TextOf("path")
	from, err := r.artifact(refOf(r.spec.Get("sourceRef"), r.object), name)
	if err != nil {
		return nil, err
	}
	dir, err := r.Folder(from.dir, inSource(name))
	if err != nil {
		return nil, err
	}
	built, err := r.Kustomize(ctx, deployed.Kustomization{Dir: dir, Settings: []deployed.Place{r.spec}, Edit: func(k *types.Kustomization) (err error) {
		if _, exists := build.KustomizationFile(dir); !exists {
			if k.Resources, err = r.scan(from, dir); err != nil {
				return err
			}
		}
		k.Namespace = cmp.Or(r.spec.TextOf("targetNamespace"), k.Namespace)
		k.NamePrefix, k.NameSuffix = cmp.Or(r.spec.TextOf("namePrefix"), k.NamePrefix), cmp.Or(r.spec.TextOf("nameSuffix"), k.NameSuffix)
		k.Components = append(k.Components, r.Components(dir, r.spec.Get("components"), r.spec.Is("ignoreMissingComponents"))...)
		return addPatchesAndImages(k, r.spec)
	}})
	if err != nil {
		return nil, err
	}
	if variables := r.variables(); variables.areSubstituted() {
		return built.Substitute(variables)
	}
	return built, nil
}

// changes are what a Kustomization and a post-renderer both may say.
type changes struct {
	Patches []struct {
		Patch  string          `json:"patch"`
		Target *types.Selector `json:"target"`
	} `json:"patches"`
	Images []types.Image `json:"images"`
	// Only the beta versions of the APIs have these.
	PatchesStrategicMerge []json.RawMessage `json:"patchesStrategicMerge"`
	PatchesJSON6902       []struct {
		Patch  json.RawMessage `json:"patch"`
		Target *types.Selector `json:"target"`
	} `json:"patchesJson6902"`
}

//nolint:staticcheck // Flux fills the deprecated lists too.
func addPatchesAndImages(k *types.Kustomization, settings deployed.Place) error {
	var c changes
	if err := settings.Decode(&c); err != nil {
		return err
	}
	for _, p := range c.Patches {
		k.Patches = append(k.Patches, types.Patch{Patch: p.Patch, Target: p.Target})
	}
	for _, p := range c.PatchesStrategicMerge {
		k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, types.PatchStrategicMerge(p))
	}
	for _, p := range c.PatchesJSON6902 {
		k.PatchesJson6902 = append(k.PatchesJson6902, types.Patch{Patch: string(p.Patch), Target: p.Target})
	}
	for _, image := range c.Images {
		i := slices.IndexFunc(k.Images, func(old types.Image) bool { return old.Name == image.Name })
		if i < 0 {
			i, k.Images = len(k.Images), append(k.Images, types.Image{Name: image.Name})
		}
		entry := &k.Images[i]
		if entry.NewName = cmp.Or(image.NewName, entry.NewName); image.NewTag != "" || image.Digest != "" {
			entry.NewTag, entry.Digest = image.NewTag, image.Digest
		}
	}
	return nil
}
