package source

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// hop is one step from a built resource's root towards a value, with the value that it reaches.
type hop struct {
	manifest.Step
	built manifest.Value
}

// routeTo returns the hops to a value that is there.
func routeTo(v manifest.Value) []hop {
	steps := v.Steps()
	route := make([]hop, len(steps))
	for i, step := range slices.Backward(steps) {
		route[i], v = hop{step, v}, v.Parent()
	}
	return route
}

// follow takes a route through a source document as far as it goes, and tells whether that was all the way.
func follow(from manifest.Value, route []hop) (manifest.Value, bool) {
	for _, h := range route {
		next := from.Get(h.Key)
		if h.Index >= 0 {
			next = counterpart(from.Items(), h)
		}
		if !next.Exists() {
			return from, false
		}
		from = next
	}
	return from, true
}

// IdentityKeys tell a list's items apart, as strategic merge does. The first that an item has counts.
var IdentityKeys = []string{"mountPath", "containerPort", "port", "name"}

// counterpart finds a built list item among a source's items, which patches may have reordered.
func counterpart(items []manifest.Value, h hop) manifest.Value {
	same := func(item manifest.Value) bool { return sameItem(item, h.built) }
	if h.Index < len(items) && same(items[h.Index]) {
		return items[h.Index]
	}
	if i := slices.IndexFunc(items, same); i >= 0 {
		return items[i]
	}
	return manifest.Value{}
}

func sameItem(a, b manifest.Value) bool {
	for _, key := range IdentityKeys {
		if b.Has(key) {
			return a.TextOf(key) == b.TextOf(key)
		}
	}
	return a.Text() == b.Text()
}

// became reports whether a source's value may have become a built one. Maps and their
// lists are merged from several sources, but a list of scalars is replaced whole.
func became(written, built manifest.Value) bool {
	if items := built.Items(); len(items) > 0 && items[0].IsScalar() {
		return written.Equal(built)
	}
	return written.Text() == built.Text()
}
