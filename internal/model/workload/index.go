package workload

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// Index answers questions about one set of resources. It is safe for
// concurrent reads, and each answer takes time in proportion to its size.
type Index struct {
	resources []*manifest.Resource
	memos     memo.Map[any, any]
	*input
}

// input is what all versions of an Index share. It holds only what no repair
// changes, or what belongs to one version of one resource.
type input struct {
	namespace string
	extra     []Kind
	// kinds holds nil for a kind that no table describes.
	kinds     memo.Map[groupKind, *Kind]
	openShift bool
	// objects and namesakes give the positions of core objects, the latter with no namespace in its keys.
	objects, namesakes map[reference][]int
	// inNamespace gives the positions of all that a namespace holds.
	inNamespace map[string][]int
	// made and bound hold the Secrets and ConfigMaps that other resources
	// make, and the kinds that give an identity to each ServiceAccount.
	made  map[reference]bool
	bound map[reference][]string

	// pods go by the version of a resource.
	pods memo.Map[*manifest.Resource, []*Pod]
}

type groupKind struct{ group, kind string }

type reference struct{ kind, namespace, name string }

// NewIndex indexes resources. The extra kinds beat the built-in ones, and
// namespace stands in for that of an object which has none.
func NewIndex(resources []*manifest.Resource, extra []Kind, namespace string) *Index {
	x := &Index{resources: resources, input: &input{
		namespace:   namespace,
		extra:       extra,
		inNamespace: map[string][]int{},
		objects:     map[reference][]int{},
		namesakes:   map[reference][]int{},
		made:        map[reference]bool{},
		bound:       map[reference][]string{},
	}}
	for i, r := range resources {
		x.inNamespace[x.Namespace(r)] = append(x.inNamespace[x.Namespace(r)], i)
		x.openShift = x.openShift || strings.HasSuffix(r.Group(), ".openshift.io")
		if r.Group() == "" {
			x.addObject(i, r)
		} else {
			x.addProducts(r)
		}
	}
	return x
}

var referredKinds = []string{"ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim", "PersistentVolume", "Namespace"}

func (x *Index) addObject(i int, r *manifest.Resource) {
	if !slices.Contains(referredKinds, r.Kind) || !IsDeployed(r) {
		return
	}
	namespace := x.Namespace(r)
	if r.Kind == "Namespace" || r.Kind == "PersistentVolume" {
		namespace = ""
	}
	for _, name := range NamesOf(r) {
		here, anywhere := reference{r.Kind, namespace, name}, reference{kind: r.Kind, name: name}
		x.objects[here] = append(x.objects[here], i)
		x.namesakes[anywhere] = append(x.namesakes[anywhere], i)
	}
}

// IsDeployed reports whether the resource is meant for a cluster.
func IsDeployed(r *manifest.Resource) bool {
	return r.APIVersion != "" && r.Kind != "" && !r.IsLocalConfig()
}

// With returns the index of the same resources after some were repaired. It
// takes constant time, and keeps the slice.
func (x *Index) With(resources []*manifest.Resource) *Index {
	return &Index{resources: resources, input: x.input}
}

// Resources returns the indexed resources. The caller must not change the slice.
func (x *Index) Resources() []*manifest.Resource {
	return x.resources
}

// Pods returns the pods that a resource asks for, the same ones at each call.
func (x *Index) Pods(r *manifest.Resource) []*Pod {
	return x.pods.Get(r, func() []*Pod { return x.readPods(r) })
}

func (x *Index) readPods(r *manifest.Resource) []*Pod {
	if !IsDeployed(r) {
		return nil
	}
	key := groupKind{r.Group(), r.Kind}
	kind := x.kinds.Get(key, func() *Kind { return findKind(key, x.extra) })
	if kind == nil {
		return guessPods(r)
	}
	var pods []*Pod
	for i := range kind.Pods {
		pods = append(pods, kind.Pods[i].pods(r)...)
	}
	return pods
}

// Memo computes a fact about the indexed resources once, for checks that look
// across all of them. As with context values, a key should be of a type of the
// caller's own.
func Memo[K comparable, V any](x *Index, key K, compute func() V) V {
	return x.memos.Get(key, func() any { return compute() }).(V) // The key's type decides V.
}

// Namespace returns the resource's namespace, or the default one. Objects for
// which it is empty share an unknown namespace.
func (x *Index) Namespace(r *manifest.Resource) string {
	return cmp.Or(r.Namespace, x.namespace)
}

// Find returns the ConfigMap, Secret, ServiceAccount, claim, volume or
// Namespace that a reference names, or nil when it is absent or ambiguous.
func (x *Index) Find(kind, namespace, name string) *manifest.Resource {
	positions := x.objects[reference{kind, namespace, name}]
	if len(positions) != 1 {
		return nil
	}
	return x.resources[positions[0]]
}

// Namesakes yields the objects of that kind and name in any namespace.
func (x *Index) Namesakes(kind, name string) iter.Seq[*manifest.Resource] {
	return x.at(x.namesakes[reference{kind: kind, name: name}])
}

// In yields the resources of a namespace.
func (x *Index) In(namespace string) iter.Seq[*manifest.Resource] {
	return x.at(x.inNamespace[namespace])
}

func (x *Index) at(positions []int) iter.Seq[*manifest.Resource] {
	return func(yield func(*manifest.Resource) bool) {
		for _, i := range positions {
			if !yield(x.resources[i]) {
				return
			}
		}
	}
}

// Account returns the pod's ServiceAccount, or nil if it is not in the input.
func (x *Index) Account(p *Pod) *manifest.Resource {
	if p.AccountName == "" {
		return nil
	}
	return x.Find("ServiceAccount", x.Namespace(p.Resource), p.AccountName)
}

// OpenShift reports whether the input holds a resource that only OpenShift has.
func (x *Index) OpenShift() bool {
	return x.openShift
}
