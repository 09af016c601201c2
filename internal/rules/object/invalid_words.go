package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/rule"
)

func problem(r apiserver.Refusal) string {
	subject, value := capital(describe(r.At)), show(r.At)
	switch {
	case r.Reason == apiserver.Missing:
		return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", subject, absence(r.At), r.Detail), ": ") + "."
	case r.Reason == apiserver.InvalidKey:
		return fmt.Sprintf("The key %q of %s %s.", rule.Show(r.At.Key()), describe(r.At.Parent()), r.Detail)
	case r.Reason == apiserver.Duplicate:
		return fmt.Sprintf("%s repeats %s%s.", subject, relative(r.Others[0], r.At), strings.TrimSuffix(", "+value, ", "))
	case r.Reason == apiserver.Mistyped:
		return fmt.Sprintf("%s is %s, but %s.", subject, typeOf(r.At, value), r.Detail)
	case value == "" || r.Reason == apiserver.TooNew:
		return fmt.Sprintf("%s %s.", subject, r.Detail)
	default:
		return fmt.Sprintf("%s is %s, but %s.", subject, value, r.Detail)
	}
}

func advice(r apiserver.Refusal) string {
	switch r.Reason {
	case apiserver.Missing:
		if len(r.Choices) > 0 {
			return "Set it to one of " + rule.AndList(r.Choices) + "."
		}
		return "Add it."
	case apiserver.Duplicate:
		return "Change or remove one of them."
	case apiserver.TooNew:
		return "Remove it, or upgrade the cluster."
	case apiserver.Mistyped:
		return "Write it that way."
	default:
		if slices.ContainsFunc(r.Others, manifest.Value.IsScalar) {
			return "Change one of the two."
		}
		return "Change it."
	}
}

func assumption(on apiserver.Dependence) string {
	switch on {
	case apiserver.OnVersion:
		return "That depends on the release: set cluster.kubernetesVersion to be sure."
	case apiserver.OnClient:
		return "Some clients leave out a null instead."
	default:
		return ""
	}
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func absence(v manifest.Value) string {
	switch {
	case v.IsNumber():
		return "0"
	case v.Exists() || v.IsNull():
		return "empty"
	default:
		return "missing"
	}
}

// show quotes a scalar. It returns "" for anything else, and for all of a Secret but its names.
func show(v manifest.Value) string {
	meta := v.Resource().Root().Get("metadata")
	isName := v.IsWithin(meta) && !v.IsWithin(meta.Get("annotations"))
	switch {
	case !v.IsScalar() || kindOf(v.Resource()).Name == "Secret" && !isName:
		return ""
	case v.IsString():
		return strconv.Quote(rule.Show(v.Text()))
	default:
		return rule.Show(v.Text())
	}
}

// typeOf names what YAML makes of a value.
func typeOf(v manifest.Value, shown string) string {
	name := "boolean"
	switch {
	case v.IsMap():
		name = "map"
	case v.IsList():
		name = "list"
	case v.IsString():
		name = "string"
	case v.IsNumber():
		name = "number"
	}
	if shown == "" {
		return "a " + name
	}
	return "the " + name + " " + shown
}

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
