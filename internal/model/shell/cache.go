package shell

import (
	"regexp"
	"sync/atomic"

	"github.com/podmend/podmend/internal/lib/memo"
)

// maxCached bounds the bytes of the scripts that are kept parsed. Their trees take about twenty times as much.
const maxCached = 512 << 10

// leastCached is what a script counts for on top of its text, since the parser allocates nodes in batches.
const leastCached = 512

// Cache holds parsed scripts and patterns, which each walk of a pod meets again, and so do
// all pods of one image or chart. It is safe for concurrent use, and its zero value is empty.
type Cache struct {
	scripts memo.Map[string, *parsed]
	// size counts the bytes of the scripts.
	size     atomic.Int64
	patterns memo.Map[string, *regexp.Regexp]
	options  memo.Map[string, *regexp.Regexp]
}

// parse starts afresh once the cache is full. Whoever holds a script keeps it, and nobody may change one.
func (c *Cache) parse(text string) *parsed {
	return c.scripts.Get(text, func() *parsed {
		if c.size.Add(int64(len(text))+leastCached) > maxCached {
			c.size.Store(0)
			c.scripts.Clear()
		}
		return parseScript(text)
	})
}
