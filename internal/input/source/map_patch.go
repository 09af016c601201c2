package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// patch is one document of a kustomization's patch: a partial object, or a list of JSON patch operations.
type patch struct {
	body   manifest.Value
	target manifest.Value // absent when the body names its target
	inline manifest.Value // the scalar that holds the patch's text, unless a file does
}

// patchesOf returns a kustomization's patches, the last applied first.
func (s *sources) patchesOf(k kustomization) []patch {
	var patches []patch
	for _, key := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		for _, entry := range k.Get(key).Items() {
			path, inline := entry.Get("path"), entry.Get("patch")
			if entry.IsScalar() {
				path, inline = entry, entry
			}
			documents := s.read(k.path(path.Text()))
			if len(documents) > 0 {
				inline = manifest.Value{}
			} else if file, err := Parse("", inline.Text()); err == nil {
				documents = file.Resources()
			}
			for _, document := range documents {
				patches = append(patches, patch{document.Root(), entry.Get("target"), inline})
			}
		}
	}
	slices.Reverse(patches)
	return patches
}

// find returns the patch's value that became a built one. document, which may be nil, is the unpatched resource.
func (p patch) find(built manifest.Value, route []hop, document *manifest.Resource) (manifest.Value, bool) {
	if !p.selects(built.Resource(), document) {
		return manifest.Value{}, false
	}
	if !p.body.IsList() {
		found, whole := follow(p.body, route)
		return found, whole && became(found, built)
	}
	for _, operation := range slices.Backward(p.body.Items()) {
		if rest, ok := below(operation, route); ok {
			if found, whole := follow(operation.Get("value"), rest); whole && became(found, built) {
				return found, true
			}
		}
	}
	return manifest.Value{}, false
}

// selects reports whether the patch may apply to a resource. It errs towards
// yes, since the patch must also hold the very value that was built.
func (p patch) selects(built, document *manifest.Resource) bool {
	kind, name := p.body.TextOf("kind"), p.body.TextOf("metadata", "name")
	if p.target.Exists() {
		kind, name = p.target.TextOf("kind"), p.target.TextOf("name")
	}
	isPattern := func(s string) bool { return s == "" || strings.ContainsAny(s, `*+?|([\`) }
	if !isPattern(kind) && kind != built.Kind {
		return false
	}
	if isPattern(name) {
		matched, _ := regexp.MatchString(name, built.Name)
		return matched
	}
	return strings.Contains(built.Name, name) && (document == nil || strings.Contains(name, document.Name))
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// below returns what is left of a route under the value that a JSON patch operation writes.
func below(operation manifest.Value, route []hop) ([]hop, bool) {
	tokens := strings.Split(operation.TextOf("path"), "/")[1:]
	value := operation.Get("value")
	if operation.TextOf("op") == "test" || !value.Exists() || len(tokens) > len(route) {
		return nil, false
	}
	for i, token := range tokens {
		switch h := route[i]; {
		case h.Index < 0 && h.Key == pointerEscapes.Replace(token):
		case h.Index >= 0 && token == strconv.Itoa(h.Index):
		case h.Index >= 0 && i == len(tokens)-1 && sameItem(value, h.built): // appended, or moved since
		default:
			return nil, false
		}
	}
	return route[len(tokens):], true
}

// position places a span of the patch in the file that holds its text.
func (p patch) position(at manifest.Span) manifest.Position {
	if p.inline.Exists() {
		at = Inside(p.inline, at)
	}
	return at.Position()
}
