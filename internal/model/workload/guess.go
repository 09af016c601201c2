package workload

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// maxGuessDepth bounds the search below spec. A JobSet's pods lie six levels down.
const maxGuessDepth = 8

// guessPods finds the pod templates in a kind that no table describes.
func guessPods(r *manifest.Resource) []*Pod {
	pods := guessBelow(r.Root().Get("spec"), maxGuessDepth)
	if len(pods) == 1 {
		pods[0].Name = ""
	}
	return pods
}

func guessBelow(v manifest.Value, depth int) []*Pod {
	// An embedded object is meant for another place, or is only a pattern.
	if depth == 0 || v.Has("apiVersion") && v.Has("kind") {
		return nil
	}
	var pods []*Pod
	for _, item := range v.Items() {
		pods = append(pods, guessBelow(item, depth-1)...)
	}
	for key, value := range v.Entries() {
		key = strings.ToLower(key)
		if value.IsScalar() || holdsPatterns(key) {
			continue
		}
		if layout, ok := guessLayout(key, value); ok {
			p := layout.read(value)
			p.Name = value.Path()
			pods = append(pods, p)
		} else {
			pods = append(pods, guessBelow(value, depth-1)...)
		}
	}
	return pods
}

// holdsPatterns tells the keys under which a pod's fields are matched, patched or templated.
func holdsPatterns(key string) bool {
	return slices.ContainsFunc([]string{"patch", "pattern", "values", "match", "mutat", "schema"},
		func(word string) bool { return strings.Contains(key, word) })
}

func guessLayout(key string, v manifest.Value) (layout PodLayout, ok bool) {
	layout = PodLayout{Partial: true, Templated: true, guessed: true}
	if !strings.Contains(key, "template") && !strings.HasSuffix(key, "podspec") && key != "pod" {
		return layout, false
	}
	if isPodSpec(v.Get("spec")) {
		layout.Template = "."
		return layout, true
	}
	layout.PodSpec = "."
	return layout, isPodSpec(v)
}

// isPodSpec reports whether v has containers as Kubernetes writes them: named,
// and with an image, if any, that is one string.
func isPodSpec(v manifest.Value) bool {
	containers := slices.Concat(v.Get("initContainers").Items(), v.Get("containers").Items())
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c manifest.Value) bool {
		return c.TextOf("name") == "" || c.Get("image").IsMap()
	})
}
