package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// showProgress keeps one line of a terminal current until stop is called. Elsewhere it is silent.
func showProgress(w io.Writer, progress fmt.Stringer) (stop func()) {
	if styleOf(w).Width == 0 {
		return func() {}
	}
	const eraseLine = "\r\x1b[K"
	done := make(chan struct{})
	var painter sync.WaitGroup
	painter.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				fmt.Fprint(w, eraseLine, "podmend: ", progress)
			case <-done:
				fmt.Fprint(w, eraseLine)
				return
			}
		}
	})
	return func() {
		close(done)
		painter.Wait()
	}
}
