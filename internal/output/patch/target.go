package patch

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// target selects a resource as it is when the kustomization's patches are applied.
type target struct{ group, kind, name, namespace string }

func (k *kustomization) targetOf(r *manifest.Resource) target {
	t := target{r.Group(), r.Kind, build.UnhashedName(r), r.Namespace}
	if k.list() == earlyPatches {
		t.name = strings.TrimPrefix(strings.TrimSuffix(t.name, k.setting("nameSuffix").Text()), k.setting("namePrefix").Text())
	}
	if k.setting("namespace").Exists() {
		t.namespace = ""
	}
	return t
}

// readTarget is the reverse of literal.
func readTarget(v manifest.Value) target {
	text := func(key string) string { return strings.ReplaceAll(v.TextOf(key), `\`, "") }
	return target{text("group"), text("kind"), text("name"), text("namespace")}
}

func (t target) literal() manifest.Literal {
	var pairs []manifest.Pair
	// kustomize takes the name for a regular expression.
	for _, part := range [][2]string{{"group", t.group}, {"kind", t.kind}, {"name", regexp.QuoteMeta(t.name)}, {"namespace", t.namespace}} {
		if key, value := part[0], part[1]; value != "" {
			pairs = append(pairs, manifest.Pair{Key: key, Value: manifest.String(value)})
		}
	}
	return manifest.Map(pairs...)
}

// selections tells which built resources each target selects. kustomize goes by the name and the namespace
// that a resource has in its own file too, so the target for one copy of a base can select the other copies.
func (k *kustomization) selections() map[target][]*manifest.Resource {
	selected := map[target][]*manifest.Resource{}
	sources := k.app.Map()
	for _, r := range k.app.Resources() {
		now, written := k.targetOf(r), cmp.Or(sources.Document(r), r)
		targets := map[target]bool{}
		for _, name := range []string{now.name, written.Name} {
			for _, namespace := range []string{"", now.namespace, cmp.Or(written.Namespace, "default")} {
				targets[target{now.group, now.kind, name, namespace}] = true
			}
		}
		for t := range targets {
			selected[t] = append(selected[t], r)
		}
	}
	return selected
}
