package registry

import (
	"context"
	"errors"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
)

// maxFile bounds what is read whole. The largest chart repositories have indexes of some tens of MiB.
const maxFile = 128 << 20

// Tags lists the tags of the repository of ref.
func (s *Source) Tags(ctx context.Context, ref image.Ref) ([]string, error) {
	r, ok := s.origin.(*registries)
	if !ok {
		return nil, errors.ErrUnsupported
	}
	tags, err := r.tags(ctx, ref)
	return tags, explain(err)
}

// Artifact returns the layer of a media type, or else the first layer, of what ref names.
func (s *Source) Artifact(ctx context.Context, ref image.Ref, mediaType string) ([]byte, error) {
	f, err := s.find(ctx, Want{Ref: ref})
	if err != nil {
		return nil, err
	}
	m, err := document[v1.Manifest](ctx, s, s.origin.manifest, f.at, f.Manifest.Digest)
	if err != nil {
		return nil, explain(err)
	}
	if len(m.Layers) == 0 {
		return nil, explain(errors.New("it has no layer"))
	}
	i := slices.IndexFunc(m.Layers, func(l v1.Descriptor) bool { return string(l.MediaType) == mediaType })
	digest := m.Layers[max(i, 0)].Digest
	data, err := s.Kept("artifact "+digest.String(), func() ([]byte, error) {
		blob, err := s.origin.blob(ctx, f.at, digest)
		if err != nil {
			return nil, err
		}
		return readAll(blob, maxFile)
	})
	return data, explain(err)
}
