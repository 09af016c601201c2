package inventory

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

const rbacGroup = ".rbac.authorization.k8s.io"

// right is a verb on a resource, such as create on secrets.
type right struct{ verb, group, resource string }

// isIn reports whether a Role or ClusterRole gives the right.
func (r right) isIn(role *manifest.Resource) bool {
	return slices.ContainsFunc(role.Root().Unplaced().Get("rules").Items(), r.isGivenBy)
}

func (r right) isGivenBy(rule manifest.Value) bool {
	lists := func(key, word string) bool {
		return slices.ContainsFunc(rule.Get(key).Items(), func(item manifest.Value) bool { return item.Text() == word || item.Text() == "*" })
	}
	return lists("verbs", r.verb) && lists("apiGroups", r.group) && lists("resources", r.resource)
}

type creatorsKey struct{ kind string }

// MayCreate reports whether the input has a role, or binds one of Kubernetes' own,
// with which somebody may create objects of a core kind in a namespace.
func (v *View) MayCreate(kind, namespace string) bool {
	return Memo(v, creatorsKey{kind}, func(v *View) offers {
		create, creators := right{"create", "", strings.ToLower(kind) + "s"}, offers{}
		for _, rbacKind := range []string{"Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"} {
			for r := range v.OfKind(rbacKind + rbacGroup) {
				switch {
				case !create.isIn(r) && !bindsEditor(r):
				case strings.HasPrefix(rbacKind, "Cluster"):
					creators.add(kind, "", "")
				default:
					creators.add(kind, v.Namespace(r), "")
				}
			}
		}
		return creators
	}).has(kind, namespace, "")
}

// bindsEditor reports whether a binding names one of Kubernetes' own roles that may write most objects.
func bindsEditor(binding *manifest.Resource) bool {
	role := binding.Root().TextOf("roleRef", "name")
	return role == "cluster-admin" || role == "admin" || role == "edit"
}

// HasUnseenRights reports whether a pod runs as an account that was set up elsewhere.
func (v *View) HasUnseenRights(p *workload.Pod) bool {
	account := v.Account(p)
	return p.AccountName != workload.DefaultAccount && (account == nil || v.InSnapshot(account))
}

type sccKey struct{}

// GrantsSCC reports whether the input may let a pod's account use a security context constraint of OpenShift.
func (v *View) GrantsSCC(p *workload.Pod) bool {
	grants := Memo(v, sccKey{}, findSCCGrants)
	return grants.toAnyone || slices.ContainsFunc(grants.bindings, func(binding *manifest.Resource) bool {
		return binds(binding, v.Namespace(p.Resource), p.AccountName)
	})
}

type sccGrants struct {
	// toAnyone is set by a constraint of the input's own, which may list its users, and by a grant to a group.
	toAnyone bool
	bindings []*manifest.Resource
}

func findSCCGrants(v *View) (grants sccGrants) {
	for range v.OfKind("SecurityContextConstraints.security.openshift.io") {
		return sccGrants{toAnyone: true}
	}
	// OpenShift also takes the core group, in which constraints once were.
	use, oldUse := right{"use", "security.openshift.io", "securitycontextconstraints"}, right{"use", "", "securitycontextconstraints"}
	for _, kind := range []string{"RoleBinding", "ClusterRoleBinding"} {
		for binding := range v.OfKind(kind + rbacGroup) {
			ref := binding.Root().Get("roleRef")
			roles := slices.Collect(v.Namesakes(ref.TextOf("kind")+rbacGroup, ref.TextOf("name")))
			// A role that is not in the input, such as system:openshift:scc:anyuid, may give anything.
			isUnknown := len(roles) == 0 && !slices.Contains([]string{"view", "edit", "admin"}, ref.TextOf("name"))
			if isUnknown || slices.ContainsFunc(roles, use.isIn) || slices.ContainsFunc(roles, oldUse.isIn) {
				grants.bindings = append(grants.bindings, binding)
				grants.toAnyone = grants.toAnyone || slices.ContainsFunc(binding.Root().Get("subjects").Each("kind"), isGroup)
			}
		}
	}
	return grants
}

func isGroup(kind manifest.Value) bool { return kind.Text() == "Group" }
