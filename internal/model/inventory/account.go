package inventory

import (
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Account returns the pod's ServiceAccount, or nil if it is in neither the input nor a snapshot.
func (v *View) Account(p *workload.Pod) *manifest.Resource {
	if p.AccountName == "" {
		return nil
	}
	return v.Find("ServiceAccount", v.Namespace(p.Resource), p.AccountName)
}

// Injection returns what webhooks and the pod's own controller add to it.
func (v *View) Injection(p *workload.Pod, c cluster.Cluster) cluster.Injection {
	namespace := v.Namespace(p.Resource)
	return c.Injection(cluster.Marks{
		Pod:       cluster.NewMetadata(p.Labels, p.Annotations),
		Account:   cluster.MetadataOf(v.Account(p)),
		Namespace: cluster.MetadataOf(v.FindGlobal("Namespace", namespace)),
		Bindings:  v.products().bound[reference{"ServiceAccount", namespace, p.AccountName}],
	}).With(p.Adds)
}
