package object

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/rule"
)

// This file names the places of an object as a reader would.

// nouns are for the items of the lists whose names mean more to a reader than their indices.
var nouns = map[string]string{"containers": "container", "initContainers": "container", "volumes": "volume", "env": "variable"}

// owner returns the nearest such item at or above v, and what it is called.
func owner(v manifest.Value) (item manifest.Value, noun string) {
	for item = v; item.Valid(); item = item.Parent() {
		if list := item.Parent(); list.IsList() && nouns[list.Key()] != "" && item.TextOf("name") != "" {
			return item, nouns[list.Key()]
		}
	}
	return item, ""
}

// describe names a place, as in "field value of variable PORT of container api".
func describe(v manifest.Value) string {
	item, noun := owner(v)
	switch {
	case v.Path() == "":
		return "the " + kindOf(v.Resource()).Name
	case noun == "" || v == item.Get("name"):
		return "field " + v.Path()
	}
	words := noun + " " + rule.Show(item.TextOf("name"))
	if outer, noun := owner(item.Parent()); noun != "" {
		words += " of " + describe(outer)
	}
	if v == item {
		return words
	}
	return "field " + below(v, item) + " of " + words
}

// below returns the path of v from a place above it.
func below(v, above manifest.Value) string {
	return strings.TrimPrefix(strings.TrimPrefix(v.Path(), above.Path()), ".")
}

// relative returns the path of v from the nearest map that also holds the other place.
func relative(v, other manifest.Value) string {
	common := v.Parent()
	for common.Parent().Valid() && (!other.IsWithin(common) || common.IsList()) {
		common = common.Parent()
	}
	return below(v, common)
}

// containerOf returns the name of the container in which v lies, if any.
func containerOf(v manifest.Value) string {
	item, noun := owner(v)
	if noun == "" || noun == "container" {
		return item.TextOf("name")
	}
	return containerOf(item.Parent())
}
