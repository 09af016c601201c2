// Package parallel spreads independent work over the available cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in the order of the items.
func Map[T, R any](items []T, f func(T) R) []R {
	return mapWith(runtime.GOMAXPROCS(0), items, f)
}

// MapSharing is [Map] for items that at times wait for work which they share. Spare goroutines keep the cores busy meanwhile.
func MapSharing[T, R any](items []T, f func(T) R) []R {
	return mapWith(2*runtime.GOMAXPROCS(0), items, f)
}

func mapWith[T, R any](workers int, items []T, f func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			results[i] = f(items[i])
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, len(items)) - 1 {
		helpers.Go(func() {
			reserveStack(false)
			work()
		})
	}
	// The caller works too: waking another thread and growing its stack would slow a short run.
	work()
	helpers.Wait()
	return results
}

// reserveStack gives a new goroutine a stack of the usual size at once, while there is next to nothing to copy.
// Go would double it several times, and adjust every frame each time. Entering the function makes room
// for its frame; filling that would only touch fresh memory.
//
//go:noinline
func reserveStack(fill bool) {
	if fill {
		var frame [48 << 10]byte
		runtime.KeepAlive(&frame)
	}
}
