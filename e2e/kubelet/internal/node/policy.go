package node

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// tryPolicy asks whether a Namespace of the manifest admits the pod. That is done in a twin of the
// namespace, since a run puts its pod on the host's network, which Pod Security forbids.
func (n *Node) tryPolicy(ctx context.Context, r *run) error {
	if r.policy == nil {
		return nil
	}
	twin, pod := r.id+"-policy", r.pod.Copy()
	name, _ := pod.GetString("spec.serviceAccountName") // Without one it is the default.
	account := literal("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: %s}}", cmp.Or(name, "default"), twin)
	err := errors.Join(r.policy.SetName(twin), pod.SetNamespace(twin), pod.PipeE(yaml.Lookup("spec"), yaml.Clear("hostNetwork")))
	if err = errors.Join(err, n.create(ctx, r.policy), n.create(ctx, account)); err != nil {
		return err
	}
	body, err := pod.MarshalJSON()
	if err != nil {
		return err
	}
	return n.api.Send(ctx, http.MethodPost, collection(pod)+"?dryRun=All", body)
}
