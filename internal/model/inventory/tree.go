package inventory

import (
	"iter"
	"sync"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Tree is the apps that are judged in one run. An object of one may be what another refers to.
type Tree struct {
	take func() stock
}

type stock struct {
	offers
	// global holds the objects of the kinds that have no namespace.
	global map[string][]*manifest.Resource
}

func (t *Tree) stock() stock {
	if t == nil {
		return stock{}
	}
	return t.take()
}

// NewTree takes stock of the apps when it is first asked, which most runs never do.
func NewTree(apps iter.Seq[*Inventory]) *Tree {
	return &Tree{sync.OnceValue(func() stock {
		all := stock{offers{}, map[string][]*manifest.Resource{}}
		for x := range apps {
			for made := range x.View().products().made {
				all.add(made.kind, made.namespace, made.name)
			}
			for _, r := range x.resources {
				if !workload.IsDeployed(r) {
					continue
				}
				kind := cluster.KindOf(r)
				if all.add(kind, x.destination(r), r.Name); cluster.IsGlobal(kind) {
					all.global[kind] = append(all.global[kind], r)
				}
			}
		}
		return all
	})}
}
