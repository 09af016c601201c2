package pull

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var droppedRule = &rule.Rule{
	Name:   "pull-secret-dropped",
	Family: "pull-secret",
	Step:   finding.Pull,
	Pod:    checkDropped,
	Doc: rule.Doc{
		Finds: "A pull secret that an operator accepts and never hands to the pod.",
		Why: "Some operators never read a field that their CRD has. Others put pull secrets only on a ServiceAccount that they create, " +
			"and create none unless the resource names one. The manifest looks right, and the pod pulls anonymously.",
		Repair: "Adds the secret to the field that works, or names a new ServiceAccount for the operator to create. " +
			"That is safe unless the pod would lose something by it, such as a role of the `default` account.",
		Limits: "It knows the operators in the table of workloads, as of the commits named there. " +
			"The `default` ServiceAccount may have the secret in the cluster, so this is an error only when that account is in the input.",
		Example: `apiVersion: zookeeper.pravega.io/v1beta1
kind: ZookeeperCluster
metadata:
  name: coordination
spec:
  image:
    repository: registry.example.com/zookeeper
    tag: 0.2.15
  pod:
    imagePullSecrets:
      - name: regcred
`,
	},
}

func checkDropped(p *rule.Pass, workloadPod *workload.Pod) {
	pod := pullsecret.Of(p.Inventory, workloadPod)
	for _, field := range pod.PullSecrets {
		if !field.Ignored && !pod.DropsOwn() {
			continue
		}
		arriving := pod.Effective()
		if !field.Ignored {
			arriving = pod.Inherited
		}
		lost := slices.DeleteFunc(pod.Resolve(pullsecret.NamesIn(field.Field)...), func(name string) bool { return slices.Contains(arriving, name) })
		if len(lost) == 0 || pod.Omits(workload.Base) {
			continue
		}
		f := finding.Finding{Severity: finding.Warning, At: rule.At(field.Field), Subject: rule.AndList(lost), Symptom: finding.ImagePullFailed}
		if field.Ignored {
			ignoredField(&f, pod, lost)
		} else {
			defaultAccount(p, &f, pod)
		}
		p.Report(f)
		return
	}
}

func ignoredField(f *finding.Finding, pod *pullsecret.Pod, lost []string) {
	f.Problem = fmt.Sprintf("The operator never reads this field, so %s does not reach the pod.", f.Subject)
	if edits := pod.Give(lost...); len(edits) > 0 {
		f.Repair = &finding.Repair{Summary: "add it to " + pod.PullSecrets[0].Field.Path(), AsksSafe: true, Edits: edits}
	}
}

func defaultAccount(p *rule.Pass, f *finding.Finding, pod *pullsecret.Pod) {
	f.Problem = fmt.Sprintf("The operator puts pull secrets only on a ServiceAccount that is not called default, and none is named, so %s does not reach the pod.", f.Subject)
	f.Advice = "Delete a pod that is already stuck: it keeps its account."
	if pod.Account != nil && len(pod.Inherited) == 0 && slices.ContainsFunc(pod.Pulls, isPrivate) {
		f.Severity = finding.Error
	}
	if pod.ServiceAccount.Valid() {
		// The new account must also have what the pod got from the default one.
		f.Repair = &finding.Repair{AsksSafe: true, Edits: pod.Give()}
		nameAccount(p, pod, f.Repair)
	}
}

func isPrivate(pull pullsecret.Pull) bool {
	return pull.Origin.Access == pullsecret.Private
}

// nameAccount makes a repair name a new ServiceAccount. It must be unshared,
// since the operator replaces the pull secrets of one that exists.
func nameAccount(p *rule.Pass, pod *pullsecret.Pod, repair *finding.Repair) {
	base := strings.ToLower(strings.ReplaceAll(cmp.Or(pod.Name, p.Resource.Kind), " ", "-"))
	if workload.IsName(p.Resource.Name) {
		base = p.Resource.Name + "-" + base
	} else {
		repair.AsksSafe = false // Another resource without a fixed name would share the account.
	}
	name := base
	for n := 2; p.Inventory.Find("ServiceAccount", p.Inventory.Namespace(p.Resource), name) != nil; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	repair.Edits = slices.Insert(repair.Edits, 0, manifest.Set(pod.ServiceAccount, manifest.String(name)))
	if repair.Summary != "" {
		repair.Summary += " and "
	}
	repair.Summary += "name the ServiceAccount " + name + ", which the operator creates"
}
