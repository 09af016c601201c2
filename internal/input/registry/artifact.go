package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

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
	tags, err := download(ctx, r, ref, func(c client, repository name.Repository) ([]string, error) { return c.tags(ctx, repository) })
	if err != nil {
		return nil, explain(err)
	}
	return tags, nil
}

// Artifact returns the layer of a media type, or else the first layer, of what ref names.
func (s *Source) Artifact(ctx context.Context, ref image.Ref, mediaType string) ([]byte, error) {
	f, err := s.find(ctx, Want{Ref: ref})
	if err != nil {
		return nil, err
	}
	m, err := document[v1.Manifest](ctx, s, s.origin.manifest, ref, f.Manifest.Digest)
	if err != nil {
		return nil, explain(err)
	}
	if len(m.Layers) == 0 {
		return nil, explain(errors.New("it has no layer"))
	}
	i := slices.IndexFunc(m.Layers, func(l v1.Descriptor) bool { return string(l.MediaType) == mediaType })
	digest := m.Layers[max(i, 0)].Digest
	return s.Kept("artifact "+digest.String(), func() ([]byte, error) { return readFile(s.origin.blob(ctx, ref, digest)) })
}

// Kept returns what the cache has under key, or else gets that and keeps it there.
func (s *Source) Kept(key string, get func() ([]byte, error)) ([]byte, error) {
	if data, ok := s.cache.Get(key); ok {
		return data, nil
	}
	data, err := get()
	if err == nil {
		s.cache.Put(key, data)
	}
	return data, err
}

// Web downloads files with the patience and the retries that registries get. It sends no login but one in a URL.
type Web struct{ client http.Client }

// NewWeb returns a Web for one run.
func NewWeb() *Web {
	return &Web{http.Client{Transport: &retrier{next: watchdog{newTransport(), usualPatience}, patience: usualPatience}}}
}

// Get returns the file at an HTTP or HTTPS address.
func (w *Web) Get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "podmend")
	response, err := w.client.Do(request)
	if err != nil {
		return nil, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s answers %s", FailureOf(&transport.Error{StatusCode: response.StatusCode}), request.URL.Redacted(), response.Status)
	}
	return readFile(response.Body, nil)
}

func readFile(file io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, explain(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil && len(data) > maxFile {
		err = fmt.Errorf("it has more than %d MiB", maxFile>>20)
	}
	if err != nil {
		return nil, explain(err)
	}
	return data, nil
}
