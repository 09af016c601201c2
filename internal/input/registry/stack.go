package registry

import (
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// stack is a layer with all below it, which every image that starts so shares.
type stack struct {
	mu  sync.Mutex
	fs  *rootFS
	err error
}

type stackKey struct {
	arch  string
	below *stack
	layer v1.Hash
}

// unpack lays the layer over the files below it, once. If it could not be had, the next image tries, from its own repository.
func (s *stack) unpack(below *rootFS, layer func() (*listing, error)) (*rootFS, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fs == nil && s.err == nil {
		l, err := layer()
		if err != nil {
			return nil, err
		}
		s.fs, s.err = below.with(l)
	}
	return s.fs, s.err
}
