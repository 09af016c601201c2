// Package registry reads container images from registries or an OCI layout, for
// one run or for a lock. It is the only code that pulls.
package registry

import (
	"context"
	"io"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/sync/errgroup"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
	"github.com/podmend/podmend/internal/lib/memo"
)

const (
	// imagesAtOnce bounds the requests in flight.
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

	origin    origin
	cache     *cache.Cache
	downloads chan struct{}                  // holds a token for each layer being read
	reading   memo.Map[v1.Hash, *sync.Mutex] // is held while that layer is looked for
	stacks    memo.Map[stackKey, *stack]
}

func newSource(o origin, c *cache.Cache) *Source {
	return &Source{origin: o, cache: c, downloads: make(chan struct{}, layersAtOnce)}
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

// each works on several images at once.
func each[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(imagesAtOnce)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // an item keeps its own error
}
