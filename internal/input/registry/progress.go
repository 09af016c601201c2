package registry

import (
	"context"
	"fmt"
	"sync/atomic"
)

// Progress counts a Source's work. It may be read while that goes on.
type Progress struct {
	done, total, bytes atomic.Int64
}

func (p *Progress) String() string {
	return fmt.Sprintf("%d of %d images, %d MiB read", p.done.Load(), p.total.Load(), p.bytes.Load()>>20)
}

// meter counts what a layer unpacks to. It also ends that when time is up, which
// the download alone would not: a few bytes can unpack to very many.
type meter struct {
	ctx      context.Context
	progress *Progress
}

func (m meter) Write(p []byte) (int, error) {
	m.progress.bytes.Add(int64(len(p)))
	return len(p), context.Cause(m.ctx)
}
