// Package memo puts work off until it is needed, and does it once.
package memo

import (
	"regexp"
	"sync"
	"sync/atomic"
)

// Map holds a value for each key. It is safe for concurrent use, and its zero value is empty.
type Map[K comparable, V any] struct {
	entries sync.Map // from a K to its *entry[V]
}

type entry[V any] struct {
	mu    sync.Mutex
	done  atomic.Bool
	value V
}

// Get returns the key's value. The first caller computes it, and others wait for
// that. If compute panics, the next caller tries again.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	stored, ok := m.entries.Load(key)
	if !ok {
		stored, _ = m.entries.LoadOrStore(key, new(entry[V]))
	}
	e := stored.(*entry[V])
	if e.done.Load() {
		return e.value
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.done.Load() {
		e.value = compute()
		e.done.Store(true)
	}
	return e.value
}

// Clear forgets all values.
func (m *Map[K, V]) Clear() { m.entries.Clear() }

// Regexp is [regexp.MustCompile] on first use. Compiling them all would take a tenth of a usual run.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
