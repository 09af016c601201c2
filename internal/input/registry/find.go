package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
)

// target is what a name stands for: one image, or an index of them.
type target struct {
	Manifest v1.Descriptor
	// Refused is when the registry last refused it to a client without a login. It is zero for a public image.
	Refused time.Time
}

// found is a target, and the name under which it was found.
type found struct {
	target
	at image.Ref
}

// entry starts the entry of the wanted image. What a mirror demands says nothing of the registry that the pod names.
func (f found) entry(want Want) image.Entry {
	private := !f.Refused.IsZero() && f.at == want.Ref
	return image.Entry{Ref: want.Ref, Digest: cmp.Or(want.Ref.Digest, f.Manifest.Digest.String()), Published: image.Published{Private: private}}
}

// places returns the names to ask for: the mirror's, and then the pod's own.
func (w Want) places() []image.Ref {
	return slices.Compact([]image.Ref{w.Ref.Mirrored(w.Mirrors), w.Ref})
}

// find looks an image up. The error is an [*absence] when that proves that there is none.
func (s *Source) find(ctx context.Context, want Want) (found, error) {
	if want.Ref.Digest != "" {
		if f, ok := s.remembered(want); ok {
			return f, nil
		}
	}
	first := want.places()[0]
	defer s.lookups.Get(first.Registry, func() slots { return make(slots, lookupsAtOnce) }).take()()
	var mirrorErr error
	if isMirrored := first != want.Ref; isMirrored {
		f, err := s.resolve(ctx, first)
		if err == nil {
			return f, nil
		}
		mirrorErr = err
	}
	f, err := s.resolve(ctx, want.Ref)
	if err == nil {
		return f, nil
	}
	// A mirror may fetch an image on demand, and one that did not answer may have it.
	if !want.Ref.InMirror(want.Mirrors) && (mirrorErr == nil || FailureOf(mirrorErr) == absent) {
		if proof, ok := s.origin.absence(ctx, want.Ref, err); ok {
			return found{}, proof
		}
	}
	if mirrorErr != nil {
		return found{}, fmt.Errorf("%w; its mirror: %w", explain(err), explain(mirrorErr))
	}
	return found{}, explain(err)
}

func (s *Source) resolve(ctx context.Context, ref image.Ref) (found, error) {
	last, _ := s.lastTarget(ref)
	now, err := s.origin.resolve(ctx, ref, last)
	if err != nil {
		return found{}, err
	}
	if now.Manifest.Digest != last.Manifest.Digest || !now.Refused.Equal(last.Refused) {
		data, err := json.Marshal(now)
		if err != nil {
			return found{}, err
		}
		s.cache.Put(targetKey(ref), data)
	}
	return found{now, ref}, nil
}

// remembered returns what an earlier run found.
func (s *Source) remembered(want Want) (found, bool) {
	for _, ref := range want.places() {
		if last, ok := s.lastTarget(ref); ok {
			return found{last, ref}, true
		}
	}
	return found{}, false
}

func (s *Source) lastTarget(ref image.Ref) (last target, ok bool) {
	data, ok := s.cache.Get(targetKey(ref))
	if !ok || json.Unmarshal(data, &last) != nil {
		return target{}, false
	}
	return last, true
}

func targetKey(ref image.Ref) string {
	return "target 1 " + ref.Name() + " " + cmp.Or(ref.Digest, ref.Tag)
}
