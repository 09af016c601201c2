package registry

import (
	"context"
	"fmt"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"

	"github.com/podmend/podmend/internal/facts/image"
)

// nameAnnotations hold an image's name in a layout. Docker and containerd put
// only the tag in the first, and the whole name in the second.
var nameAnnotations = []string{"org.opencontainers.image.ref.name", "io.containerd.image.name"}

// Layout returns the images of the OCI image layout in dir.
func Layout(dir string) (Source, error) {
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, fmt.Errorf("%s is not an OCI image layout: %w", dir, err)
	}
	list, err := index.IndexManifest()
	if err != nil {
		return nil, fmt.Errorf("%s is not an OCI image layout: its index.json: %w", dir, err)
	}
	return ociLayout{dir, index, list.Manifests}, nil
}

type ociLayout struct {
	dir       string
	index     v1.ImageIndex
	manifests []v1.Descriptor
}

func (l ociLayout) find(_ context.Context, ref image.Ref) (*found, error) {
	for _, d := range l.manifests {
		if d.Digest.String() == ref.Digest || isNamed(d, ref) {
			f := &found{digest: d.Digest.String()}
			return f, f.addChild(l.index, d, 0)
		}
	}
	return nil, fmt.Errorf("%w in the layout %s", errNoImage, l.dir)
}

func isNamed(d v1.Descriptor, ref image.Ref) bool {
	for _, key := range nameAnnotations {
		if named, err := image.ParseRef(d.Annotations[key]); err == nil && named == ref {
			return true
		}
	}
	return false
}
