package mount

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// keyUse is an object that names, under "key", one key of a ConfigMap or Secret.
type keyUse struct {
	*workload.DataRef
	holder manifest.Value
	// variable names the env entry that it fills. It is empty for an item of a volume.
	variable string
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
			uses[i] = keyUse{&refs[i], refs[i].Field, refs[i].Field.Parent().Parent().TextOf("name")}
		}
		reportMissingKeys(p, uses, c.Name, `The container stays in CreateContainerConfigError with "couldn't find key".`)
	}
	for _, v := range pod.Volumes {
		var uses []keyUse
		for _, ref := range v.DataRefs() {
			for _, item := range ref.Field.Get("items").Items() {
				uses = append(uses, keyUse{new(ref), item, ""})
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
		if isKnown := data != nil && data.Complete; !isKnown || !use.isRequired() || use.finds(data) || slices.ContainsFunc(data.Keys, workload.IsPlaceholder) {
			continue
		}
		f := finding.Finding{Severity: finding.Error, Container: container, At: rule.At(use.holder.Get("key")), Subject: use.Name + "/" + key, Stops: true, Symptom: symptom}
		switch p.Inventory.Filling(data.Resource) {
		case inventory.Filled:
			continue
		case inventory.MayBeFilled:
			f.Severity = finding.Warning
		case inventory.NotFilled:
		}
		if data.IsBinary(key) {
			f.Problem = fmt.Sprintf("ConfigMap %q has the key %q only in binaryData, which the kubelet does not read for a variable.", use.Name, key)
			f.Advice = "Move the key to data, or mount it as a file."
		} else {
			f.Problem = fmt.Sprintf("%s %q has no key %q, only %s.", use.Kind, use.Name, key, rule.Choices(data.Keys))
			f.Repair, f.Otherwise = use.correct(data, uses), fmt.Sprintf("Name the right key, or add this one to the %s.", use.Kind)
		}
		p.Report(f)
	}
}

func (u keyUse) finds(data *inventory.Data) bool {
	key := u.holder.TextOf("key")
	return data.Has(key) && (u.variable == "" || !data.IsBinary(key))
}

// correct names the key that was meant, unless another of the uses has it. A variable
// takes a source's only key only by a similar name, since a user name is no password.
func (u keyUse) correct(data *inventory.Data, uses []keyUse) *finding.Repair {
	key := u.holder.TextOf("key")
	meant, ok := keyMeant(key, data.Keys, u.Kind == "Secret")
	taken := slices.ContainsFunc(uses, func(other keyUse) bool {
		return other.Kind == u.Kind && other.Name == u.Name && other.holder.TextOf("key") == meant
	})
	if fits := u.variable == "" || suggest.Related(key+" "+u.variable, meant); !ok || taken || !fits {
		return nil
	}
	return rule.UnsafeRepair(fmt.Sprintf("use the key %q", meant), manifest.Set(u.holder.Get("key"), manifest.String(meant)))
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
