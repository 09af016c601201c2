package pullsecret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Key is the field of a pod spec or ServiceAccount that lists pull secrets.
const Key = "imagePullSecrets"

// Reference is one mention of a pull secret.
type Reference struct {
	Name string
	// Namespace is one that the mention gives, which Kubernetes does not read.
	Namespace string
	// Field is the name, or the object that holds it.
	Field manifest.Value
}

// References reads the names in a field of any shape, right or wrong.
func References(v manifest.Value) []Reference {
	return appendReferences(nil, v)
}

func appendReferences(refs []Reference, v manifest.Value) []Reference {
	for _, item := range v.Items() {
		refs = appendReferences(refs, item)
	}
	for key, value := range v.Unplaced().Entries() {
		if !IsNameKey(key) {
			continue
		}
		first := len(refs)
		refs = appendReferences(refs, value)
		for i, ref := range refs[first:] {
			refs[first+i] = Reference{ref.Name, cmp.Or(v.TextOf("namespace"), ref.Namespace), v}
		}
	}
	switch text := v.Text(); {
	case text == "":
	case !strings.ContainsAny(text, " \t\n\f\r,[]/"):
		refs = append(refs, Reference{text, "", v})
	default:
		for _, match := range mention().FindAllStringSubmatch(mentionNoise.Replace(text), -1) {
			refs = append(refs, Reference{match[2], match[1], v})
		}
	}
	return refs
}

// IsNameKey reports whether people use the key for a secret's name.
func IsNameKey(key string) bool {
	return slices.Contains([]string{"name", "secretname", "secret"}, strings.ToLower(key))
}

// A template that prints a list or a map as Go does leaves [a b] or map[name:a].
var (
	mentionNoise = strings.NewReplacer("map[name:", " ")
	mention      = memo.Regexp(`(?:([^\s,\[\]/]+)/)?([^\s,\[\]]+)`)
)

// Spell writes names in a shape. OneName takes only the first.
func Spell(shape workload.Shape, names []string) manifest.Literal {
	if shape == workload.OneName {
		return manifest.String(names[0])
	}
	return manifest.List(spellItems(shape, names)...)
}

// SpellItem writes one item of a list in a shape.
func SpellItem(shape workload.Shape, name string) manifest.Literal {
	if shape == workload.References {
		return manifest.Map(manifest.Pair{Key: "name", Value: manifest.String(name)})
	}
	return manifest.String(name)
}

func spellItems(shape workload.Shape, names []string) []manifest.Literal {
	items := make([]manifest.Literal, len(names))
	for i, name := range names {
		items[i] = SpellItem(shape, name)
	}
	return items
}

// Add returns the edits that add names to a list, or none if its shape is wrong.
// An entry with an empty name, as an unset chart value leaves, is used first.
func Add(to workload.PullSecretField, names []string) []manifest.Edit {
	if to.Field.Exists() && !to.Field.IsList() {
		return nil
	}
	var edits []manifest.Edit
	for _, item := range to.Field.Items() {
		if to.Shape == workload.References && len(names) > 0 && isBlank(item) {
			edits, names = append(edits, manifest.Set(item.Get("name"), manifest.String(names[0]))), names[1:]
		}
	}
	if len(names) > 0 {
		edits = append(edits, manifest.Append(to.Field, spellItems(to.Shape, names)...))
	}
	return edits
}

func isBlank(item manifest.Value) bool {
	for key, value := range item.Entries() {
		isEmpty := !value.Exists() || value.IsScalar() && value.Text() == ""
		if key != "name" || !isEmpty {
			return false
		}
	}
	return item.IsMap()
}

// NamesIn returns the names in fields of any shape, each once.
func NamesIn(fields ...manifest.Value) []string {
	var names []string
	for _, field := range fields {
		for _, ref := range References(field.Unplaced()) {
			names = union(names, ref.Name)
		}
	}
	return names
}

// union appends those items that the list lacks.
func union[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(slices.Clip(list), item)
		}
	}
	return list
}
