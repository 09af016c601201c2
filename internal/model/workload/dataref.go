package workload

import "github.com/podmend/podmend/internal/manifest"

// DataRef is a pod's reference to a ConfigMap or Secret.
type DataRef struct {
	Kind, Name string
	// Field holds the name, beside key, items or optional.
	Field manifest.Value
}

// Optional reports whether the pod starts without the object, or a key of it.
func (r DataRef) Optional() bool {
	optional, _ := r.Field.Get("optional").Bool()
	return optional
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
