package chart

import (
	"context"
	"sync"
	"time"
)

// budget is a time limit that runs only while something is being fetched, and not while charts are rendered in between.
type budget struct {
	mu       sync.Mutex
	left     time.Duration
	active   int
	deadline time.Time // while active
}

// spend runs the clock until done is called.
func (b *budget) spend(ctx context.Context) (limited context.Context, done func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.active++; b.active == 1 {
		b.deadline = time.Now().Add(b.left)
	}
	limited, cancel := context.WithDeadline(ctx, b.deadline)
	return limited, func() {
		cancel()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.active, b.left = b.active-1, time.Until(b.deadline)
	}
}
