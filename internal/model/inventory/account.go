package inventory

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Account returns the pod's ServiceAccount, or nil if it is in neither the input nor a snapshot.
func (v *View) Account(p *workload.Pod) *manifest.Resource {
	if p.AccountName == "" {
		return nil
	}
	return v.Find(cluster.KindAccount, v.Namespace(p.Resource), p.AccountName)
}

// AccountGives names something that the pod is known to have from its ServiceAccount, and is "" if there is nothing.
func (v *View) AccountGives(p *workload.Pod) string {
	namespace := v.Namespace(p.Resource)
	if kinds := v.products().bound[reference{cluster.KindAccount, namespace, p.AccountName}]; len(kinds) > 0 {
		return "the identity from a " + kinds[0]
	}
	for _, kind := range []string{"RoleBinding", "ClusterRoleBinding"} {
		for binding := range v.OfKind(kind + rbacGroup) {
			if binds(binding, namespace, p.AccountName) {
				return "the role from " + kind + " " + binding.Name
			}
		}
	}
	account := v.Account(p)
	if account == nil {
		return ""
	}
	if account.Root().Get("imagePullSecrets").Len() > 0 || account.Root().Get("secrets").Len() > 0 {
		return "its secrets"
	}
	for key := range account.Root().Get("metadata", "annotations").Texts() {
		// Clouds tie an identity to an annotation. Those of the build tools mean nothing in a cluster.
		if !strings.Contains(key, "config.kubernetes.io/") && !strings.Contains(key, "config.k8s.io/") {
			return "whatever comes with the annotation " + key
		}
	}
	return ""
}

// binds reports whether a binding may have the account among its subjects. An empty namespace may be any.
func binds(binding *manifest.Resource, namespace, account string) bool {
	return slices.ContainsFunc(binding.Root().Get("subjects").Items(), func(subject manifest.Value) bool {
		name, its := subject.TextOf("name"), subject.TextOf("namespace")
		if user, isAccount := strings.CutPrefix(name, "system:serviceaccount:"); isAccount {
			its, name, _ = strings.Cut(user, ":")
		} else if subject.TextOf("kind") != cluster.KindAccount {
			return false
		}
		return name == account && (its == namespace || its == "" || namespace == "")
	})
}

// Injection returns what webhooks and the pod's own controller add to it.
func (v *View) Injection(p *workload.Pod, c cluster.Cluster) cluster.Injection {
	namespace := v.Namespace(p.Resource)
	account, namespaceObject := v.Account(p), v.FindGlobal(cluster.KindNamespace, namespace)
	products := v.products()
	return c.Injection(cluster.Marks{
		AccountUnknown: account == nil, NamespaceUnknown: namespaceObject == nil,
		Pod:       cluster.NewMetadata(p.Labels, p.Annotations),
		Account:   cluster.MetadataOf(account),
		Namespace: cluster.MetadataOf(namespaceObject),
		Bindings:  products.bound[reference{cluster.KindAccount, namespace, p.AccountName}],
		Mutated:   products.mutated[namespace] || products.mutated[""],
	}).With(p.Adds)
}
