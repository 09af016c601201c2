// Package inventory answers every question that reaches beyond one resource, and
// records who asked what. From that record the engine knows whom an edit concerns.
package inventory

import (
	"cmp"
	"iter"
	"slices"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Inventory is one version of the input. It is safe for concurrent use, and is read through a [View].
type Inventory struct {
	resources []*manifest.Resource
	// index is shared by versions until a resource is renamed.
	index   *index
	memos   memo.Map[any, any]
	outside Outside
	// sceptical says that what the snapshot lacks is unknown.
	sceptical bool
	*common
}

// common is what all versions of an inventory share.
type common struct {
	namespace string
	kinds     *workload.Kinds
	// pods go by the version of a resource.
	pods   memo.Map[*manifest.Resource, []*workload.Pod]
	cached memo.Map[any, any]
}

// Options say how to read the resources.
type Options struct {
	// Kinds beat the built-in ones.
	Kinds []workload.Kind
	// Namespace stands in for that of an object which has none.
	Namespace string
	// Loose says that the resources are files as they lie, with no build, so that some may be patches.
	Loose bool
}

// New takes stock of resources.
func New(resources []*manifest.Resource, o Options) *Inventory {
	x := &Inventory{resources: resources, common: &common{namespace: o.Namespace, kinds: workload.NewKinds(o.Kinds, o.Loose)}}
	x.index = x.newIndex(resources)
	return x
}

// With returns the version in which the resources at some positions are edited.
func (x *Inventory) With(edited map[int]*manifest.Resource) *Inventory {
	next := &Inventory{resources: slices.Clone(x.resources), index: x.index, outside: x.outside, common: x.common}
	renamed := false
	for i, r := range edited {
		renamed = renamed || !slices.Equal(x.queriesFor(x.resources[i]), x.queriesFor(r))
		next.resources[i] = r
	}
	if renamed {
		next.index = x.newIndex(next.resources)
	}
	return next
}

// Resources returns the input in its order. The caller must not change the slice.
func (x *Inventory) Resources() []*manifest.Resource {
	return x.resources
}

// Namespace returns the resource's namespace, or the default one. Objects for
// which it is empty share an unknown namespace.
func (c *common) Namespace(r *manifest.Resource) string {
	return cmp.Or(r.Namespace, c.namespace)
}

// Pods returns the pods that a resource asks for, the same ones at each call.
func (c *common) Pods(r *manifest.Resource) []*workload.Pod {
	return c.pods.Get(r, func() []*workload.Pod { return c.kinds.Pods(r) })
}

// MayBePatch reports whether a resource need not be a whole object.
func (c *common) MayBePatch(r *manifest.Resource) bool {
	return c.kinds.MayBePatch(r)
}

func (x *Inventory) answers(q query) iter.Seq[*manifest.Resource] {
	return func(yield func(*manifest.Resource) bool) {
		for _, i := range x.index.positions(q) {
			if !yield(x.resources[i]) {
				return
			}
		}
	}
}
