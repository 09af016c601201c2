package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// repair returns the one answer to a refusal, or nil.
func (o *object) repair(r apiserver.Refusal) *finding.Repair {
	v, shape := r.At, o.kind.ShapeAt(r.At)
	switch r.Reason {
	case apiserver.Mistyped:
		return retype(v, shape, o.kind.ShapeAt(v.Parent()))
	case apiserver.Missing:
		if edit, ok := addSelector(o.Resource); ok && edit.At().IsWithin(v) {
			return rule.UnsafeRepair("select the labels of the template", edit)
		}
	case apiserver.InvalidKey:
		if meant, ok := suggest.Nearest(v.Key(), r.Choices); ok {
			return rename(v, meant)
		}
	case apiserver.Invalid:
		if meant, ok := suggest.Nearest(v.Text(), r.Choices); ok {
			return rule.UnsafeRepair("write "+meant, manifest.Set(v, manifest.String(meant)))
		}
		if shape.Form == apiserver.IntOrString {
			return unquote(v)
		}
	default:
	}
	return nil
}

// addSelector returns the edit with which a controller of apps/v1 selects all labels of its template.
func addSelector(r *manifest.Resource) (manifest.Edit, bool) {
	spec := r.Root().Get("spec")
	labels := spec.Get("template", "metadata", "labels")
	for range labels.Texts() {
		return manifest.Set(spec.Get("selector", "matchLabels"), manifest.Copy(labels)), kindOf(r).API.Version == "apps/v1"
	}
	return manifest.Edit{}, false
}

func rename(v manifest.Value, key string) *finding.Repair {
	return rule.UnsafeRepair("rename it to "+key, manifest.Rename(v, key))
}

// retype writes a value in the form that its place has.
func retype(v manifest.Value, shape, holder *apiserver.Shape) *finding.Repair {
	switch {
	case v.IsMap() && repeatsKey(v):
		// Several items have lost their dashes, and a copy would hold only the last.
		return nil
	case shape.Form == apiserver.String && v.IsScalar():
		return rule.UnsafeRepair("put it in quotes", manifest.Set(v, manifest.String(v.Text())))
	case shape.Form == apiserver.String && holder.Form == apiserver.List:
		return quoteColon(v)
	case shape.Form == apiserver.Integer:
		return unquote(v)
	case shape.Form == apiserver.Bool && slices.Contains([]string{"true", "false"}, strings.ToLower(v.Text())):
		return rule.UnsafeRepair("remove the quotes", manifest.Set(v, manifest.Bool(strings.EqualFold(v.Text(), "true"))))
	case shape.Form == apiserver.List:
		return asList(v, shape.Elem)
	case shape.Form == apiserver.Map || shape.Form == apiserver.Object:
		return asMap(v, shape)
	case holder.Form == apiserver.Map && v.IsMap() && holder.Fits(v) && len(keysOf(v.Parent())) == 1:
		// As when a Service's selector has matchLabels.
		return rule.UnsafeRepair("move its entries up a level", manifest.Set(v.Parent(), manifest.Copy(v)))
	}
	return nil
}

func repeatsKey(v manifest.Value) bool { return v.Decode(new(map[string]manifest.Value)) != nil }

func keysOf(v manifest.Value) []string {
	var keys []string
	for key := range v.Texts() {
		keys = append(keys, key)
	}
	return keys
}

// quoteColon restores an item such as `echo done: yes`, which YAML reads as a map.
func quoteColon(v manifest.Value) *finding.Repair {
	keys := keysOf(v)
	if len(keys) != 1 {
		return nil
	}
	rest := v.Get(keys[0])
	if rest.IsMap() || rest.IsList() {
		return nil
	}
	return rule.UnsafeRepair("put it in quotes", manifest.Set(v, manifest.String(strings.TrimSpace(keys[0]+": "+rest.Text()))))
}

func unquote(v manifest.Value) *finding.Repair {
	n, err := strconv.ParseInt(v.Text(), 0, 64)
	if err != nil || !v.IsString() {
		return nil
	}
	number := manifest.Int(n)
	if n > 0 && strings.HasPrefix(v.Text(), "0") {
		number = manifest.Octal(n)
	}
	return rule.UnsafeRepair("remove the quotes", manifest.Set(v, number))
}

func asList(v manifest.Value, item *apiserver.Shape) *finding.Repair {
	keys := keysOf(v)
	isField := func(key string) bool { return item.Field(key) != nil }
	// Nobody can tell whether words with spaces are one item or several.
	if isOneWord := v.IsScalar() && !strings.ContainsAny(v.Text(), " \t\n,"); isOneWord && item.Fits(v) || slices.ContainsFunc(keys, isField) {
		return rule.UnsafeRepair("make it the one item of a list", manifest.Enlist(v))
	}
	if !v.IsMap() || len(keys) > 0 && (!isField("name") || !isField("value")) {
		return nil
	}
	var items []manifest.Literal
	for key, value := range v.Entries() {
		if value.IsMap() || value.IsList() {
			return nil
		}
		items = append(items, manifest.Map(
			manifest.Pair{Key: "name", Value: manifest.String(key)}, manifest.Pair{Key: "value", Value: manifest.String(value.Text())}))
	}
	return rule.UnsafeRepair("write it as a list", manifest.Set(v, manifest.List(items...)))
}

// asWords returns the edit that makes a list of a command line. It is only a guess at the items, and so no repair.
func asWords(v manifest.Value, shape *apiserver.Shape) []manifest.Edit {
	if !v.IsString() || shape.Form != apiserver.List || shape.Elem.Form != apiserver.String {
		return nil
	}
	var words []manifest.Literal
	for word := range strings.FieldsSeq(v.Text()) {
		words = append(words, manifest.String(word))
	}
	return []manifest.Edit{manifest.Set(v, manifest.List(words...))}
}

func asMap(v manifest.Value, shape *apiserver.Shape) *finding.Repair {
	if pairs, ok := joined(v, shape); ok {
		return rule.UnsafeRepair("write it as a map", manifest.Set(v, manifest.Map(pairs...)))
	}
	var fitting, required []string
	for f := range shape.Fields() {
		if f.Shape.Fits(v) {
			if fitting = append(fitting, f.Name); f.Required {
				required = append(required, f.Name)
			}
		}
	}
	if len(fitting) > 1 {
		fitting = required
	}
	if len(fitting) != 1 {
		return nil
	}
	wrapped := manifest.Map(manifest.Pair{Key: fitting[0], Value: manifest.Copy(v)})
	return rule.UnsafeRepair(fmt.Sprintf("put it under the key %s", fitting[0]), manifest.Set(v, wrapped))
}

// joined returns the entries of a list of maps that, without the dashes, are one map of the shape.
func joined(list manifest.Value, shape *apiserver.Shape) (pairs []manifest.Pair, ok bool) {
	seen := map[string]bool{}
	for _, item := range list.Items() {
		// A name and a value are one entry, and not two.
		if !item.IsMap() || !shape.Fits(item) || shape.Form == apiserver.Map && item.Has("value") {
			return nil, false
		}
		for key, value := range item.Entries() {
			if seen[key] {
				return nil, false
			}
			seen[key], pairs = true, append(pairs, manifest.Pair{Key: key, Value: manifest.Copy(value)})
		}
	}
	return pairs, list.IsList()
}
