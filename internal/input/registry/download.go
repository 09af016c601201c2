package registry

import (
	"context"
	"fmt"
	"io"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"

	"github.com/podmend/podmend/internal/facts/image"
)

// layerTries is how often a download that breaks off is begun.
const layerTries = 3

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

// readAll reads and closes a download of at most limit bytes.
func readAll(stream io.ReadCloser, limit int) ([]byte, error) {
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("a download has more than %d MiB", limit>>20)
	}
	return data, err
}

// layerState is locked while its layer is looked for, so that it is downloaded once.
type layerState struct {
	sync.Mutex
	// damage tells, by registry, how its copy was damaged or broke off. Every other image on that base would fare alike.
	damage map[string]error
}

// listing returns what a layer holds, from the cache if it is there.
func (s *Source) listing(ctx context.Context, at image.Ref, digest v1.Hash) (*listing, error) {
	state := s.layers.Get(digest, func() *layerState { return &layerState{damage: map[string]error{}} })
	state.Lock()
	defer state.Unlock()

	// A layer past a limit is not read to its end, where its digest is verified. So that counts for one repository only.
	key, unverifiedKey := listingFormat+digest.String(), listingFormat+at.Name()+"@"+digest.String()
	for _, key := range []string{key, unverifiedKey} {
		if data, ok := s.cache.Get(key); ok {
			if l, ok := unmarshalListing(data); ok {
				return l, nil
			}
		}
	}
	l, err := s.download(ctx, at, digest, state)
	if err != nil || s.cache == nil {
		return l, err
	}
	if l.TooLarge {
		key = unverifiedKey
	}
	s.cache.Put(key, l.marshal())
	return l, nil
}

// download starts again when a layer breaks off. Failed requests are retried by the transport.
func (s *Source) download(ctx context.Context, at image.Ref, digest v1.Hash, state *layerState) (*listing, error) {
	if err := state.damage[at.Registry]; err != nil {
		return nil, err
	}
	defer s.downloads.take()()
	for try := 1; ; try++ {
		blob, err := s.origin.blob(ctx, at, digest)
		if err != nil {
			return nil, err
		}
		l, err := s.scanBlob(ctx, blob)
		_ = blob.Close() // it was only read
		if err == nil || try == layerTries || !brokeOff(err) {
			state.damage[at.Registry] = err
			return l, err
		}
	}
}

func (s *Source) scanBlob(ctx context.Context, blob io.Reader) (*listing, error) {
	layer, err := partial.CompressedToLayer(openLayer{blob: blob})
	if err != nil {
		return nil, err
	}
	archive, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return scanLayer(io.TeeReader(archive, meter{ctx, &s.Progress}))
}

// openLayer is just enough of a layer for the library to tell its compression and undo it.
type openLayer struct {
	partial.CompressedLayer
	blob io.Reader
}

func (l openLayer) Compressed() (io.ReadCloser, error) { return io.NopCloser(l.blob), nil }
