package node

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// enforce does the quota controller's work: admission heeds only the limits in a quota's status.
func (n *Node) enforce(ctx context.Context, quota *yaml.RNode) error {
	url := collection(quota) + "/" + quota.GetName()
	var stored struct {
		Spec struct{ Hard map[string]string }
	}
	if err := n.api.Get(ctx, url, &stored); err != nil {
		return err
	}
	used := map[string]string{}
	for resource := range stored.Spec.Hard {
		used[resource] = "0"
	}
	status, err := json.Marshal(map[string]map[string]map[string]string{"status": {"hard": stored.Spec.Hard, "used": used}})
	if err != nil {
		return err
	}
	if err := n.api.Send(ctx, http.MethodPatch, url+"/status", status); err != nil {
		return err
	}
	// Admission reads quotas from a cache. It has this one once it refuses a pod that fits none.
	const huge = `{"metadata": {"name": "huge"}, "spec": {"containers": [{"name": "huge", "image": "huge", "resources": {"limits": {"memory": "1Pi"}}}]}}`
	dryRun := fmt.Sprintf("/api/v1/namespaces/%s/pods?dryRun=All", quota.GetNamespace())
	return n.api.Await(ctx, "the quota", func() bool {
		_, refused := refusal(n.api.Send(ctx, http.MethodPost, dryRun, []byte(huge)), Object{})
		return refused
	})
}
