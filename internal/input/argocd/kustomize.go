package argocd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/lib/memo"
)

// kustomize builds a folder after the `kustomize edit` commands that Argo CD would run in it.
func (s *appSource) kustomize(ctx context.Context, dir string) (*deployed.App, error) {
	if _, ok := build.KustomizationFile(dir); !ok {
		return nil, fmt.Errorf("it has options for kustomize, but %s has no kustomization", dir)
	}
	option := func(key string) deployed.Place { return s.option("kustomize", key) }
	var settings []deployed.Place
	for _, options := range s.options {
		settings = append(settings, options.Get("kustomize"))
	}
	return s.Kustomize(ctx, deployed.Kustomization{Dir: dir, Settings: settings, Edit: func(k *types.Kustomization) error {
		k.Namespace = cmp.Or(option("namespace").Text(), k.Namespace)
		k.NamePrefix, k.NameSuffix = cmp.Or(option("namePrefix").Text(), k.NamePrefix), cmp.Or(option("nameSuffix").Text(), k.NameSuffix)
		for _, component := range s.Components(dir, option("components"), option("ignoreMissingComponents").Is()) {
			if !slices.Contains(k.Components, component) {
				k.Components = append(k.Components, component)
			}
		}
		for _, image := range option("images").Strings() {
			setImage(k, s.expand(image))
		}
		for _, replica := range option("replicas").Items() {
			name := replica.TextOf("name")
			count, _ := strconv.ParseInt(replica.TextOf("count"), 10, 64) // No verdict depends on a faulty count.
			k.Replicas = append(slices.DeleteFunc(k.Replicas, func(r types.Replica) bool { return r.Name == name }), types.Replica{Name: name, Count: count})
		}
		s.addMetadata(k)
		var patches []types.Patch
		err := option("patches").Decode(&patches)
		k.Patches = append(k.Patches, patches...)
		return err
	}})
}

// imageArgument has the name, the new name, the tag and the digest of NAME[=NEWNAME][:TAG][@DIGEST].
var imageArgument = memo.Regexp(`^(?:([^=]*)=)?([^@]*?)(?::([^:/@]*))?(?:@(.*))?$`)

// setImage is `kustomize edit set image`, in which * keeps what the kustomization has.
func setImage(k *types.Kustomization, argument string) {
	parts := imageArgument().FindStringSubmatch(strings.TrimSpace(argument))
	if parts == nil {
		return
	}
	image := types.Image{Name: parts[1], NewName: parts[2], NewTag: parts[3], Digest: parts[4]}
	if image.Name == "" {
		image.Name, image.NewName = image.NewName, ""
	}
	var old types.Image
	if i := slices.IndexFunc(k.Images, func(entry types.Image) bool { return entry.Name == image.Name }); i >= 0 {
		old = k.Images[i]
		k.Images = slices.Delete(k.Images, i, i+1)
	}
	for part, kept := range map[*string]string{&image.NewName: old.NewName, &image.NewTag: old.NewTag, &image.Digest: old.Digest} {
		if *part == "*" {
			*part = kept
		}
	}
	k.Images = append(k.Images, image)
	slices.SortStableFunc(k.Images, func(a, b types.Image) int { return strings.Compare(a.Name, b.Name) })
}

func (s *appSource) addMetadata(k *types.Kustomization) {
	option := func(key string) deployed.Place { return s.option("kustomize", key) }
	labels, annotations := map[string]string{}, map[string]string{}
	for name, value := range option("commonLabels").Texts() {
		labels[name] = s.expand(value)
	}
	if len(labels) > 0 {
		k.Labels = append(k.Labels, types.Label{
			Pairs: labels, IncludeSelectors: !option("labelWithoutSelector").Is(), IncludeTemplates: option("labelIncludeTemplates").Is(),
		})
		maps.DeleteFunc(k.CommonLabels, func(name, _ string) bool { return labels[name] != "" }) //nolint:staticcheck // Deprecated, but built.
	}
	maps.Copy(annotations, k.CommonAnnotations)
	for name, value := range option("commonAnnotations").Texts() {
		if annotations[name] = value; option("commonAnnotationsEnvsubst").Is() {
			annotations[name] = s.expand(value)
		}
	}
	k.CommonAnnotations = annotations
}
