package pull

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var missingRule = &rule.Rule{
	Name:   "pull-secret-missing",
	Family: "pull-secret",
	Step:   finding.Pull,
	Pod:    checkMissing,
	Doc: rule.Doc{
		Finds: "A pod that lacks the pull secret which the config, or another pod in its namespace, uses for the same private registry, or any secret for an image that needs a login.",
		Why: "The kubelet pulls with only the secrets of the pod, or else of its ServiceAccount. " +
			"Hook Jobs and sidecars are often forgotten, and work until they land on a node that has not cached the image. " +
			"The host and the first element of the path must match, which is the owner on Docker Hub or ghcr.io and the project on Harbor. " +
			"A Secret for a private registry that nothing names counts as well: a reference to it is then missing or misspelt. " +
			"So does an image that `--pull` or `lock` could read only with your login, when the pod's own list or its ServiceAccount is known.",
		Repair: "Adds the secret to the pod, with those that its ServiceAccount gave it, which a list of its own would hide. " +
			"That is safe when the pod lists a secret already, or its account is known, or the new list is known to serve each image " +
			"that is not public: by the Secret's content, or by `registries` in the config.",
		Limits: "It is a warning, since the image may be public or the nodes may have a login. Public registries, ECR, GCR, Artifact Registry " +
			"and ACR need no secret unless the config names one, and on loopback another pod's secret is no evidence. " +
			"A secret that is not in the input may be for any of its pod's images.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  imagePullSecrets:
    - name: regcred
  containers:
    - name: web
      image: registry.example.com/shop/web:1.0
---
apiVersion: v1
kind: Pod
metadata:
  name: migrate
spec:
  containers:
    - name: migrate
      image: registry.example.com/shop/migrate:1.0
`,
	},
}

// want is the secrets that one pull lacks, and who says so.
type want struct {
	secrets []string
	// because ends the sentence "its pull secrets lack regcred, which ...".
	because string
	related []finding.Related
	// spare says that only the Secret itself hints at its use.
	spare bool
}

func checkMissing(p *rule.Pass, workloadPod *workload.Pod) {
	pod := pullsecret.Of(p.Inventory, workloadPod)
	if getsSecretsElsewhere(pod) {
		return
	}
	var reported []string
	var withoutLogin []pullsecret.Origin
	for _, pull := range pod.Pulls {
		w := wantOf(p, pod, pull)
		if len(w.secrets) == 0 && !slices.Contains(withoutLogin, pull.Origin) && lacksLogin(p, pod, pull) {
			withoutLogin = append(withoutLogin, pull.Origin)
			p.Report(missingLogin(pull))
		}
		if len(w.secrets) == 0 || slices.Contains(reported, w.secrets[0]) {
			continue
		}
		reported = append(reported, w.secrets...)
		p.Report(missingSecret(p, pod, pull, w))
	}
}

// getsSecretsElsewhere reports whether the pod's pull secrets may be named in a place that podmend does not read.
func getsSecretsElsewhere(pod *pullsecret.Pod) bool {
	hasNoField := len(pod.PullSecrets) == 0 && pod.Account == nil
	hasUnknownField := pod.Omits(workload.Schema) && mentionsPullSecrets(pod.Resource.Root().Get("spec"))
	return pod.Omits(workload.Base) || hasNoField || hasUnknownField
}

// wantOf returns what a pull lacks. A secret that is only hidden belongs to pull-secret-hidden.
func wantOf(p *rule.Pass, pod *pullsecret.Pod, pull pullsecret.Pull) want {
	if pod.Served(pull) {
		return want{}
	}
	usage := usageOf(p)
	if len(usage.Hidden(pod, pull)) > 0 {
		return want{}
	}
	if secret := p.ConfiguredSecret(pull.Ref); secret != "" {
		if secret = pod.Resolve(secret)[0]; slices.Contains(pod.Effective(), secret) {
			return want{}
		}
		return want{secrets: []string{secret}, because: "the config names for it"}
	}
	if secret := pod.Mountable(pull); secret != "" && !usage.MayServe(pod, pull) {
		return want{secrets: []string{secret}, because: "its ServiceAccount has under secrets, where the kubelet does not look"}
	}
	// An account that is not in the input may name it.
	if secret := pod.Spare(pull); secret != nil && (pod.HasList || pod.Account != nil) {
		return want{secrets: []string{secret.Resource.Name}, because: "has a login for it and is used nowhere", spare: true}
	}
	if usage.MayServe(pod, pull) {
		return want{}
	}
	var w want
	for _, precedent := range usage.Precedents(pod, pull) {
		if slices.Contains(pod.Effective(), precedent.Secret) {
			return want{}
		}
		sibling := precedent.Pull.Container
		w.secrets = append(w.secrets, precedent.Secret)
		w.because = fmt.Sprintf("%s %s uses for it", sibling.Pod.Resource.Kind, sibling.Pod.Resource.Name)
		w.related = []finding.Related{{At: rule.At(sibling.Repository), Note: "pulled with the secret here"}}
	}
	return w
}

func usageOf(p *rule.Pass) *pullsecret.Usage {
	return pullsecret.UsageIn(p.Inventory, p.Inventory.Namespace(p.Resource))
}

func missingSecret(p *rule.Pass, pod *pullsecret.Pod, pull pullsecret.Pull, w want) finding.Finding {
	secrets := rule.AndList(w.secrets)
	f := finding.Finding{
		Severity: finding.Warning, Container: pull.Container.Name, At: rule.At(pull.Container.Repository), Subject: secrets,
		Problem: fmt.Sprintf("The pod pulls from %s, but its pull secrets lack %s, which %s.", pull.Origin.Name, secrets, w.because),
		Symptom: finding.ImagePullFailed, Related: w.related,
	}
	edits := pod.Give(w.secrets...)
	if len(edits) == 0 {
		f.Advice = "Add it to the pod's ServiceAccount."
		return f
	}
	f.Repair = &finding.Repair{Summary: "add " + secrets + " to them", AsksSafe: !w.spare, Edits: edits}
	if pod.DropsOwn() {
		nameAccount(p, pod, f.Repair)
	}
	if w.spare {
		f.Advice = "Check the names of the pull secrets that it has for a slip."
	}
	return f
}

// mentionsPullSecrets looks for a field about pull secrets that is not in a pod spec.
func mentionsPullSecrets(v manifest.Value) bool {
	if v.Get("containers").IsList() {
		return false
	}
	for key, value := range v.Entries() {
		if strings.Contains(strings.ToLower(key), "pullsecret") || mentionsPullSecrets(value) {
			return true
		}
	}
	return slices.ContainsFunc(v.Items(), mentionsPullSecrets)
}
