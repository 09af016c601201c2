package pull

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var hiddenRule = &rule.Rule{
	Name:   "pull-secret-hidden",
	Family: "pull-secret",
	Step:   finding.Pull,
	Pod:    checkHidden,
	Doc: rule.Doc{
		Finds: "A pod whose own `imagePullSecrets` hide a secret of its ServiceAccount that one of its images needs.",
		Why: "Admission copies an account's pull secrets only into a pod that lists none. There is no merge: " +
			"one entry, even with an empty name, takes all the account's away.",
		Repair: "Adds the hidden secret to the pod's list. That is safe.",
		Limits: "The ServiceAccount must be in the input. It is an error only when the Secrets are there too, " +
			"and show that the hidden one alone serves a private registry.",
		Example: `apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
imagePullSecrets:
  - name: regcred
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  serviceAccountName: web
  imagePullSecrets:
    - name: vendor-login
  containers:
    - name: web
      image: registry.example.com/shop/web:1.0
    - name: agent
      image: registry.vendor.example/agent:2.1
`,
	},
}

func checkHidden(p *rule.Pass, workloadPod *workload.Pod) {
	pod := pullsecret.Of(p.Inventory, workloadPod)
	// A misplaced list hides nothing, and pull-secret-invalid keeps the account's secrets when it moves one.
	list := slices.IndexFunc(pod.PullSecrets, func(f workload.PullSecretField) bool {
		return !f.Ignored && (f.Field.Len() > 0 || f.Field.Text() != "")
	})
	if list < 0 || len(pod.Inherited) == 0 || pod.Omits(workload.Base) {
		return
	}
	var reported []string
	for _, pull := range pod.Pulls {
		hidden := usageOf(p).Hidden(pod, pull)
		if len(hidden) == 0 || slices.Contains(reported, hidden[0]) {
			continue
		}
		reported = append(reported, hidden...)
		secrets := rule.AndList(hidden)
		f := finding.Finding{
			Severity: finding.Warning, At: rule.At(pod.PullSecrets[list].Field), Subject: secrets,
			Problem: fmt.Sprintf("The pod lists pull secrets of its own, so it does not get %s from ServiceAccount %s, and pulls from %s without it.",
				secrets, pod.Account.Name, pull.Origin.Name),
			Symptom: finding.ImagePullFailed,
			Related: []finding.Related{{At: rule.At(pod.Account.Root().Get(pullsecret.Key)), Note: "not merged into the pod's list"}},
		}
		if pull.Origin.Access == pullsecret.Private && len(pod.Unknown(slices.Concat(pod.Own, hidden))) == 0 {
			f.Severity = finding.Error
		}
		if edits := pod.Give(hidden...); len(edits) > 0 {
			f.Repair = &finding.Repair{Summary: "add " + secrets + " to the pod's list", AsksSafe: true, Edits: edits}
		}
		p.Report(f)
	}
}
