package workload

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// maxGuessDepth bounds the search below spec. A JobSet's pods lie six levels down.
const maxGuessDepth = 8

// guessPods finds the pod templates in a kind that no table describes.
func guessPods(r *manifest.Resource) []*Pod {
	const withinTemplate = 2 // its spec, and that one's containers
	if !holdsContainers(r.Root().Unplaced().Get("spec"), maxGuessDepth+withinTemplate) {
		return nil
	}
	pods := guessBelow(r.Root().Get("spec"), maxGuessDepth)
	if len(pods) == 1 {
		pods[0].Name = ""
	}
	return pods
}

// holdsContainers reports whether a key for containers lies within so many levels.
// That spares most resources the search, which tries every hint on every key.
func holdsContainers(v manifest.Value, depth int) bool {
	if depth == 0 || v.IsScalar() {
		return false
	}
	for key, value := range v.Entries() {
		if key == "containers" || key == "initContainers" || holdsContainers(value, depth-1) {
			return true
		}
	}
	return slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return holdsContainers(item, depth-1) })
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
		if value.IsScalar() {
			continue
		}
		switch hint := hintFor(key); {
		case hint != nil && !hint.Pod:
		case hint != nil && (isPodSpec(value.Get("spec")) || isPodSpec(value)):
			pods = append(pods, guessPod(value))
		default:
			pods = append(pods, guessBelow(value, depth-1)...)
		}
	}
	return pods
}

// keyHint is one entry of guess.yaml.
type keyHint struct {
	Keys   []string `yaml:"keys"`
	Pod    bool     `yaml:"pod"`
	Source string   `yaml:"source"`
}

var (
	//go:embed guess.yaml
	hintTable string
	keyHints  = manifest.Table[[]keyHint](hintTable)
)

func hintFor(key string) *keyHint {
	key = strings.ToLower(key)
	for i, hint := range keyHints() {
		if slices.ContainsFunc(hint.Keys, func(pattern string) bool { return matches(pattern, key) }) {
			return &keyHints()[i]
		}
	}
	return nil
}

// guessPod reads a pod template or a bare pod spec.
func guessPod(v manifest.Value) *Pod {
	layout := PodLayout{PodSpec: ".", Partial: true, Templated: true, guessed: true}
	if isPodSpec(v.Get("spec")) {
		layout.PodSpec, layout.Template = "", "."
	}
	p := layout.read(v, false)
	p.Name = v.Path()
	return p
}

// isPodSpec reports whether v has containers as Kubernetes writes them: named,
// and with an image, if any, that is one string.
func isPodSpec(v manifest.Value) bool {
	containers := slices.Concat(v.Get("initContainers").Items(), v.Get("containers").Items())
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c manifest.Value) bool {
		return c.TextOf("name") == "" || c.Get("image").IsMap()
	})
}
