package inventory

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Outside is what is known of the objects that are not in the input. Its zero value knows nothing.
type Outside struct {
	Snapshot *cluster.Snapshot
	Tree     *Tree
}

// Knowing returns an inventory of the same resources whose lookups also ask what is outside them.
func (x *Inventory) Knowing(outside Outside) *Inventory {
	return &Inventory{resources: x.resources, index: x.index, outside: outside, common: x.common}
}

// Trusting reports whether some answers rest on what a snapshot lacks, which may have been added since.
func (x *Inventory) Trusting() bool {
	return x.outside.Snapshot != nil && !x.sceptical
}

// Sceptical returns the same version, but with no trust in what a snapshot lacks: neither
// in objects, nor in the keys of a ConfigMap or Secret, nor in an account's pull secrets.
func (x *Inventory) Sceptical() *Inventory {
	type key struct{}
	return x.memos.Get(key{}, func() any {
		twin := x.Knowing(x.outside)
		twin.sceptical = true
		return twin
	}).(*Inventory)
}

// lookOutside goes on with a lookup that the input does not answer.
func (v *View) lookOutside(kind, namespace, name string) (*manifest.Resource, Presence) {
	snapshot := v.inventory.outside.Snapshot
	switch r := snapshot.Find(kind, namespace, name); {
	case r != nil && v.isAsSnapshotShows(kind, namespace, name):
		return r, Present
	case r != nil || cluster.AlwaysHas(kind, name):
		return nil, Present
	case workload.CannotBeName(name):
		return nil, Absent
	case v.inventory.Trusting() && snapshot.Lacks(kind, namespace, name) && !workload.IsPlaceholder(name) && !v.Expected(kind, namespace, name):
		return nil, Absent
	default:
		return nil, Unknown
	}
}

// isAsSnapshotShows reports whether the content of a snapshot's object can be relied on.
func (v *View) isAsSnapshotShows(kind, namespace, name string) bool {
	mayHaveGained := kind == cluster.KindConfigMap || kind == cluster.KindSecret || kind == cluster.KindAccount
	return !v.hasNamesake(kind, namespace, name) && (!mayHaveGained || !v.inventory.sceptical && !v.Expected(kind, namespace, name))
}

// hasNamesake reports whether the input has an object of the name that may end up in the namespace.
func (v *View) hasNamesake(kind, namespace, name string) bool {
	for r := range v.Namesakes(kind, name) {
		if mayMeet(v.destination(r), namespace) {
			return true
		}
	}
	return false
}

// Expected reports whether an object that a lookup does not find in the input may come with the same delivery:
// from a known controller, from another app of the tree, or as a namesake where either namespace is unknown.
func (v *View) Expected(kind, namespace, name string) bool {
	return v.hasNamesake(kind, namespace, name) || v.madeOffers().has(kind, namespace, name) || v.inventory.outside.Tree.stock().has(kind, namespace, name)
}

// destination is the namespace in which others find an object, or "" where that may be any.
func (c *common) destination(r *manifest.Resource) string {
	if IsCopied(r) {
		return ""
	}
	return c.Namespace(r)
}

func mayMeet(namespace, other string) bool {
	return namespace == other || namespace == "" || other == ""
}

// offers holds, by kind and name, the namespaces that get such an object.
type offers map[reference][]string

func (o offers) add(kind, namespace, name string) {
	key := reference{kind, "", name}
	o[key] = appendNew(o[key], namespace)
}

func (o offers) has(kind, namespace, name string) bool {
	return slices.ContainsFunc(o[reference{kind, "", name}], func(other string) bool { return mayMeet(other, namespace) })
}

type madeOffersKey struct{}

// madeOffers returns what the known controllers make of the input's resources.
func (v *View) madeOffers() offers {
	return Memo(v, madeOffersKey{}, func(v *View) offers {
		all := offers{}
		for made := range v.products().made {
			all.add(made.kind, made.namespace, made.name)
		}
		return all
	})
}

// InCluster returns the objects of a kind that a namespace will have: those of the input, and
// then those of the snapshot that it does not replace. For a kind that has none, namespace is "".
// The caller must not change the slice.
func (v *View) InCluster(kind, namespace string) []*manifest.Resource {
	return Memo(v, inClusterKey{kind, namespace}, func(v *View) []*manifest.Resource {
		all := slices.Clone(v.InInput(kind, namespace))
		for _, r := range v.inventory.outside.Snapshot.List(kind, namespace) {
			if !v.hasNamesake(kind, namespace, r.Name) {
				all = append(all, r)
			}
		}
		return all
	})
}

type (
	inClusterKey   struct{ kind, namespace string }
	byNamespaceKey struct{ kind string }
)

// InInput returns the input's objects of a kind in a namespace, which is "" for a kind that has none. The caller must not change the slice.
func (v *View) InInput(kind, namespace string) []*manifest.Resource {
	return Memo(v, byNamespaceKey{kind}, func(v *View) map[string][]*manifest.Resource {
		all := map[string][]*manifest.Resource{}
		for r := range v.OfKind(kind) {
			namespace := v.Namespace(r)
			if cluster.IsGlobal(kind) {
				namespace = ""
			}
			all[namespace] = append(all[namespace], r)
		}
		return all
	})[namespace]
}

// Deployed returns an object as the snapshot has it, whatever the input will make of it. It may be nil.
func (v *View) Deployed(kind, namespace, name string) *manifest.Resource {
	return v.inventory.outside.Snapshot.Find(kind, namespace, name)
}

// InTree returns the objects of a kind without a namespace that any app of the tree brings.
func (v *View) InTree(kind string) []*manifest.Resource {
	return v.inventory.outside.Tree.stock().global[kind]
}

// ListsAll reports whether a snapshot has listed a kind, so that [View.InCluster] leaves out only what was made since.
func (v *View) ListsAll(kind, namespace string) bool {
	return v.inventory.Trusting() && v.inventory.outside.Snapshot.Covers(kind, namespace)
}

// InSnapshot reports whether a resource is one of the snapshot's, and so no part of the input.
func (v *View) InSnapshot(r *manifest.Resource) bool {
	return v.inventory.InSnapshot(r)
}

// InSnapshot reports whether a resource, which may be nil, is one of the snapshot's.
func (x *Inventory) InSnapshot(r *manifest.Resource) bool {
	return x.outside.Snapshot.Holds(r)
}
