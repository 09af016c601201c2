package registry

import (
	"context"
	"fmt"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"

	"github.com/podmend/podmend/internal/facts/image"
)

// nameAnnotations hold an image's name in a layout. Docker and containerd put
// only the tag in the first, and the whole name in the second.
var nameAnnotations = []string{"org.opencontainers.image.ref.name", "io.containerd.image.name"}

// Layout returns the images of the OCI image layout in dir. Nothing verifies its blobs, so none goes into the cache.
func Layout(dir string) (*Source, error) {
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, fmt.Errorf("%s is not an OCI image layout: %w", dir, err)
	}
	list, err := index.IndexManifest()
	if err != nil {
		return nil, fmt.Errorf("%s is not an OCI image layout: its index.json: %w", dir, err)
	}
	return newSource(ociLayout{layout.Path(dir), list.Manifests}, nil), nil
}

type ociLayout struct {
	dir       layout.Path
	manifests []v1.Descriptor
}

func (l ociLayout) resolve(_ context.Context, ref image.Ref, _ target) (target, error) {
	for _, d := range l.manifests {
		if d.Digest.String() == ref.Digest || isNamed(d, ref) {
			return target{Manifest: d}, nil
		}
	}
	return target{}, fmt.Errorf("%w in the layout %s", errNoImage, l.dir)
}

// absence never holds: a layout has only what someone copied into it.
func (ociLayout) absence(context.Context, image.Ref, error) (*absence, bool) { return nil, false }

func (l ociLayout) manifest(ctx context.Context, ref image.Ref, digest v1.Hash) (io.ReadCloser, error) {
	return l.blob(ctx, ref, digest)
}

func (l ociLayout) blob(_ context.Context, _ image.Ref, digest v1.Hash) (io.ReadCloser, error) {
	return l.dir.Blob(digest)
}

func isNamed(d v1.Descriptor, ref image.Ref) bool {
	for _, key := range nameAnnotations {
		if named, err := image.ParseRef(d.Annotations[key]); err == nil && named == ref {
			return true
		}
	}
	return false
}
