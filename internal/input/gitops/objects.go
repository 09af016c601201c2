package gitops

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/deployed"
)

// index has objects by kind, and by name whatever their kind.
type index struct {
	byKind, byName map[string][]deployed.Object
}

func newIndex() index { return index{map[string][]deployed.Object{}, map[string][]deployed.Object{}} }

func (x index) add(a *deployed.App) {
	for _, o := range a.Objects() {
		kind := o.Ref().Kind
		if !isLookedUp(kind) {
			continue
		}
		x.byKind[kind] = append(x.byKind[kind], o)
		// An ExternalSecret may give its Secret another name.
		for _, name := range slices.Compact([]string{o.Name, o.Get("spec", "target", "name").Text()}) {
			x.byName[name] = append(x.byName[name], o)
		}
	}
}

func isLookedUp(kind string) bool {
	return kind == "ConfigMap" || strings.Contains(kind, "Secret") || strings.Contains(kind, "fluxcd")
}

// named returns the objects of a name, of any kind. A namespace that is not given may be any.
func (x index) named(ref deployed.Ref) []deployed.Object {
	return slices.DeleteFunc(slices.Clone(x.byName[ref.Name]), func(o deployed.Object) bool {
		namespace := o.Ref().Namespace
		return namespace != ref.Namespace && namespace != "" && ref.Namespace != ""
	})
}

func (x index) find(ref deployed.Ref) []deployed.Object {
	return slices.DeleteFunc(x.named(ref), func(o deployed.Object) bool { return o.Ref().Kind != ref.Kind || o.Name != ref.Name })
}

// objects are those of one tree, and behind them those of the repository's other files.
type objects struct {
	index
	repository *files
}

func newObjects(repository *files, root *deployed.App) *objects {
	x := &objects{newIndex(), repository}
	x.add(root)
	return x
}

func (x *objects) has(ref deployed.Ref) bool { return len(x.find(ref)) > 0 }

// cluster implements [flux.Cluster] for one object.
type cluster struct {
	*objects
	lineage []*deployed.App
}

func (x *objects) seenFrom(o deployed.Object) cluster { return cluster{x, o.In.Lineage()} }

func (c cluster) Find(ref deployed.Ref) (deployed.Object, bool) {
	found := c.nearest(c.find(ref))
	if len(found) == 0 {
		found = c.repository.find(ref, c.lineage[0].Dir)
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(o deployed.Object) bool { return !sameContent(o, found[0]) }) {
		return deployed.Object{}, false
	}
	return found[0], true
}

func (c cluster) MayHave(ref deployed.Ref) bool {
	mayMake := func(o deployed.Object) bool { return strings.Contains(o.Kind, ref.Kind) }
	return slices.ContainsFunc(c.named(ref), mayMake) || len(c.repository.find(ref, c.lineage[0].Dir)) > 0
}

func (c cluster) OfKind(kind string) []deployed.Object {
	if found := c.byKind[kind]; len(found) > 0 {
		return found
	}
	return c.repository.ofKind(kind, c.lineage[0].Dir)
}

// nearest keeps the objects whose apps part from the asking one's the latest. One tree may hold several clusters.
func (c cluster) nearest(objects []deployed.Object) []deployed.Object {
	return best(objects, func(o deployed.Object) int { return sharedStart(o.In.Lineage(), c.lineage) })
}

func sameContent(a, b deployed.Object) bool {
	return !slices.ContainsFunc([][]string{{"data"}, {"stringData"}, {"spec", "url"}, {"spec", "ref"}, {"spec", "chart"}, {"spec", "version"}}, func(keys []string) bool {
		return !a.Get(keys...).Equal(b.Get(keys...).Value)
	})
}

// best returns the objects with the highest score.
func best(objects []deployed.Object, score func(deployed.Object) int) []deployed.Object {
	var highest int
	for _, o := range objects {
		highest = max(highest, score(o))
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o deployed.Object) bool { return score(o) < highest })
}

// sharedStart counts the items that two lists start with alike.
func sharedStart[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
