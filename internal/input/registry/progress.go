package registry

import (
	"fmt"
	"sync/atomic"
)

// Progress counts a Locker's work. It may be read while that goes on.
type Progress struct {
	done, total atomic.Int64
	bytes       byteCount
}

func (p *Progress) String() string {
	return fmt.Sprintf("%d of %d images, %d MiB read", p.done.Load(), p.total.Load(), p.bytes.Load()>>20)
}

// byteCount is a writer that only counts.
type byteCount struct{ atomic.Int64 }

func (c *byteCount) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}
