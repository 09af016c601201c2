// Podmend finds the Kubernetes pods that will not start, and repairs their manifests.
//
// With no arguments it is a KRM function for kustomize and kpt, and a filter for
// plain YAML. Run "podmend help" for its commands.
package main

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"github.com/podmend/podmend/internal/cli"
)

func main() {
	paceCollection()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// paceCollection lets the heap reach 80 MiB, not 4, before garbage is first
// collected: most runs end before that, and save a fifth of their time. A run
// that goes on is a large one, for which memory is scarcer than time.
func paceCollection() {
	const atFirst, afterwards = 2000, 70
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(atFirst)
	// A cleanup would tell of the first collection too, but on a busy core only after the heap has doubled.
	go func() {
		for stats := new(debug.GCStats); stats.NumGC == 0; debug.ReadGCStats(stats) {
			time.Sleep(10 * time.Millisecond)
		}
		debug.SetGCPercent(afterwards)
	}()
}
