package memo

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"
)

// Passed wraps a slow test of texts that often repeat, so that it is not made again for
// one that lately passed. It takes a fixed amount of memory, and is safe for concurrent use.
func Passed(test func(string) bool) func(string) bool {
	const slots = 512 // one page
	recent := sync.OnceValue(func() *[slots]atomic.Pointer[string] { return new([slots]atomic.Pointer[string]) })
	seed := maphash.MakeSeed()
	return func(text string) bool {
		slot := &recent()[maphash.String(seed, text)%slots]
		if known := slot.Load(); known != nil && *known == text {
			return true
		}
		passes := test(text)
		if passes {
			// The text may be part of a large input, which must not be kept alive.
			slot.Store(new(strings.Clone(text)))
		}
		return passes
	}
}
