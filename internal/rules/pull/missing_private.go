package pull

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// lacksLogin reports whether an image is known to be private, and the pod is known to have no secret for it.
func lacksLogin(p *rule.Pass, pod *pullsecret.Pod, pull pullsecret.Pull) bool {
	if pull.Container.NeverPulls() || !p.Images.Lookup(pull.Container.Image).Private {
		return false
	}
	// OpenShift's nodes have a pull secret for the whole cluster.
	nodesMayLogIn := pull.Origin.Access == pullsecret.Open || p.Cluster.OpenShift
	knowsItsSecrets := (pod.HasList || pod.Account != nil) && !pod.Omits(workload.Additions)
	// A secret that is hidden or just misses the image has a rule of its own.
	mayServe := func(name string) bool {
		secret := pod.Secret(name)
		return !secret.Known() || secret.Serves(pull) || secret.NearMiss(pull) != ""
	}
	return !nodesMayLogIn && knowsItsSecrets && !slices.ContainsFunc(pod.Effective(), mayServe) && len(usageOf(p).Hidden(pod, pull)) == 0
}

func missingLogin(pull pullsecret.Pull) finding.Finding {
	return finding.Finding{
		Severity: finding.Warning, Container: pull.Container.Name, At: rule.At(pull.Container.Repository),
		Problem: fmt.Sprintf("%s serves %s only after a login, and the pod has no pull secret for it.", pull.Ref.Registry, pull.Ref.Repository),
		Symptom: finding.ImagePullFailed,
		Advice:  "Unless the nodes have a login of their own, name a secret in the imagePullSecrets of the pod or of its ServiceAccount.",
	}
}
