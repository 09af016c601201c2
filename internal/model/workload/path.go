package workload

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/podmend/podmend/internal/manifest"
)

// Path leads to a field: keys joined by dots, as in spec.template. A key that
// ends in [] goes through each item of a list. "." stays in place, a leading
// "$." starts at the top of the resource, and of "a | b" the first that exists
// counts, or else the first. The empty path leads nowhere.
type Path string

// UnmarshalText refuses a path that is malformed.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	for alternative := range strings.SplitSeq(string(text), "|") {
		if len(text) > 0 && !isPath(strings.TrimSpace(alternative)) {
			return fmt.Errorf("%q is not a path such as spec.template or $.spec.workers[].podSpec", text)
		}
	}
	return nil
}

func isPath(text string) bool {
	for key := range strings.SplitSeq(strings.TrimPrefix(text, "$."), ".") {
		key = strings.TrimSuffix(key, "[]")
		if key == "" || strings.ContainsFunc(key, cannotBeInKey) {
			return text == "."
		}
	}
	return true
}

func cannotBeInKey(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit) && !strings.ContainsRune("-_", r)
}

// Field returns the one place that the path names, whether or not it exists.
func (p Path) Field(from manifest.Value) manifest.Value {
	places := p.Places(from)
	if len(places) != 1 {
		return manifest.Value{}
	}
	return places[0]
}

// objects returns the maps that the path names.
func (p Path) objects(from manifest.Value) []manifest.Value {
	return slices.DeleteFunc(p.Places(from), func(v manifest.Value) bool { return !v.IsMap() })
}

// list returns the list whose items the path names, if it is a plain one.
func (p Path) list(from manifest.Value) manifest.Value {
	list, ok := strings.CutSuffix(string(p), "[]")
	if !ok || strings.ContainsAny(list, "[|") {
		return manifest.Value{}
	}
	return Path(list).Field(from)
}

// Places returns every place that the path names, whether or not it exists.
func (p Path) Places(from manifest.Value) []manifest.Value {
	if p == "" {
		return nil
	}
	first, others, _ := strings.Cut(string(p), "|")
	places := follow(nil, from, strings.TrimSpace(first))
	if !slices.ContainsFunc(places, manifest.Value.Exists) {
		if other := Path(others).Places(from); slices.ContainsFunc(other, manifest.Value.Exists) {
			return other
		}
	}
	return places
}

// follow appends the places that a path without alternatives names.
func follow(places []manifest.Value, from manifest.Value, path string) []manifest.Value {
	if path == "" || path == "." {
		return append(places, from)
	}
	key, rest, _ := strings.Cut(path, ".")
	if key == "$" {
		return follow(places, from.Resource().Root(), rest)
	}
	key, each := strings.CutSuffix(key, "[]")
	if !each {
		return follow(places, from.Get(key), rest)
	}
	if !from.Has(key) {
		return places
	}
	items := from.Get(key).Items()
	if rest == "" && places == nil {
		return items
	}
	for _, item := range items {
		places = follow(places, item, rest)
	}
	return places
}

// either returns the first value that exists, or else the first that could be written.
func either(values ...manifest.Value) manifest.Value {
	for _, usable := range []func(manifest.Value) bool{manifest.Value.Exists, manifest.Value.Valid} {
		if i := slices.IndexFunc(values, usable); i >= 0 {
			return values[i]
		}
	}
	return manifest.Value{}
}
