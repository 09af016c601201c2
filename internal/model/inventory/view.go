package inventory

import (
	"iter"

	"github.com/podmend/podmend/internal/manifest"
)

// View is one reader's access to an inventory, and is not safe for concurrent use. Its
// methods take a kind as kubectl does: Secret, or StorageClass.storage.k8s.io.
type View struct {
	*common
	inventory *Inventory
	// reads is nil until something is read, as for most resources nothing is.
	reads *Reads
}

// View starts a reader that has read nothing yet.
func (x *Inventory) View() *View {
	return &View{common: x.common, inventory: x}
}

// Close ends the view, and returns all that was read through it.
func (v *View) Close() *Reads {
	reads := v.reads
	// A later read would go unrecorded, so it had better panic.
	v.inventory, v.reads = nil, nil
	return reads
}

func (v *View) record() *Reads {
	if v.reads == nil {
		v.reads = &Reads{}
	}
	return v.reads
}

func (v *View) ask(q query) iter.Seq[*manifest.Resource] {
	v.record().note(q)
	return v.inventory.answers(q)
}

// Presence says whether the cluster will have an object.
type Presence uint8

// The zero Presence claims nothing.
const (
	// Unknown is an object that is in neither the input nor a snapshot: it may have been made in any other way.
	Unknown Presence = iota
	Present
	// Absent is an object that cannot be there, or that a snapshot lacks and nothing is known to bring.
	Absent
)

// Lookup tells whether a namespace has an object. It returns the object too, the input's or else the
// snapshot's, unless its content is unknown.
func (v *View) Lookup(kind, namespace, name string) (*manifest.Resource, Presence) {
	return v.lookup(kind, newQuery(oneObject, kind, namespace, name))
}

// LookupGlobal is [View.Lookup] for a kind that has no namespace. The API server ignores one that such an object states.
func (v *View) LookupGlobal(kind, name string) (*manifest.Resource, Presence) {
	return v.lookup(kind, newQuery(oneName, kind, "", name))
}

func (v *View) lookup(kind string, q query) (*manifest.Resource, Presence) {
	v.record().note(q)
	switch positions := v.inventory.index.positions(q); {
	case len(positions) == 1:
		return v.inventory.resources[positions[0]], Present
	case len(positions) > 1:
		return nil, Present
	default:
		return v.lookOutside(kind, q.namespace, q.name)
	}
}

// Find is [View.Lookup] for those who want an object's content. It returns nil where that is unknown.
func (v *View) Find(kind, namespace, name string) *manifest.Resource {
	r, _ := v.Lookup(kind, namespace, name)
	return r
}

// FindGlobal is [View.Find] for a kind that has no namespace.
func (v *View) FindGlobal(kind, name string) *manifest.Resource {
	r, _ := v.LookupGlobal(kind, name)
	return r
}

// Namesakes yields the input's objects of that kind and name in any namespace.
func (v *View) Namesakes(kind, name string) iter.Seq[*manifest.Resource] {
	return v.ask(newQuery(oneName, kind, "", name))
}

// OfKind yields the input's objects of a kind in any namespace.
func (v *View) OfKind(kind string) iter.Seq[*manifest.Resource] {
	return v.ask(newQuery(oneKind, kind, "", ""))
}

// In yields the input's objects of a namespace.
func (v *View) In(namespace string) iter.Seq[*manifest.Resource] {
	return v.ask(query{scope: oneNamespace, namespace: namespace})
}

// All yields the whole input, also what is not meant for a cluster.
func (v *View) All() iter.Seq[*manifest.Resource] {
	return v.ask(query{scope: wholeInput})
}

// Memo computes a fact once for each version of the input. Whoever gets the fact has
// thereby read all that compute read, so compute must use the view that it is given, and
// must not keep it. As with context values, a key should be of a type of the caller's own.
func Memo[K comparable, V any](v *View, key K, compute func(*View) V) V {
	type fact struct {
		value V
		reads *Reads
	}
	f := v.inventory.memos.Get(key, func() any {
		own := v.inventory.View()
		value := compute(own)
		return &fact{value, own.Close()}
	}).(*fact) // The key's type decides V.
	if f.reads != nil {
		v.record().include(f.reads)
	}
	return f.value
}

// Cached is [Memo] for a fact that follows from its key alone, and so holds for all versions of the input.
func Cached[K comparable, V any](v *View, key K, compute func() V) V {
	return v.cached.Get(key, func() any { return compute() }).(V) // The key's type decides V.
}
