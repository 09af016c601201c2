package mount

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// keyUse is an object that names, under "key", one key of a ConfigMap or Secret.
type keyUse struct {
	*workload.DataRef
	holder manifest.Value
}

// isRequired reports whether the pod cannot start without a key of that very name.
func (u keyUse) isRequired() bool {
	key := u.holder.TextOf("key")
	return !u.Optional() && key != "" && !workload.IsPlaceholder(key)
}

func checkKeys(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		refs := c.KeyRefs()
		uses := make([]keyUse, len(refs))
		for i := range refs {
			uses[i] = keyUse{&refs[i], refs[i].Field}
		}
		reportMissingKeys(p, uses, c.Name, `The container stays in CreateContainerConfigError with "couldn't find key".`)
	}
	for _, v := range pod.Volumes {
		var uses []keyUse
		for _, ref := range v.DataRefs() {
			for _, item := range ref.Field.Get("items").Items() {
				uses = append(uses, keyUse{new(ref), item})
			}
		}
		// The kubelet leaves alone a volume that nothing mounts.
		if len(uses) > 0 && useCount(pod, v) > 0 {
			reportMissingKeys(p, uses, "", `The pod stays in ContainerCreating with FailedMount, "references non-existent" key.`)
		}
	}
}

func reportMissingKeys(p *rule.Pass, uses []keyUse, container, symptom string) {
	for _, use := range uses {
		key, data := use.holder.TextOf("key"), p.Inventory.Data(use.Kind, p.Inventory.Namespace(p.Resource), use.Name)
		if isAbsent := data != nil && data.Complete && !data.Has(key); !isAbsent || !use.isRequired() {
			continue
		}
		f := finding.Finding{
			Severity: finding.Error, Container: container, At: rule.At(use.holder.Get("key")), Subject: use.Name + "/" + key, Stops: true,
			Problem:   fmt.Sprintf("%s %q has no key %q, only %s.", use.Kind, use.Name, key, rule.Choices(data.Keys)),
			Symptom:   symptom,
			Otherwise: fmt.Sprintf("Name the right key, or add this one to the %s.", use.Kind),
		}
		taken := func(name string) bool {
			return slices.ContainsFunc(uses, func(u keyUse) bool { return u.Kind == use.Kind && u.Name == use.Name && u.holder.TextOf("key") == name })
		}
		if meant, ok := keyMeant(key, data.Keys, use.Kind == "Secret"); ok && !taken(meant) {
			f.Repair = rule.UnsafeRepair(fmt.Sprintf("use the key %q", meant), manifest.Set(use.holder.Get("key"), manifest.String(meant)))
		}
		p.Report(f)
	}
}

// keyMeant returns the one key that a wrong one can stand for. A Secret's
// nearest key may well be another user's password, so it must have only one.
func keyMeant(wrong string, keys []string, secret bool) (string, bool) {
	switch {
	case len(keys) == 1:
		return keys[0], true
	case secret:
		return "", false
	default:
		return suggest.Nearest(wrong, keys)
	}
}
