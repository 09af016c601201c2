package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkPullSecrets reports a pod whose images may need a login, and whose pull secrets are all absent.
func checkPullSecrets(p *rule.Pass, workloadPod *workload.Pod) {
	x, namespace := p.Inventory, p.Inventory.Namespace(p.Resource)
	if !x.ListsAll(cluster.KindSecret, namespace) {
		return
	}
	pod := pullsecret.Of(x, workloadPod)
	mayExist := func(name string) bool {
		_, presence := x.Lookup(cluster.KindSecret, namespace, name)
		return presence != inventory.Absent || !workload.IsName(name) || mayBeMade(x, workloadPod, cluster.KindSecret, name)
	}
	field := slices.IndexFunc(pod.PullSecrets, func(f workload.PullSecretField) bool { return len(pullsecret.NamesIn(f.Field)) > 0 })
	if origins := pod.Unserved(); field >= 0 && len(origins) > 0 && !slices.ContainsFunc(pod.Own, mayExist) {
		p.Report(finding.Finding{
			Severity: finding.Warning, Step: finding.Pull, At: rule.At(pod.PullSecrets[field].Field),
			Problem: fmt.Sprintf("The pod pulls from %s, but neither the input nor the snapshot has its pull secret %s.", origins[0].Name, rule.AndList(pod.Own)),
			Symptom: "Unless the image is public, the pod stays in ImagePullBackOff with FailedToRetrieveImagePullSecret.",
			Advice:  fmt.Sprintf("Create it in %s, or correct the name.", cmp.Or(namespace, "the pod's namespace")),
		})
	}
}
