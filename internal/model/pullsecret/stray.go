package pullsecret

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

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
	objects := append(make([]manifest.Value, 0, 12), pod.SecurityContext)
	for _, c := range pod.Containers {
		objects = append(objects, c.Field)
	}
	for _, f := range pod.PullSecrets {
		objects = append(objects, f.Field.Parent())
	}
	// A custom resource may well have such a field of its own further up.
	if builtIn := !strings.Contains(pod.Resource.Group(), "."); builtIn {
		for v := pod.Spec.Parent(); v.Valid(); v = v.Parent() {
			objects = append(objects, v)
			if v.Has("metadata") {
				objects = append(objects, v.Get("metadata"))
			}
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
