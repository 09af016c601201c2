// Podmend finds the Kubernetes pods that will not start, and repairs their manifests.
//
// With no arguments it is a KRM function for kustomize and kpt, and a filter for
// plain YAML. Run "podmend help" for its commands.
package main

import (
	"context"
	"os"

	"github.com/podmend/podmend/internal/cli"
	"github.com/podmend/podmend/internal/lib/garbage"
	"github.com/podmend/podmend/internal/model/apiserver"
)

func main() {
	garbage.Pace()
	go apiserver.Prepare() // while the input is read
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
