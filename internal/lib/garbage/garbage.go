// Package garbage trades memory for time. Left to itself, Go would spend a quarter of a run on collecting garbage.
package garbage

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// smallPercent lets the heap reach 80 MiB, not 4, before the first collection. Most runs end before that.
	smallPercent = 2000
	// inputFactor times the input puts that off further. A run keeps about half as much until it ends, and few allocate much more.
	inputFactor = 9
	// leastGarbage is how much may gather between two collections, however little is in use.
	leastGarbage = 64 << 20
	// largePercent is for a large heap, such as an image's list of files, for which memory is scarcer than time.
	largePercent = 70
	// largeInputPercent takes its place for a large input, whose many small objects are slow to mark.
	largeInputPercent = 200
)

var inputSize atomic.Uint64

// NoteInput tells [Pace] that so many more bytes of manifests are about to be parsed.
func NoteInput(size int) { inputSize.Add(uint64(max(size, 0))) }

// Pace steers the collector for the rest of the process, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(smallPercent)
	// A cleanup would tell of each collection too, but on a busy core only after the heap has doubled.
	go func() {
		sample, before := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, smallPercent
		for range time.Tick(20 * time.Millisecond) {
			metrics.Read(sample)
			if percent := percentFor(sample[0].Value.Uint64(), inputSize.Load()); percent != before {
				debug.SetGCPercent(percent)
				before = percent
			}
		}
	}()
}

// percentFor returns the GOGC for a heap of which so many bytes were in use after the last collection, or 0 before the first.
func percentFor(live, input uint64) int {
	const firstAt = 4 << 20 // with a GOGC of 100
	first := int(max(100*inputFactor*input/firstAt, smallPercent))
	switch {
	case live == 0:
		return first
	case first > smallPercent:
		return largeInputPercent
	}
	return int(min(max(100*leastGarbage/live, largePercent), smallPercent))
}
