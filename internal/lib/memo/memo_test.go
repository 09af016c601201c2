package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestMapComputesEachKeyOnce(t *testing.T) {
	var squares Map[int, int]
	var calls atomic.Int64
	var callers sync.WaitGroup
	for i := range 100 {
		callers.Go(func() {
			n := i % 10
			if got := squares.Get(n, func() int { calls.Add(1); return n * n }); got != n*n {
				t.Errorf("the value of %d is %d", n, got)
			}
		})
	}
	if callers.Wait(); calls.Load() != 10 {
		t.Errorf("ten keys took %d calls", calls.Load())
	}
}

func TestMapTriesAgainAfterAPanic(t *testing.T) {
	var m Map[string, int]
	if !panics(func() { m.Get("a", func() int { panic("bug") }) }) {
		t.Error("the panic was lost")
	}
	if got := m.Get("a", func() int { return 1 }); got != 1 {
		t.Errorf("got %d", got)
	}
}

func TestRegexpCompilesOnce(t *testing.T) {
	digits := Regexp(`^\d+$`)
	if first := digits(); !first.MatchString("12") || digits() != first {
		t.Errorf("got %p, and then %p", first, digits())
	}
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func TestAClearedMapComputesAgain(t *testing.T) {
	var m Map[string, int]
	m.Get("a", func() int { return 1 })
	m.Clear()
	if got := m.Get("a", func() int { return 2 }); got != 2 {
		t.Errorf("got %d", got)
	}
}
