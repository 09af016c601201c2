// Package registry reads container images from registries or an OCI layout, for
// one run or for a lock. It is the only code that pulls.
package registry

import (
	"context"
	"io"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	// lookupsAtOnce bounds the names that one registry is asked for.
	lookupsAtOnce = 16
	// imagesAtOnce bounds the images being read.
	imagesAtOnce = 16
	// layersAtOnce bounds the downloads among them, and with those the memory in use.
	layersAtOnce = 4
)

// Want is an image that the manifests use.
type Want struct {
	Ref     image.Ref
	Arch    []string // the architectures of the nodes that may run it
	Mirrors []image.Mirror
}

// Source reads images from one place, and each thing that they share once. It serves one run.
type Source struct {
	Progress Progress

	origin origin
	cache  *cache.Cache
	// Each kind of work waits for its own slots, so that no lookup waits for a large layer or for another registry.
	lookups          memo.Map[string, slots] // by registry
	reads, downloads slots

	layers   memo.Map[v1.Hash, *layerState]
	stacks   memo.Map[stackKey, *stack]
	accounts memo.Map[accountFiles, image.Accounts]
}

func newSource(o origin, c *cache.Cache) *Source {
	return &Source{origin: o, cache: c, reads: make(slots, imagesAtOnce), downloads: make(slots, layersAtOnce)}
}

// origin is a place that holds images.
type origin interface {
	// resolve tells what a name stands for now. last is what it told before, or zero.
	resolve(ctx context.Context, ref image.Ref, last target) (target, error)
	// absence reports whether an error of resolve shows that no registry has the image.
	absence(ctx context.Context, ref image.Ref, err error) (*absence, bool)
	// manifest and blob read from the repository of ref.
	manifest(ctx context.Context, ref image.Ref, digest v1.Hash) (io.ReadCloser, error)
	blob(ctx context.Context, ref image.Ref, digest v1.Hash) (io.ReadCloser, error)
}

// slots bounds how much of one kind of work goes on at once.
type slots chan struct{}

// take waits for a free slot.
func (s slots) take() (release func()) {
	s <- struct{}{}
	return func() { <-s }
}

// each works on all images at once, as far as the slots allow.
func each[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { do(item) })
	}
	group.Wait()
}
