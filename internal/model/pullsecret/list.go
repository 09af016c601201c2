package pullsecret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/suggest"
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
	var refs []Reference
	for _, item := range v.Items() {
		refs = append(refs, References(item)...)
	}
	for key, value := range v.Entries() {
		if !IsNameKey(key) {
			continue
		}
		for _, ref := range References(value) {
			refs = append(refs, Reference{ref.Name, cmp.Or(v.TextOf("namespace"), ref.Namespace), v})
		}
	}
	if !v.IsScalar() {
		return refs
	}
	for _, match := range mention().FindAllStringSubmatch(mentionNoise.Replace(v.Text()), -1) {
		refs = append(refs, Reference{match[2], match[1], v})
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

// straysIn returns the fields in these objects that were meant to list pull
// secrets and that Kubernetes does not read. The proper ones are left out.
func straysIn(objects []manifest.Value, proper []workload.PullSecretField) []manifest.Value {
	var strays []manifest.Value
	for _, object := range objects {
		for key := range object.Texts() {
			if !resemblesKey(key) {
				continue
			}
			value := object.Get(key)
			isProper := slices.ContainsFunc(proper, func(f workload.PullSecretField) bool { return f.Field == value })
			if !isProper && len(References(value)) > 0 && !slices.Contains(strays, value) {
				strays = append(strays, value)
			}
		}
	}
	return strays
}

func resemblesKey(key string) bool {
	if len(key) < len("pullSecret") || !strings.ContainsAny(key[:1], "iIpP") {
		return false
	}
	_, misspelt := suggest.Nearest(key, []string{Key})
	return misspelt || key == Key || strings.EqualFold(strings.TrimSuffix(key, "s"), "pullSecret")
}

// StraysOf returns the stray fields of a pod: on a container, above the pod spec, or misspelt.
func StraysOf(pod *workload.Pod) []manifest.Value {
	if pod.Omits(workload.Schema) {
		return nil
	}
	objects := []manifest.Value{pod.SecurityContext}
	for _, c := range pod.Containers {
		objects = append(objects, c.Field)
	}
	for _, f := range pod.PullSecrets {
		objects = append(objects, f.Field.Parent())
	}
	// A custom resource may well have such a field of its own further up.
	if builtIn := !strings.Contains(pod.Resource.Group(), "."); builtIn {
		for v := pod.Spec.Parent(); v.Valid(); v = v.Parent() {
			objects = append(objects, v, v.Get("metadata"))
		}
	}
	return straysIn(objects, pod.PullSecrets)
}

// AccountField returns a ServiceAccount's list of pull secrets, and its stray ones.
func AccountField(account *manifest.Resource) (field workload.PullSecretField, strays []manifest.Value) {
	root := account.Root()
	field = workload.PullSecretField{Field: root.Get(Key), Shape: workload.References}
	return field, straysIn([]manifest.Value{root, root.Get("spec"), root.Get("metadata")}, []workload.PullSecretField{field})
}

// NamesIn returns the names in fields of any shape, each once.
func NamesIn(fields ...manifest.Value) []string {
	var names []string
	for _, field := range fields {
		for _, ref := range References(field) {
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
