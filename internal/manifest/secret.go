package manifest

import "github.com/podmend/podmend/internal/lib/memo"

var secretKind = memo.Regexp(`kind\W+Secret\b`)

// SecretFields returns the places that may spell out a Secret's data: in a Secret, where
// kubectl also copies it into an annotation, and in a kustomization that generates or patches one.
func (r *Resource) SecretFields() []Value {
	root := r.Root()
	if r.IsSecret() {
		return []Value{root.Get("data"), root.Get("stringData"), root.Get("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")}
	}
	fields := root.Get("secretGenerator").Each("literals")
	for _, key := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
		for _, entry := range root.Get(key).Items() {
			for _, text := range []Value{entry, entry.Get("patch")} {
				if text.IsScalar() && (entry.TextOf("target", "kind") == "Secret" || secretKind().MatchString(text.Text())) {
					fields = append(fields, text)
				}
			}
		}
	}
	return fields
}
