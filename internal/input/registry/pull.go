package registry

import (
	"cmp"
	"context"
	"errors"

	"github.com/podmend/podmend/internal/facts/image"
)

// Pulled is what a pull learnt of one image.
type Pulled struct {
	Want
	Entry *image.Entry // nil when the image stays unknown
	// Err is why the registry did not tell. With an Entry, that is from the cache.
	Err error
	// Omitted is why the Entry lacks facts, though the image was read.
	Omitted error
}

// Pull reads the wanted images whole. Once ctx is done, it goes on with what the cache holds.
func (s *Source) Pull(ctx context.Context, wants []Want) []*Pulled {
	all := make([]*Pulled, len(wants))
	for i, want := range wants {
		all[i] = &Pulled{Want: want}
	}
	s.Progress.total.Add(int64(len(wants)))
	each(all, func(p *Pulled) {
		s.pull(ctx, p)
		s.Progress.done.Add(1)
	})
	return all
}

func (s *Source) pull(ctx context.Context, p *Pulled) {
	f, err := s.find(ctx, p.Want)
	if proof, ok := errors.AsType[*absence](err); ok {
		p.Entry = &image.Entry{Ref: p.Ref, Digest: p.Ref.Digest, Published: proof.Published, Fresh: proof.certain}
		return
	}
	if p.Err = err; err != nil {
		var ok bool
		if f, ok = s.remembered(p.Want); !ok {
			return
		}
	}
	entry, omitted, err := s.read(ctx, p.Want, f)
	if err != nil {
		p.Err = cmp.Or(p.Err, err)
		return
	}
	entry.Fresh = p.Err == nil
	p.Entry, p.Omitted = &entry, omitted
}
