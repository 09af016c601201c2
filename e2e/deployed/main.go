// Command deployed prints, as JSON, the objects that podmend takes each Flux or Argo CD object of a folder to deploy.
// The tests of e2e/flux and e2e/argocd compare that with the real tools, whose dependencies keep them from linking podmend.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strings"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/deployed"
)

func main() {
	in, err := app.Load(context.Background(), app.Options{}, os.Args[1:], nil)
	if err == nil {
		err = errors.Join(in.Failures()...)
	}
	if err != nil {
		log.Fatal(err)
	}
	byDeployer := map[string][]any{}
	for _, a := range in.Apps {
		name, _, _ := strings.Cut(a.Deployer(), " (")
		for _, r := range a.Resources() {
			byDeployer[name] = append(byDeployer[name], deployed.Plain(r.Root()))
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(byDeployer); err != nil {
		log.Fatal(err)
	}
}
