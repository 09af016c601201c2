// Package chart fetches Helm charts, by version range, from chart repositories and OCI registries.
package chart

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/registry"
	"github.com/podmend/podmend/internal/lib/memo"
)

// Store fetches each chart and index once, for one run. It is safe for concurrent use. A nil Store refuses to fetch.
type Store struct {
	registries *registry.Source
	web        *registry.Web
	budget     *budget
	archives   memo.Map[build.ChartRef, result[[]byte]]
	indexes    memo.Map[string, result[index]]
}

type result[T any] struct {
	value T
	err   error
}

func resultOf[T any](value T, err error) result[T] { return result[T]{value, err} }

// NewStore returns a Store that keeps charts in the cache of from, and waits for the network no longer than limit in all.
func NewStore(from *registry.Source, limit time.Duration) *Store {
	return &Store{registries: from, web: registry.NewWeb(), budget: &budget{left: limit}}
}

// Fetch implements [build.Charts].
func (s *Store) Fetch(ctx context.Context, ref build.ChartRef) ([]byte, error) {
	if s == nil {
		return nil, &build.UnavailableError{Reason: "the chart " + ref.String() + " is remote", Cure: "Pass --pull."}
	}
	r := s.archives.Get(ref, func() result[[]byte] {
		ctx, done := s.budget.spend(ctx)
		defer done()
		return resultOf(s.fetch(ctx, ref))
	})
	if r.err == nil {
		return r.value, nil
	}
	cure := "Check the chart's address and version, and that this machine may read it."
	if errors.Is(r.err, context.DeadlineExceeded) {
		cure = "Run it again, as what was fetched is cached, or raise --pull-timeout."
	}
	// An error hides only the password of a URL, and a token often stands in place of the user.
	cause := build.WithoutLogin(r.err.Error())
	return nil, &build.UnavailableError{Reason: fmt.Sprintf("the chart %s cannot be fetched: %s", ref, cause), Cure: cure}
}

func (s *Store) fetch(ctx context.Context, ref build.ChartRef) ([]byte, error) {
	get := func() ([]byte, error) {
		if strings.HasPrefix(ref.Repository, build.OCIScheme) {
			return s.fromRegistry(ctx, ref)
		}
		return s.fromIndex(ctx, ref)
	}
	if !isExact(ref.Version) {
		return get()
	}
	// A published version does not change, so a later run need not ask for it at all.
	return s.registries.Kept(fmt.Sprintf("chart %q", ref.Repository+" "+ref.Name+" "+ref.Version), get)
}
