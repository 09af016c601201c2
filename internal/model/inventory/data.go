package inventory

import (
	"maps"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Data is the content of a ConfigMap or Secret.
type Data struct {
	Resource *manifest.Resource
	// Keys are sorted.
	Keys []string
	// Complete is false when something else may add keys: a controller, a
	// decryptor, or whatever fills an empty placeholder.
	Complete bool

	// readable holds what Value may give. A search of the manifest for each of many keys would be slow.
	readable map[string]manifest.Value
}

// Data returns the content of a ConfigMap or Secret, or nil when it is unknown.
func (v *View) Data(kind, namespace, name string) *Data {
	r := v.Find(kind, namespace, name)
	if r == nil {
		return nil
	}
	return Memo(v, dataKey{r}, func(v *View) *Data { return v.readData(r) })
}

type dataKey struct{ version *manifest.Resource }

func (v *View) readData(r *manifest.Resource) *Data {
	d := &Data{Resource: r}
	// A snapshot has keys alone, and has them after all that fills them.
	inSnapshot := v.InSnapshot(r)
	if r.Kind == cluster.KindConfigMap && !workload.IsEncrypted(r) && !inSnapshot {
		d.readable = maps.Collect(r.Root().Get("data").Entries())
	}
	placeholder := true
	for _, field := range []string{"data", "stringData", "binaryData"} {
		for key, value := range r.Root().Get(field).Texts() {
			d.Keys = append(d.Keys, key)
			placeholder = placeholder && value == "" && !inSnapshot
		}
	}
	slices.Sort(d.Keys)
	d.Keys = slices.Compact(d.Keys)
	d.Complete = !placeholder && (inSnapshot || !v.IsFilledElsewhere(r))
	return d
}

// IsFilledElsewhere reports whether a controller, a decryptor or a patch's base may add to an object.
func (v *View) IsFilledElsewhere(r *manifest.Resource) bool {
	root := r.Root()
	return workload.IsEncrypted(r) || workload.IsPatch(root) || root.Has("metadata", "ownerReferences") ||
		cluster.MetadataOf(r).Asks(controllers().fills) ||
		slices.ContainsFunc(workload.NamesOf(r), func(name string) bool { return v.Made(r.Kind, v.Namespace(r), name) })
}

// Has reports whether the manifest shows the key.
func (d *Data) Has(key string) bool {
	_, found := slices.BinarySearch(d.Keys, key)
	return found
}

// IsBinary reports whether a ConfigMap has the key only in binaryData, which the kubelet reads for volumes and not for variables.
func (d *Data) IsBinary(key string) bool {
	return d.Resource.Root().Has("binaryData", key) && !d.Resource.Root().Has("data", key)
}

// Value returns a key of a ConfigMap's data. It is zero for a Secret, so that
// no value of one can reach a message.
func (d *Data) Value(key string) manifest.Value {
	if value := d.readable[key]; value.Exists() {
		return value
	}
	return manifest.Value{}
}
