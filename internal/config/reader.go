package config

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/manifest"
)

// reader collects the settings of a resource, and the first error in it.
type reader struct {
	settings []setting
	err      error
}

// handlers reads the keys that a map may have.
type handlers map[string]func(manifest.Value)

func (r *reader) set(s setting) {
	r.settings = append(r.settings, s)
}

func (r *reader) keep(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) fail(at manifest.Value, format string, args ...any) {
	r.keep(at.Errorf(format, args...))
}

// check records an error, if there is one, as being about a field.
func (r *reader) check(at manifest.Value, err error) {
	if err != nil {
		r.fail(at, "%s: %v", at.Path(), err)
	}
}

// keys hands each value of a map to its handler. A null value is as good as none.
func (r *reader) keys(v manifest.Value, known handlers) {
	for key, value := range r.entries(v) {
		if handle, ok := known[key]; !ok {
			r.fail(value, "unknown key %s; %s", value.Path(), choices(key, slices.Sorted(maps.Keys(known))))
		} else if value.Exists() {
			handle(value)
		}
	}
}

func (r *reader) entries(v manifest.Value) iter.Seq2[string, manifest.Value] {
	if v.Exists() && !v.IsMap() {
		r.fail(v, "%s must be a map of keys and values", v.Path())
	}
	return v.Entries()
}

func (r *reader) items(v manifest.Value) []manifest.Value {
	if !v.IsList() {
		r.fail(v, "%s must be a list", v.Path())
	}
	return v.Items()
}

func (r *reader) text(v manifest.Value) string {
	if !v.IsScalar() {
		r.fail(v, "%s must be a single value", v.Path())
	}
	return v.Text()
}

// asText returns handlers for keys whose value is one string.
func (r *reader) asText(keys ...string) handlers {
	known := handlers{}
	for _, key := range keys {
		known[key] = func(v manifest.Value) { r.parse(key, v, r.text(v)) }
	}
	return known
}

func (r *reader) parse(key string, at manifest.Value, text string) {
	if key == "kubernetesVersion" && !at.IsString() {
		r.fail(at, `%s must be in quotes, as in "1.30": YAML tools read a bare 1.30 as the number 1.3`, at.Path())
	}
	if on, isBool := at.Bool(); isBool && key == "annotate" {
		text = strconv.FormatBool(on)
	}
	set, err := textKeys[key](text)
	r.check(at, err)
	r.set(set)
}

// decodeList reads a list of structs strictly, and shows each to validate.
func decodeList[T any](r *reader, list manifest.Value, validate func(item T, at manifest.Value)) []T {
	var items []T
	for _, at := range r.items(list) {
		var item T
		r.keep(at.Decode(&item))
		validate(item, at)
		items = append(items, item)
	}
	return items
}

// patterns refuses the values whose wildcards are malformed.
func (r *reader) patterns(values ...manifest.Value) {
	for _, v := range values {
		if _, err := path.Match(v.Text(), ""); err != nil {
			r.fail(v, "%s: %q is not a pattern; * stands for any text, and a [ needs its ]", v.Path(), v.Text())
		}
	}
}
