package gate

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
)

func editsPullSecrets(e manifest.Edit, pod *workload.Pod) bool {
	return slices.ContainsFunc(pod.PullSecrets, func(f workload.PullSecretField) bool { return e.At().IsWithin(f.Field) })
}

// addsToAccount reports whether an edit corrects a ServiceAccount's pull secrets, which hide no others.
func addsToAccount(e manifest.Edit) bool {
	account := e.At().Resource()
	if !pullsecret.IsAccount(account) {
		return false
	}
	field, strays := pullsecret.AccountField(account)
	return isWithinAny(e, append(strays, field.Field)...)
}

// hidesNoPullSecret holds if the pod keeps each secret that it gets today.
// Admission copies an account's secrets only into a pod that lists none.
func hidesNoPullSecret(r *review, pod *workload.Pod) string {
	before, after := pullsecret.Of(r.before, pod), pullsecret.Of(r.after().View, r.repaired(pod))
	had := before.Listed()
	if !before.ListsAny() {
		had = before.Inherited
	}
	for _, name := range had {
		if !slices.Contains(after.Effective(), name) {
			return fmt.Sprintf("The pod would lose the pull secret %s.", name)
		}
	}
	if before.ListsAny() || !after.ListsAny() || r.knowsAccount(before) {
		return ""
	}
	if name, found := r.imageWithoutLogin(after); found {
		return fmt.Sprintf("A list on the pod hides its ServiceAccount's pull secrets, which are not known here, and %s may need one. "+
			"The account in the input or a snapshot settles that, and so does each registry's secret in the config.", name)
	}
	return ""
}

// knowsAccount reports whether all the account's pull secrets are known. OpenShift adds one that no manifest shows.
func (r *review) knowsAccount(pod *pullsecret.Pod) bool {
	fromOpenShift := func(pull pullsecret.Pull) bool { return pull.Origin.ViaAccount }
	onOpenShift := r.World.Cluster.OpenShift || slices.ContainsFunc(pod.Pulls, fromOpenShift)
	if pod.Account == nil || onOpenShift || slices.ContainsFunc(pod.Inherited, workload.IsPlaceholder) {
		return false
	}
	return !r.before.IsFilledElsewhere(pod.Account) && r.before.Filling(pod.Account) != inventory.Filled
}

// imageWithoutLogin names an image that is neither known to be public, nor to be served by one of the pod's secrets.
func (r *review) imageWithoutLogin(pod *pullsecret.Pod) (name string, found bool) {
	for _, c := range pod.Containers {
		i := slices.IndexFunc(pod.Pulls, func(pull pullsecret.Pull) bool { return pull.Container == c })
		// An image that the operator chooses is one that it publishes.
		if c.Repository.Exists() && (i < 0 || !r.canPull(pod, pod.Pulls[i])) {
			return "the image of container " + c.Name, true
		}
	}
	for _, v := range pod.Volumes {
		if v.Source.Key() == "image" {
			return "the image of volume " + v.Name, true
		}
	}
	if pod.Omits(workload.Parameters) {
		return "a step that is defined elsewhere", true
	}
	return "an injected container's image", r.before.Injection(pod.Pod, r.World.Cluster).AddsContainers()
}

func (r *review) canPull(pod *pullsecret.Pod, pull pullsecret.Pull) bool {
	if configured := r.World.ConfiguredSecret(pull.Ref); configured != "" && !pod.Served(pull) {
		return slices.Contains(pod.Effective(), pod.Resolve(configured)[0]) && !r.contradictsConfig(pod, configured)
	}
	return pull.Origin.Public || r.World.Images.Lookup(pull.Container.Image).Public || pod.Served(pull)
}

// contradictsConfig reports whether the input casts doubt on a secret that the config names, and that is not
// seen to serve: its content is known, or the cluster lacks it, or it stands only in other namespaces.
func (r *review) contradictsConfig(pod *pullsecret.Pod, secret string) bool {
	switch _, presence := r.before.Lookup(cluster.KindSecret, r.before.Namespace(pod.Resource), secret); presence {
	case inventory.Present:
		return pod.Secret(secret).Known()
	case inventory.Absent:
		return true
	default:
		return len(slices.Collect(r.before.Namesakes(cluster.KindSecret, secret))) > 0
	}
}

func editsAccount(e manifest.Edit, pod *workload.Pod) bool {
	return e.At().Value == pod.ServiceAccount
}

func losesNothingWithAccount(r *review, pod *workload.Pod) string {
	if gift := r.before.AccountGives(pod); gift != "" {
		return fmt.Sprintf("The pod would lose what ServiceAccount %s gives it: %s.", pod.AccountName, gift)
	}
	return ""
}
