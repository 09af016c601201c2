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

// checkSecretsServe explains the first pull that a pod's secret was meant for and does not serve.
func checkSecretsServe(p *rule.Pass, pod *pullsecret.Pod) {
	for _, name := range pod.Effective() {
		for _, pull := range pod.Pulls {
			if !pod.MayLack(pull) {
				continue
			}
			f, found := inOtherNamespace(p, pod, name, pull)
			if pod.Secret(name).Known() {
				f, found = forOtherHost(p, pod, name, pull)
			}
			if found {
				f.Severity, f.Container, f.At, f.Subject = finding.Warning, pull.Container.Name, rule.At(pull.Container.Repository), name
				p.Report(f)
				return
			}
		}
	}
}

func forOtherHost(p *rule.Pass, pod *pullsecret.Pod, name string, pull pullsecret.Pull) (finding.Finding, bool) {
	usage := usageOf(p)
	how := pod.Secret(name).NearMiss(pull)
	meant := !usage.Serving(name) && (how != "" || isListedFor(pod, name, pull))
	explained := len(usage.Hidden(pod, pull)) > 0 || len(wantOf(p, pod, pull).secrets) > 0
	if !meant || explained || usage.MayServe(pod, pull) {
		return finding.Finding{}, false
	}
	return finding.Finding{
		Problem: fmt.Sprintf("The pull secret %s has no login for %s: %s.", name, pull.Ref.Registry, cmp.Or(how, "it is for another host")),
		Symptom: finding.ImagePullFailed,
		Advice:  "Create the Secret with the host exactly as the image spells it, or correct the image.",
	}, true
}

// isListedFor reports whether a pod can have listed a secret for nothing but this pull.
// Where another of its secrets does its job, a chart may simply list this one in all its pods.
func isListedFor(pod *pullsecret.Pod, name string, pull pullsecret.Pull) bool {
	return isPrivate(pull) && slices.Contains(pod.Own, name) && !slices.ContainsFunc(pod.Pulls, pod.Served)
}

type namesakeKey struct{ name string }

func inOtherNamespace(p *rule.Pass, pod *pullsecret.Pod, name string, pull pullsecret.Pull) (finding.Finding, bool) {
	namespace := p.Inventory.Namespace(p.Resource)
	if namespace == "" || isBeside(p, name) || givesNamespace(pod, name) {
		return finding.Finding{}, false
	}
	namesakes := inventory.Memo(p.Inventory, namesakeKey{name}, func(x *inventory.View) []*manifest.Resource {
		all := slices.Collect(x.Namesakes("Secret", name))
		if slices.ContainsFunc(all, func(r *manifest.Resource) bool { return x.Namespace(r) == "" || inventory.IsCopied(r) }) {
			return nil
		}
		return all
	})
	if len(namesakes) == 0 || !pullsecret.Read(p.Inventory, namesakes[0]).Serves(pull) {
		return finding.Finding{}, false
	}
	return finding.Finding{
		Problem: fmt.Sprintf("The pull secret %s is in the namespace %s, but the kubelet looks for it only in the pod's, %s.", name, p.Inventory.Namespace(namesakes[0]), namespace),
		Symptom: "Unless the cluster has one there, the pod stays in ImagePullBackOff with FailedToRetrieveImagePullSecret.",
		Advice:  "Create the Secret in " + namespace + " too.",
		Related: []finding.Related{{At: rule.At(namesakes[0].Root().Get("metadata", "namespace")), Note: "the Secret's namespace"}},
	}, true
}

// givesNamespace tells a reference that has a finding of its own already.
func givesNamespace(pod *pullsecret.Pod, name string) bool {
	return slices.ContainsFunc(pod.PullSecrets, func(f workload.PullSecretField) bool {
		return slices.ContainsFunc(pullsecret.References(f.Field), func(ref pullsecret.Reference) bool { return ref.Name == name && ref.Namespace != "" })
	})
}
