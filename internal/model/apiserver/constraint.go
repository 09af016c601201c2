package apiserver

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

//go:embed constraints.yaml
var constraintsText string

var constraints = manifest.Table[table](constraintsText)

// table is keyed by the names of the types in k8s.io/api.
type table struct {
	Source string
	// Fields gives a type its map of constraints, and Choices its choice. They are decoded when an input has that type.
	Fields, Choices manifest.Value
}

// about returns the constraints of a type's fields, and the choice among them.
func (t table) about(name string) (fields map[string]constraint, c choice) {
	if err := cmp.Or(t.Fields.Get(name).Decode(&fields), t.Choices.Get(name).Decode(&c)); err != nil {
		panic(fmt.Errorf("the constraints of %s: %w", name, err)) // No input can cause this, and a test decodes them all.
	}
	return fields, c
}

// constraint is what one field must be. For a list or map, what concerns a scalar holds for each value in it.
type constraint struct {
	Required           bool
	RequiredIf, OnlyIf condition

	Enum     []string
	Min, Max *int64
	// Format names an entry of formats, and Keys the one for a map's keys.
	Format, Keys format

	MaxItems int
	// Unique is the key by which a list's items must differ, or "." for the items themselves.
	Unique string

	// Since is the first minor release that knows the field, and Kept the first
	// that by default does not drop it unread. No release keeps a Dropped one.
	Since, Kept int
	Dropped     bool
	// KeptIf is the condition without which the field is dropped.
	KeptIf condition
}

// choice lists fields that exclude each other.
type choice struct {
	Of       []string
	Optional bool
}

// condition gives the values that one sibling of a field may have. "" stands for none.
type condition map[string][]string

// test returns the sibling, and whether it has one of the values. No condition always holds.
func (c condition) test(holder manifest.Value) (sibling manifest.Value, holds bool) {
	if len(c) == 0 {
		return sibling, true
	}
	for key, values := range c {
		sibling = holder.Get(key)
		holds = slices.Contains(values, sibling.Text())
	}
	return sibling, holds
}

func (c condition) String() string {
	key := slices.Collect(maps.Keys(c))[0]
	return key + " is " + strings.Join(named(c[key]), " or ")
}

// named leaves out the empty value.
func named(values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
}

func (r *review) scalar(v manifest.Value, form Form, c *constraint) {
	switch {
	case c.Enum != nil:
		r.among(v, c.Enum...)
	case form == Quantity:
		if q, _ := quantity(v); c.Min != nil && q.CmpInt64(*c.Min) < 0 {
			r.invalid(v, "may not be negative")
		}
	case form == Integer || v.IsNumber():
		r.inRange(v, c.Min, c.Max)
	default:
		r.written(v, c.Format)
	}
}

// among checks that a value is one of a few words.
func (r *review) among(v manifest.Value, words ...string) {
	if !slices.Contains(words, v.Text()) {
		words = named(words)
		r.add(Refusal{Reason: Invalid, At: v, Detail: "must be " + orList(words), Choices: words})
	}
}

func orList(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

func (r *review) inRange(v manifest.Value, least, most *int64) {
	switch n, _ := integer(v); {
	case least == nil || n >= *least && (most == nil || n <= *most):
	case most != nil:
		r.invalid(v, fmt.Sprintf("must be from %d to %d", *least, *most))
	default:
		r.invalid(v, fmt.Sprintf("must be at least %d", *least))
	}
}

// written checks the format of a string.
func (r *review) written(v manifest.Value, f format) {
	if f.valid != nil && (v.IsString() || !v.Exists()) && !f.valid(v.Text()) {
		r.invalid(v, "must be "+f.description)
	}
}

func (r *review) key(key string, value manifest.Value, f format) {
	if f.valid != nil && !f.valid(key) {
		r.add(Refusal{Reason: InvalidKey, At: value, Detail: "must be " + f.description})
	}
}

func (r *review) list(v manifest.Value, items []manifest.Value, c *constraint) {
	if c.MaxItems > 0 && len(items) > c.MaxItems {
		r.invalid(v, fmt.Sprintf("may have at most %d items", c.MaxItems))
	}
	if c.Unique == "" || len(items) < 2 {
		return
	}
	earlier := seen{}
	for _, item := range items {
		if c.Unique != "." {
			item = item.Get(c.Unique)
		}
		if item.Text() != "" {
			r.unique(earlier, item.Text(), item)
		}
	}
}
