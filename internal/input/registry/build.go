package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	// maxIndexDepth bounds indexes that hold indexes.
	maxIndexDepth = 3
	// maxManifests bounds all that an index leads to. Those of images for every platform have a few dozen.
	maxManifests = 1024
	// maxDocument bounds an index, a manifest or a configuration.
	maxDocument = 16 << 20
)

// build is an image for one platform.
type build struct {
	os, arch, variant string
	manifest          v1.Hash
	content           *content // nil until it is needed
}

// content is what a manifest and its configuration say.
type content struct {
	layers []v1.Descriptor
	config configFile
}

// configFile leaves out the history, which is most of a configuration.
type configFile struct {
	v1.Platform
	Config v1.Config `json:"config"`
}

// builds lists the images below a manifest. It leaves out attestations and other artifacts.
func (s *Source) builds(ctx context.Context, at image.Ref, top v1.Descriptor) ([]build, error) {
	if err := checkType(top); err != nil {
		return nil, err
	}
	manifests, err := s.manifestsBelow(ctx, at, top)
	if err != nil {
		return nil, err
	}
	var all []build
	for _, d := range manifests {
		if !d.MediaType.IsImage() {
			continue
		}
		b := build{manifest: d.Digest}
		if d.Platform == nil {
			if err := s.open(ctx, at, &b); err != nil {
				return nil, err
			}
			d.Platform = &b.content.config.Platform
		}
		if b.setPlatform(*d.Platform) {
			all = append(all, b)
		}
	}
	return all, nil
}

// manifestsBelow puts in the place of each index what it lists.
func (s *Source) manifestsBelow(ctx context.Context, at image.Ref, top v1.Descriptor) ([]v1.Descriptor, error) {
	manifests := []v1.Descriptor{top}
	for range maxIndexDepth {
		var below []v1.Descriptor
		for _, d := range manifests {
			index := v1.IndexManifest{Manifests: []v1.Descriptor{d}}
			if d.MediaType.IsIndex() {
				var err error
				if index, err = document[v1.IndexManifest](ctx, s, s.origin.manifest, at, d.Digest); err != nil {
					return nil, err
				}
			}
			if below = append(below, index.Manifests...); len(below) > maxManifests {
				return nil, fmt.Errorf("its index leads to more than %d manifests", maxManifests)
			}
		}
		manifests = below
	}
	return manifests, nil
}

// checkType refuses what is neither an image nor an index, such as a proxy's login page.
func checkType(d v1.Descriptor) error {
	if d.MediaType.IsImage() || d.MediaType.IsIndex() {
		return nil
	}
	return fmt.Errorf("its manifest is of type %q, which is not a container image that podmend reads", d.MediaType)
}

// open reads the content of b.
func (s *Source) open(ctx context.Context, at image.Ref, b *build) error {
	if b.content != nil {
		return nil
	}
	manifest, err := document[v1.Manifest](ctx, s, s.origin.manifest, at, b.manifest)
	if err != nil {
		return err
	}
	config, err := document[configFile](ctx, s, s.origin.blob, at, manifest.Config.Digest)
	if err == nil {
		b.content = &content{manifest.Layers, config}
	}
	return err
}

// fetcher is the method manifest or blob of an origin.
type fetcher func(context.Context, image.Ref, v1.Hash) (io.ReadCloser, error)

// document decodes the JSON with that digest, from the cache if it is there.
func document[T any](ctx context.Context, s *Source, fetch fetcher, at image.Ref, digest v1.Hash) (decoded T, err error) {
	data, err := s.Kept(documentKey(digest), func() ([]byte, error) {
		stream, err := fetch(ctx, at, digest)
		if err != nil {
			return nil, err
		}
		return readAll(stream, maxDocument)
	})
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	return decoded, err
}

func documentKey(digest v1.Hash) string { return "document " + digest.String() }

// archAliases and variantOrder follow github.com/containerd/platforms.
var (
	archAliases = map[string]string{"x86_64": "amd64", "x86-64": "amd64", "aarch64": "arm64", "i386": "386", "armhf": "arm", "armel": "arm"}
	// variantOrder has the variants that a usual node takes, the best first. One without a name is its architecture's best.
	variantOrder = map[string][]string{"amd64": {"1"}, "arm64": {"8"}, "arm": {"7", "6", "5"}}
	platformWord = memo.Regexp(`^[a-z0-9]+$`)
)

// setPlatform reports whether p is a platform at all.
func (b *build) setPlatform(p v1.Platform) bool {
	arch := strings.ToLower(p.Architecture)
	b.os, b.arch, b.variant = strings.ToLower(cmp.Or(p.OS, "linux")), cmp.Or(archAliases[arch], arch), strings.TrimPrefix(p.Variant, "v")
	return b.arch != "unknown" && platformWord().MatchString(b.os) && platformWord().MatchString(b.arch)
}

// rank is lowest for the variant that containerd would pick.
func (b build) rank() int {
	order := variantOrder[b.arch]
	if b.variant == "" {
		return 0
	}
	if i := slices.Index(order, b.variant); i >= 0 {
		return i
	}
	return len(order)
}

// platforms names each platform of the builds once.
func platforms(builds []build) []string {
	var names []string
	for _, b := range builds {
		names = append(names, b.os+"/"+b.arch)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// usable returns the Linux build for each of the architectures that has one. Without
// any it returns that of the first architecture, so that the image is not unknown.
func usable(builds []build, arches []string) []build {
	builds = slices.DeleteFunc(slices.Clone(builds), func(b build) bool { return b.os != "linux" || !image.IsArch(b.arch) })
	if len(builds) > 0 && !slices.ContainsFunc(builds, func(b build) bool { return slices.Contains(arches, b.arch) }) {
		arches = []string{builds[0].arch}
	}
	builds = slices.DeleteFunc(builds, func(b build) bool { return !slices.Contains(arches, b.arch) })
	slices.SortStableFunc(builds, func(a, b build) int { return cmp.Or(cmp.Compare(a.arch, b.arch), cmp.Compare(a.rank(), b.rank())) })
	return slices.CompactFunc(builds, func(a, b build) bool { return a.arch == b.arch })
}
