package manifest

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Value is a place in a resource, whether anything is there or not. It follows
// aliases and merge keys. Every method is safe on the zero Value and on any
// shape of data. Two Values are == when they name the same place in the same
// version of a resource.
type Value struct {
	resource *Resource
	node     *node // never an alias; nil when nothing is there
	path     path
}

// Valid is false for the zero Value and all below it: no such field can be written.
func (v Value) Valid() bool { return v.resource != nil }

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return !v.node.isNull() }

// IsNull reports whether the value is there and null.
func (v Value) IsNull() bool { return v.node != nil && v.node.isNull() }

// IsMap reports whether the value is a map.
func (v Value) IsMap() bool { return v.node.is(mapNode) }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.node.is(listNode) }

// IsScalar reports whether the value is a scalar other than null.
func (v Value) IsScalar() bool { return v.node.is(scalarNode) && v.Exists() }

// IsString reports whether Kubernetes reads the value as a string, which a bare 80 or yes is not.
func (v Value) IsString() bool { return v.node.isString() }

// IsNumber reports whether Kubernetes reads the value as an integer or a float.
func (v Value) IsNumber() bool {
	return v.node.is(scalarNode) && (v.node.typ == intType || v.node.typ == floatType)
}

// Get returns the place that the keys lead to.
func (v Value) Get(keys ...string) Value {
	var buffer [4]Step
	if v = v.peek(keys); v.Valid() {
		v.path = v.path.with(appendKeys(buffer[:0], keys)...)
	}
	return v
}

func (v Value) pathTo(steps ...Step) path {
	if !v.Valid() {
		return ""
	}
	return v.path.with(steps...)
}

// Unplaced returns what v holds without its place. It and all below it read the same, in a
// fraction of the time, but are not Valid: they have no path, parent or position.
func (v Value) Unplaced() Value { return Value{node: v.node} }

// Items returns a list's items, and nil for anything else.
func (v Value) Items() []Value {
	if v.Len() == 0 {
		return nil
	}
	items := make([]Value, v.Len())
	for i := range items {
		items[i] = Value{v.resource, v.node.kids()[i].resolve(), v.pathTo(Step{Index: i})}
	}
	return items
}

// Len counts a list's items, and is 0 for anything else.
func (v Value) Len() int {
	if !v.IsList() {
		return 0
	}
	return len(v.node.kids())
}

// Each returns a key's value in each item of a list that has one.
func (v Value) Each(key string) []Value {
	return v.AppendWhere(nil, func(string) bool { return true }, key)
}

// AppendWhere appends what the keys lead to in each item of a list, if that exists and its text passes a test.
func (v Value) AppendWhere(values []Value, test func(text string) bool, keys ...string) []Value {
	for i := range v.Len() {
		if found := (Value{node: v.node.kids()[i].resolve()}).peek(keys); found.Exists() && test(found.Text()) {
			var buffer [4]Step
			path := v.pathTo(appendKeys(append(buffer[:0], Step{Index: i}), keys)...)
			values = append(slices.Grow(values, v.Len()-i), Value{v.resource, found.node, path})
		}
	}
	return values
}

// Entries yields each key of a map once, in the order written, merged keys last.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsMap() {
			return
		}
		for entry := range slices.Chunk(v.node.content(), 2) {
			key := entry[0].text
			if !yield(key, Value{v.resource, entry[1].resolve(), v.pathTo(keyStep(key))}) {
				return
			}
		}
	}
}

// Children yields the values of a map, or the items of a list.
func (v Value) Children() iter.Seq[Value] {
	children := v.Items()
	for _, child := range v.Entries() {
		children = append(children, child)
	}
	return slices.Values(children)
}

// Texts is Entries with the Text of each value, and allocates nothing.
func (v Value) Texts() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !v.IsMap() {
			return
		}
		for entry := range slices.Chunk(v.node.content(), 2) {
			if !yield(entry[0].text, Value{node: entry[1].resolve()}.Text()) {
				return
			}
		}
	}
}

// Has reports whether Get(keys...) exists, and allocates nothing.
func (v Value) Has(keys ...string) bool { return v.peek(keys).Exists() }

// TextOf returns Get(keys...).Text(), and allocates nothing.
func (v Value) TextOf(keys ...string) string { return v.peek(keys).Text() }

// IsTrue reports whether Get(keys...) is the boolean true, and allocates nothing.
func (v Value) IsTrue(keys ...string) bool {
	set, _ := v.peek(keys).Bool()
	return set
}

// peek is Get without the path, which is most of its cost.
func (v Value) peek(keys []string) Value {
	for _, key := range keys {
		v.node = v.node.get(key)
	}
	return v
}

// Parent returns the map or list that holds v, and the zero Value for a root.
func (v Value) Parent() Value {
	if v.path == "" {
		return Value{}
	}
	parent, _ := v.path.split()
	return v.resource.at(parent)
}

// Text returns a scalar's text, and "" for null and anything else.
func (v Value) Text() string {
	if !v.IsScalar() {
		return ""
	}
	return v.node.text
}

// Int returns an integer as Kubernetes reads it: 0400 is octal, and "80" is none.
func (v Value) Int() (int64, bool) {
	if !v.IsScalar() || v.node.typ != intType {
		return 0, false
	}
	return parseInt(v.node.text)
}

// Bool returns a boolean as Kubernetes reads it: yes is true, and "true" is none.
func (v Value) Bool() (value, ok bool) {
	if !v.IsScalar() || v.node.typ != boolType {
		return false, false
	}
	return parseBool(v.node.text)
}

// Equal reports whether two values hold the same, whatever their style and the order of their keys.
func (v Value) Equal(other Value) bool { return equal(v.node, other.node) }

// Path names the place, as in spec.containers[0].command[1] or data["run.sh"].
func (v Value) Path() string { return v.path.String() }

// Key returns the key under which v lies, and "" for an item of a list or a root.
func (v Value) Key() string {
	_, last := v.path.split()
	return last.Key
}

// IsWithin reports whether v is the other place, or lies below it.
func (v Value) IsWithin(other Value) bool {
	return v.Valid() && v.resource == other.resource && strings.HasPrefix(string(v.path), string(other.path))
}

// Steps returns the way from the root to v.
func (v Value) Steps() []Step {
	var steps []Step
	for _, s := range v.path.steps() {
		steps = append(steps, s)
	}
	return steps
}

// Resource returns the resource that holds v, and nil for the zero Value.
func (v Value) Resource() *Resource { return v.resource }

// In returns the same path in another version of the resource.
func (v Value) In(r *Resource) Value {
	if !v.Valid() || r == nil {
		return Value{}
	}
	return r.at(v.path)
}

// Folds returns, for a `>` block or a plain scalar over several lines,
// the offsets in Text of the spaces that were line breaks.
func (v Value) Folds() []int {
	if !v.Valid() || !v.IsScalar() {
		return nil
	}
	var offsets []int
	for _, fold := range v.resource.source.folds(v.node) {
		if v.node.text[fold.start] == ' ' {
			offsets = append(offsets, fold.start)
		}
	}
	return offsets
}

// Errorf returns an [*Error] at this place.
func (v Value) Errorf(format string, args ...any) error {
	at := Span{Value: v}.Position()
	return &Error{File: at.File, Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...)}
}
