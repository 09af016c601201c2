package gitops

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/input/argocd"
	"github.com/podmend/podmend/internal/input/flux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
)

// Mentioned reports whether a text may hold an object that deploys something.
func Mentioned(text []byte) bool {
	hasGroup := bytes.Contains(text, []byte(".toolkit.fluxcd.io/")) || bytes.Contains(text, []byte("argoproj.io/v1"))
	return hasGroup && deployingKind().Match(text)
}

var deployingKind = memo.Regexp(`kind\W+(?i:Kustomization|HelmRelease|Application)`)

// Deploys reports whether a resource deploys something, or would if its kind were not misspelt.
func Deploys(r *manifest.Resource) bool {
	return meantKind(r) != "" && r.Root().Has("spec") && !r.IsLocalConfig()
}

// deployingKinds holds them by their group.
var deployingKinds = sync.OnceValue(func() map[string][]string {
	kinds := map[string][]string{}
	for _, kind := range []string{flux.Kustomization, flux.HelmRelease, argocd.Application, argocd.ApplicationSet} {
		bare, group, _ := strings.Cut(kind, ".")
		kinds[group] = append(kinds[group], bare)
	}
	return kinds
})

// meantKind returns the deploying kind of a resource's group that it has or misspells, or "".
func meantKind(r *manifest.Resource) string {
	kinds := deployingKinds()[r.Group()]
	if slices.Contains(kinds, r.Kind) {
		return r.Kind
	}
	meant, _ := suggest.Nearest(r.Kind, kinds)
	return meant
}
