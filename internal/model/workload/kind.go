package workload

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
)

// Kind says where some kinds of resource keep their pods. The built-in table
// and the config's workloads share this format, which docs/workloads.md describes.
type Kind struct {
	// Group is the API group, empty for the core one. In it and in Kinds, * stands for any text.
	Group string   `yaml:"group"`
	Kinds []string `yaml:"kinds"`
	// Source names the public definition that the entry follows.
	Source string `yaml:"source"`
	// Pods is empty for kinds that only look as if they held some.
	Pods []PodLayout `yaml:"pods"`
}

var (
	//go:embed kubernetes.yaml
	kubernetesTable string
	//go:embed kinds.yaml
	customTable string

	kubernetesKinds = manifest.Table[[]Kind](kubernetesTable)
	customKinds     = manifest.Table[[]Kind](customTable)
)

// Kinds finds the pods in resources of any kind. It is safe for concurrent use.
type Kinds struct {
	extra []Kind
	loose bool
	// found holds nil for a kind that no table describes.
	found memo.Map[groupKind, *Kind]
}

type groupKind struct{ group, kind string }

// NewKinds returns the built-in kinds, and extra ones that beat them.
// loose says that the resources are read from files as they lie, with no build.
func NewKinds(extra []Kind, loose bool) *Kinds {
	return &Kinds{extra: extra, loose: loose}
}

// Pods reads the pods that a resource asks for.
func (k *Kinds) Pods(r *manifest.Resource) []*Pod {
	if !IsDeployed(r) {
		return nil
	}
	key := groupKind{r.Group(), r.Kind}
	kind := k.found.Get(key, func() *Kind { return findKind(key, k.extra) })
	if kind == nil {
		return guessPods(r)
	}
	var pods []*Pod
	for i := range kind.Pods {
		pods = append(pods, kind.Pods[i].pods(r, k.MayBePatch(r))...)
	}
	return pods
}

// IsDeployed reports whether the resource is meant for a cluster.
func IsDeployed(r *manifest.Resource) bool {
	return r.APIVersion != "" && r.Kind != "" && !r.IsLocalConfig()
}

// findKind returns the first entry that covers a kind, or nil. The extra ones come first.
func findKind(key groupKind, extra []Kind) *Kind {
	for _, load := range []func() []Kind{func() []Kind { return extra }, kubernetesKinds, customKinds} {
		table := load()
		if i := slices.IndexFunc(table, func(k Kind) bool { return k.covers(key.group, key.kind) }); i >= 0 {
			return &table[i]
		}
	}
	return nil
}

func (k *Kind) covers(group, kind string) bool {
	return matches(k.Group, group) && slices.ContainsFunc(k.Kinds, func(pattern string) bool { return matches(pattern, kind) })
}

func matches(pattern, name string) bool {
	// Few names hold the text between the outer stars, and that is much quicker to tell.
	if core := strings.Trim(pattern, "*"); !strings.Contains(name, core) && !strings.ContainsAny(core, `*?[\`) {
		return false
	}
	return wildcard.Match(pattern, name)
}
