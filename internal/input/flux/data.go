package flux

import (
	"encoding/base64"

	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/model/workload"
)

const (
	configMap = "ConfigMap"
	secret    = "Secret"
)

// entry is the value of a key in a ConfigMap or Secret.
type entry struct {
	deployed.Variable
	isSecret bool
}

// entries returns the keys of the ConfigMap or Secret that a reference names, with a stand-in for each value that is encrypted.
// known is false if the cluster may have keys that the repository does not show.
func (r *reconciler) entries(reference deployed.Place) (entries map[string]entry, known bool) {
	ref := refOf(reference, r.object)
	found, ok := r.find(ref)
	if !ok {
		// An optional one is one that the deployment must work without.
		return nil, reference.Is("optional") && !r.cluster.MayHave(ref)
	}
	entries = map[string]entry{}
	for _, field := range []string{"data", "stringData"} {
		for key := range found.Get(field).Entries() {
			at := found.Get(field, key)
			value, readable := at.Text(), true
			if found.IsSecret() && field == "data" {
				decoded, err := base64.StdEncoding.DecodeString(value)
				value, readable = string(decoded), err == nil
			}
			isSecret := found.IsSecret()
			if !readable || workload.IsCiphertext(value) {
				value, isSecret = workload.UnknownValue(key), false
			}
			entries[key] = entry{deployed.Variable{Value: value, At: at}, isSecret}
		}
	}
	// One without keys is there for something else to fill.
	return entries, len(entries) > 0
}
