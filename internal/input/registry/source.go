// Package registry reads container images from registries or an OCI layout,
// and keeps a lock up to date with them. It is the only code that pulls.
package registry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
)

// Source is a place that holds images.
type Source interface {
	// find looks an image up without reading its layers.
	find(ctx context.Context, ref image.Ref) (*found, error)
}

// found is what a name stands for: one image, or an index of them.
type found struct {
	digest   string
	variants []variant // the Linux ones, one for each architecture
}

// variant is an image for one architecture.
type variant struct {
	arch string
	open func() (v1.Image, error)
}

// maxIndexDepth bounds indexes that hold indexes.
const maxIndexDepth = 3

// add files an image, or the images of an index, under their architectures.
func (f *found) add(d v1.Descriptor, openImage func() (v1.Image, error), openIndex func() (v1.ImageIndex, error), depth int) error {
	switch {
	case d.MediaType.IsIndex() && depth < maxIndexDepth:
		index, err := openIndex()
		if err != nil {
			return err
		}
		return f.addIndex(index, depth+1)
	case d.MediaType.IsImage():
		return f.addImage(d.Platform, openImage)
	case depth == 0:
		return fmt.Errorf("its manifest is of type %q, which is not a container image that podmend reads", d.MediaType)
	}
	return nil
}

func (f *found) addIndex(index v1.ImageIndex, depth int) error {
	list, err := index.IndexManifest()
	if err != nil {
		return err
	}
	for _, d := range list.Manifests {
		if err := f.addChild(index, d, depth); err != nil {
			return err
		}
	}
	return nil
}

func (f *found) addChild(index v1.ImageIndex, d v1.Descriptor, depth int) error {
	return f.add(d,
		func() (v1.Image, error) { return index.Image(d.Digest) },
		func() (v1.ImageIndex, error) { return index.ImageIndex(d.Digest) },
		depth)
}

// addImage leaves out other systems, attestations, and further variants of an architecture.
func (f *found) addImage(platform *v1.Platform, open func() (v1.Image, error)) error {
	if platform == nil {
		img, err := open()
		if err != nil {
			return err
		}
		config, err := img.ConfigFile()
		if err != nil {
			return err
		}
		platform = &v1.Platform{OS: config.OS, Architecture: config.Architecture}
		open = func() (v1.Image, error) { return img, nil }
	}
	arch := platform.Architecture
	seen := slices.ContainsFunc(f.variants, func(v variant) bool { return v.arch == arch })
	if platform.OS == "linux" && image.IsArch(arch) && !seen {
		f.variants = append(f.variants, variant{arch, open})
	}
	return nil
}

// usable returns the variants for the given architectures. Without any it
// returns the first, which shows the analysis that the image is for other nodes.
func (f *found) usable(arches []string) []variant {
	variants := slices.DeleteFunc(slices.Clone(f.variants), func(v variant) bool { return !slices.Contains(arches, v.arch) })
	if len(variants) == 0 && len(f.variants) > 0 {
		return f.variants[:1]
	}
	slices.SortFunc(variants, func(a, b variant) int { return cmp.Compare(a.arch, b.arch) })
	return variants
}
