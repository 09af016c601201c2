package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"
)

// Bounds on the work for one command line. Past any of them the rest is unknown.
const (
	maxPaths = 64
	maxSteps = 50_000
	// maxImageSteps takes the place of maxSteps and maxDetourSteps once a script of the image has been read.
	maxImageSteps = 100_000
	// maxDetourSteps is for all paths after the first.
	maxDetourSteps = 2500
	// maxIdleSteps takes its place once further paths can prove no fault.
	maxIdleSteps  = 600
	maxDepth      = 200
	maxIterations = 256
	maxText       = 64 << 10
	maxScript     = 256 << 10
	maxEntries    = 256
	// maxFrames bounds the stack under the parser, which recurses as deep as a script nests.
	maxFrames = 10_000
)

// A step is about the work of one plain statement. Each of these amounts counts as one step.
const (
	bytesPerStep  = 64 // of a value
	parsedPerStep = 16 // bytes of a script
	namesPerStep  = 8
	copiedPerStep = 256 // items of a list
)

// spend charges for work, and reports whether it was within the bound. All paths share one account.
func (e *explorer) spend(steps int) bool {
	e.steps += steps
	return e.steps <= maxSteps || len(e.imageScripts) > 0 && e.steps <= maxImageSteps
}

// weight is the cost of going once over the files that this path has written.
func (t *trace) weight() int {
	return len(t.changed) / namesPerStep
}

var errTooDeep = errors.New("the script nests too deep")

// shallowReader fails when it is called from too deep a stack. The parser has no
// limit of its own, and reads a kilobyte at a time; an overflow cannot be recovered.
type shallowReader struct {
	rest io.Reader
	// unchecked counts the bytes that were read since the last look at the stack.
	unchecked int
}

func readerOf(script string) io.Reader {
	return &shallowReader{rest: strings.NewReader(script)}
}

func (r *shallowReader) Read(p []byte) (int, error) {
	// A text cannot nest deeper than it is long, and a look at the stack is slow.
	const harmless = 4 << 10
	if r.unchecked > harmless {
		r.unchecked = 0
		if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
			return 0, errTooDeep
		}
	}
	n, err := r.rest.Read(p)
	r.unchecked += n
	return n, err
}
