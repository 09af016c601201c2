package inventory

import (
	"sync"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// index finds the resources that answer a query. It must agree with [common.appendQueries].
type index struct {
	all        []int
	namespaces map[string][]int
	kinds      map[groupKind]*kindIndex
}

type groupKind struct{ group, kind string }

// kindIndex holds the objects of one kind. Few kinds are asked for by name, so their names are read on first use.
type kindIndex struct {
	all              []int
	byObject, byName func() map[qualifiedName][]int
}

type qualifiedName struct{ namespace, name string }

func (c *common) newIndex(resources []*manifest.Resource) *index {
	x := &index{all: make([]int, len(resources)), namespaces: map[string][]int{}, kinds: map[groupKind]*kindIndex{}}
	for i, r := range resources {
		x.all[i] = i
		if !workload.IsDeployed(r) {
			continue
		}
		namespace, key := c.Namespace(r), groupKind{r.Group(), r.Kind}
		kind := x.kinds[key]
		if kind == nil {
			kind = c.newKindIndex(resources)
			x.kinds[key] = kind
		}
		kind.all, x.namespaces[namespace] = append(kind.all, i), append(x.namespaces[namespace], i)
	}
	return x
}

func (c *common) newKindIndex(resources []*manifest.Resource) *kindIndex {
	kind := &kindIndex{}
	by := func(namespaceOf func(*manifest.Resource) string) func() map[qualifiedName][]int {
		return sync.OnceValue(func() map[qualifiedName][]int {
			positions := make(map[qualifiedName][]int, len(kind.all))
			for _, i := range kind.all {
				for _, name := range workload.NamesOf(resources[i]) {
					key := qualifiedName{namespaceOf(resources[i]), name}
					positions[key] = append(positions[key], i)
				}
			}
			return positions
		})
	}
	kind.byObject, kind.byName = by(c.Namespace), by(func(*manifest.Resource) string { return "" })
	return kind
}

func (x *index) positions(q query) []int {
	switch kind := x.kinds[groupKind{q.group, q.kind}]; {
	case q.scope == wholeInput:
		return x.all
	case q.scope == oneNamespace:
		return x.namespaces[q.namespace]
	case kind == nil:
		return nil
	case q.scope == oneKind:
		return kind.all
	case q.scope == oneName:
		return kind.byName()[qualifiedName{name: q.name}]
	default:
		return kind.byObject()[qualifiedName{q.namespace, q.name}]
	}
}
