package inventory

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// mentionsKey has its kind in lower case.
type mentionsKey struct{ kind string }

// Mentions returns the fields that seem to refer to an object, in resources of any
// kind: they hold its name, under a key such as configMaps or secretRef.name.
func (v *View) Mentions(r *manifest.Resource) (fields []manifest.Value) {
	key := mentionsKey{strings.ToLower(r.Kind)}
	byName := Memo(v, key, key.find)
	for _, name := range workload.NamesOf(r) {
		for _, field := range byName[name] {
			if mayMeet(v.Namespace(field.Resource()), v.Namespace(r)) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (k mentionsKey) find(v *View) map[string][]manifest.Value {
	byName := map[string][]manifest.Value{}
	var search func(field manifest.Value, isOfKind bool)
	search = func(field manifest.Value, isOfKind bool) {
		if isOfKind && field.IsScalar() {
			byName[field.Text()] = append(byName[field.Text()], field)
		}
		for _, item := range field.Items() {
			search(item, isOfKind)
		}
		for key, value := range field.Entries() {
			search(value, isOfKind && key == "name" || strings.Contains(strings.ToLower(key), k.kind))
		}
	}
	for r := range v.All() {
		if workload.IsDeployed(r) {
			search(r.Root().Get("spec"), false)
		}
	}
	return byName
}
