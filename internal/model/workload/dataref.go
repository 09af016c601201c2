package workload

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// DataRef is a pod's reference to a ConfigMap or Secret.
type DataRef struct {
	Kind, Name string
	// Field holds the name, beside key, items or optional.
	Field manifest.Value
}

// Optional reports whether the pod starts without the object, or a key of it.
func (r DataRef) Optional() bool {
	return r.Field.IsTrue("optional")
}

// DataRefs returns the ConfigMaps and Secrets that the volume shows.
func (v *Volume) DataRefs() []DataRef {
	switch v.Kind {
	case ConfigMap:
		return []DataRef{{"ConfigMap", v.Source.TextOf("name"), v.Source}}
	case Secret:
		return []DataRef{{"Secret", v.Source.TextOf("secretName"), v.Source}}
	case Projected:
		return dataRefs(v.Source.Get("sources").Items(), "configMap", "secret")
	default:
		return nil
	}
}

// KeyRefs returns the references by which the container takes single variables.
func (c *Container) KeyRefs() []DataRef {
	return dataRefs(c.Env.Each("valueFrom"), "configMapKeyRef", "secretKeyRef")
}

// SourceRefs returns the references by which the container takes all the keys of an object as variables.
func (c *Container) SourceRefs() []DataRef {
	return dataRefs(c.EnvFrom.Items(), "configMapRef", "secretRef")
}

func dataRefs(sources []manifest.Value, configMapKey, secretKey string) []DataRef {
	refs := make([]DataRef, 0, len(sources))
	for _, source := range sources {
		kind, key := "ConfigMap", configMapKey
		if !source.Has(key) {
			kind, key = "Secret", secretKey
		}
		if source.Has(key) {
			refs = append(refs, DataRef{kind, source.TextOf(key, "name"), source.Get(key)})
		}
	}
	return refs
}

// ConfigMaps returns the names of the ConfigMaps that the volume shows.
func (v *Volume) ConfigMaps() []string {
	var names []string
	for _, ref := range v.DataRefs() {
		if ref.Kind == "ConfigMap" {
			names = append(names, ref.Name)
		}
	}
	return names
}

// MountsConfigMap reports whether the container mounts a ConfigMap of its namespace, by any of its names.
func (c *Container) MountsConfigMap(configMap *manifest.Resource) bool {
	isIt := func(name string) bool { return slices.Contains(NamesOf(configMap), name) }
	return slices.ContainsFunc(c.Mounts, func(m Mount) bool { return m.Volume != nil && slices.ContainsFunc(m.Volume.ConfigMaps(), isIt) })
}
