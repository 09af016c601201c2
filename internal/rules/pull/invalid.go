package pull

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var invalidRule = &rule.Rule{
	Name:     "pull-secret-invalid",
	Family:   "pull-secret",
	Step:     finding.Pull,
	Resource: checkAccountOrSecret,
	Pod:      checkPod,
	Doc: rule.Doc{
		Finds: "Pull secrets in the wrong shape or place, or a Secret of the wrong type, host or namespace.",
		Why: "`imagePullSecrets` is a list of `{name}` on a pod spec or ServiceAccount. Another shape is refused, and elsewhere the field is refused or dropped. " +
			"The kubelet looks for the Secret only beside the pod, skips it silently unless its type is `kubernetes.io/dockerconfigjson` " +
			"or the legacy `kubernetes.io/dockercfg`, and uses a login only if its host, port and path match the image.",
		Repair: "Reshapes or moves the list, which is safe unless a new list would hide secrets of an unknown ServiceAccount. Proposes the Secret's type, which is immutable: a deployed Secret must be deleted first. " +
			"A wrong host, key or namespace is only explained, since podmend never copies, redirects or prints a credential.",
		Limits: "It cannot tell whether a password is right. A Secret that the kubelet skips is an error only beside an image from a private registry. " +
			"Of a SealedSecret or ExternalSecret it knows only the type. " +
			"A Secret that is encrypted or holds a placeholder is unknown, and so is the shape that an unknown kind wants.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  imagePullSecrets:
    - regcred
  containers:
    - name: web
      image: registry.example.com/shop/web:1.0
`,
	},
}

func checkAccountOrSecret(p *rule.Pass) {
	switch r := p.Resource; {
	case pullsecret.IsAccount(r):
		field, strays := pullsecret.AccountField(r)
		checkField(p, field)
		listed := pullsecret.NamesIn(field.Field)
		absent := slices.DeleteFunc(pullsecret.NamesIn(strays...), func(name string) bool { return slices.Contains(listed, name) })
		reportStrays(p, strays, field, pullsecret.Add(field, absent))
	case r.Kind == "Secret" && r.APIVersion == "v1" && workload.IsDeployed(r):
		checkDockerSecret(p)
	default:
		checkMadeSecret(p)
	}
}

func checkPod(p *rule.Pass, workloadPod *workload.Pod) {
	pod := pullsecret.Of(p.Inventory, workloadPod)
	if pod.Omits(workload.Schema) {
		return
	}
	for _, field := range pod.PullSecrets {
		checkField(p, field)
	}
	if len(pod.PullSecrets) > 0 {
		reportStrays(p, pod.Strays, pod.PullSecrets[0], pod.Give(pod.Own...))
	}
	if !pod.Omits(workload.Base) {
		checkSecretsServe(p, pod)
	}
}

// reportStrays gives all the strays of one object one finding, so that one repair merges them.
func reportStrays(p *rule.Pass, strays []manifest.Value, proper workload.PullSecretField, add []manifest.Edit) {
	if len(strays) == 0 {
		return
	}
	f := finding.Finding{
		Severity: finding.Error, Step: finding.Admit, At: rule.At(strays[0]),
		Problem: fmt.Sprintf("Kubernetes has no such field here: pull secrets belong in %s.", proper.Field.Path()),
		Symptom: `The object is refused with "unknown field", or the field is dropped and the pod stays in ImagePullBackOff.`,
	}
	// A list of the wrong shape is reshaped first.
	if !proper.Field.Exists() || proper.Field.IsList() {
		f.Repair = &finding.Repair{Summary: "move " + rule.AndList(pullsecret.NamesIn(strays...)) + " there", AsksSafe: true, Edits: add}
		for _, stray := range strays {
			f.Repair.Edits = append(f.Repair.Edits, manifest.Delete(stray))
		}
	}
	p.Report(f)
}

var shapeWords = map[workload.Shape]string{
	workload.References: "a list of {name: ...}", workload.Names: "a list of plain names", workload.OneName: "one plain name",
}

func checkField(p *rule.Pass, field workload.PullSecretField) {
	v := field.Field
	refs := pullsecret.References(v)
	if !v.Exists() || slices.ContainsFunc(refs, func(ref pullsecret.Reference) bool { return workload.IsPlaceholder(ref.Name) }) {
		return
	}
	for _, ref := range refs {
		if isElsewhere := ref.Namespace != "" && ref.Namespace != p.Inventory.Namespace(p.Resource); isElsewhere && !isBeside(p, ref.Name) {
			p.Report(foreignReference(p, ref))
			return
		}
	}
	wrong := misshapen(field)
	if len(wrong) == 0 {
		return
	}
	f := finding.Finding{
		Severity: finding.Error, Step: finding.Admit, At: rule.At(wrong[0]),
		Problem:   fmt.Sprintf("%s must be %s.", v.Path(), shapeWords[field.Shape]),
		Symptom:   "The object is refused, or the entry is lost and the pod stays in ImagePullBackOff.",
		Otherwise: "Keep only the names of Secrets in it.",
		// A lenient client drops an entry's unknown key, but no client gets past a wrong type.
		NeverReady: slices.ContainsFunc(wrong, func(item manifest.Value) bool {
			return item == v || !item.IsMap() || field.Shape != workload.References
		}),
	}
	if edits := reshape(field, wrong); len(edits) > 0 {
		f.Repair = &finding.Repair{Summary: "write it as " + shapeWords[field.Shape], AsksSafe: true, Edits: edits}
	}
	p.Report(f)
}

// isBeside reports whether the input has, or may make, a Secret of that name in the resource's namespace.
func isBeside(p *rule.Pass, secret string) bool {
	namespace := p.Inventory.Namespace(p.Resource)
	_, presence := p.Inventory.Lookup("Secret", namespace, secret)
	return presence == inventory.Present || p.Inventory.Made("Secret", namespace, secret)
}

func foreignReference(p *rule.Pass, ref pullsecret.Reference) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, Step: finding.Admit, At: rule.At(ref.Field), Subject: ref.Name,
		Problem: fmt.Sprintf("The pull secret %s is given with the namespace %s, but a reference has only a name, and is looked up beside the pod.", ref.Name, ref.Namespace),
		Symptom: "The object is refused, or the pod stays in ImagePullBackOff with FailedToRetrieveImagePullSecret.",
		Advice:  fmt.Sprintf("Create the Secret in %s too, and give only its name.", cmp.Or(p.Inventory.Namespace(p.Resource), "the pod's namespace")),
	}
}

// misshapen returns the field if it has the wrong type, or else its items that do.
func misshapen(field workload.PullSecretField) []manifest.Value {
	v := field.Field
	if field.Shape == workload.OneName && isPlainName(v) {
		return nil
	}
	if field.Shape == workload.OneName || !v.IsList() {
		return []manifest.Value{v}
	}
	return slices.DeleteFunc(slices.Clone(v.Items()), func(item manifest.Value) bool {
		if !item.Exists() || field.Shape == workload.Names {
			return !item.Exists() || isPlainName(item)
		}
		for key, value := range item.Entries() {
			if key != "name" || !isPlainName(value) {
				return workload.IsPatch(item)
			}
		}
		return item.IsMap()
	})
}

func isPlainName(v manifest.Value) bool {
	if !v.IsScalar() {
		return !v.Exists()
	}
	refs := pullsecret.References(v)
	return v.Text() == "" || len(refs) == 1 && refs[0].Name == v.Text()
}

// reshape returns no edits where something in the field would be lost.
func reshape(field workload.PullSecretField, wrong []manifest.Value) []manifest.Edit {
	if slices.ContainsFunc(wrong, holdsMoreThanNames) {
		return nil
	}
	var edits []manifest.Edit
	for _, v := range wrong {
		names := pullsecret.NamesIn(v)
		switch {
		case field.Shape == workload.OneName && len(names) > 1:
			return nil
		case len(pullsecret.NamesIn(field.Field)) == 0:
			return []manifest.Edit{manifest.Delete(field.Field)}
		case v == field.Field || len(names) > 1:
			return []manifest.Edit{manifest.Set(field.Field, pullsecret.Spell(field.Shape, pullsecret.NamesIn(field.Field)))}
		case len(names) == 0:
			edits = append(edits, manifest.Delete(v))
		default:
			edits = append(edits, manifest.Set(v, pullsecret.SpellItem(field.Shape, names[0])))
		}
	}
	return edits
}

func holdsMoreThanNames(v manifest.Value) bool {
	for key, value := range v.Entries() {
		if key != "namespace" && !pullsecret.IsNameKey(key) || holdsMoreThanNames(value) {
			return true
		}
	}
	return slices.ContainsFunc(v.Items(), holdsMoreThanNames) ||
		slices.ContainsFunc(pullsecret.NamesIn(v), func(name string) bool { return !workload.IsName(name) })
}
