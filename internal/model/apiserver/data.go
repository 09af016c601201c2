package apiserver

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) configMap(root manifest.Value) {
	r.contents(root, "binaryData", "data")
	if !root.Has("binaryData") {
		return
	}
	earlier := seen{}
	for _, field := range []string{"data", "binaryData"} {
		for key, value := range root.Get(field).Entries() {
			r.unique(earlier, key, value)
		}
	}
}

// entry is one value of a ConfigMap or Secret.
type entry struct {
	field manifest.Value
	text  string
}

// contents checks the size of a ConfigMap or Secret, and returns its values. Plain ones beat encoded ones.
func (r *review) contents(root manifest.Value, encoded, plain string) map[string]entry {
	entries, size := map[string]entry{}, 0
	for key, value := range root.Get(encoded).Entries() {
		decoded, _ := bytesOf(value)
		entries[key] = entry{value, string(decoded)}
	}
	for key, value := range root.Get(plain).Entries() {
		entries[key] = entry{value, value.Text()}
	}
	for _, e := range entries {
		size += len(e.text)
	}
	if size > corev1.MaxSecretSize {
		r.invalid(root.Get("data"), "may hold at most 1 MiB")
	}
	return entries
}

func (r *review) secret(root manifest.Value) {
	entries, kind := r.contents(root, "data", "stringData"), root.Get("type")
	need := func(key string) (entry, bool) {
		e, found := entries[key]
		if !found {
			r.missing(root.Get("data", key), "a Secret of type "+kind.Text()+" needs it", root.Get("stringData", key), kind)
		}
		return e, found
	}
	needJSON := func(key string) {
		if e, found := need(key); found && json.Unmarshal([]byte(e.text), new(map[string]json.RawMessage)) != nil {
			r.invalid(e.field, "must hold a JSON object", kind)
		}
	}
	switch corev1.SecretType(kind.Text()) {
	case corev1.SecretTypeServiceAccountToken:
		r.present(root.Get("metadata", "annotations"), "a token needs its account", corev1.ServiceAccountNameKey)
	case corev1.SecretTypeDockercfg:
		needJSON(corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		needJSON(corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		if _, found := entries[corev1.BasicAuthUsernameKey]; !found {
			need(corev1.BasicAuthPasswordKey)
		}
	case corev1.SecretTypeSSHAuth:
		if e, found := need(corev1.SSHAuthPrivateKey); found && e.text == "" {
			r.invalid(e.field, "may not be empty")
		}
	case corev1.SecretTypeTLS:
		need(corev1.TLSCertKey)
		need(corev1.TLSPrivateKeyKey)
	default:
	}
}
