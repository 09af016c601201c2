package reference

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// maxCandidates bounds the work for each need. Among more objects of one kind than this, a likeness is no sign.
const maxCandidates = 256

// likeliest returns the one object beside a pod that a need probably stands for, and a phrase that says why.
func likeliest(x *inventory.View, n need) (meant *manifest.Resource, sign string) {
	all := x.InInput(n.kind, n.namespace)
	if len(all) == 0 || len(all) > maxCandidates || len(needsOf(x, n.pod)) > maxCandidates {
		return nil, ""
	}
	keys := n.allKeys()
	var similar, keyed, partlyUnused []*manifest.Resource
	for _, r := range all {
		has, lacks := compareKeys(x, r, keys)
		isLike := !lacks && isSimilar(n.name, r.Name)
		switch {
		case !isLike && !has:
		case isUnused(x, r) && isLike:
			similar = append(similar, r)
		case isUnused(x, r):
			keyed = append(keyed, r)
		case isLike && has && !takesAny(x, r, keys):
			partlyUnused = append(partlyUnused, r)
		}
	}
	switch {
	case len(similar) > 0:
		return closest(n.name, similar), "which has a similar name, is used by nothing"
	case len(keyed) == 1:
		return keyed[0], "which has the keys asked for, is used by nothing"
	case len(partlyUnused) > 0:
		return closest(n.name, partlyUnused), "which has a similar name, has the keys asked for, and nothing uses those"
	case n.kind == cluster.KindAccount && len(all) == 1 && isUnused(x, all[0]):
		return all[0], "the only ServiceAccount there, is used by nothing"
	default:
		return nil, ""
	}
}

// compareKeys reports whether an object is known to have all the keys, or to lack one.
func compareKeys(x *inventory.View, r *manifest.Resource, keys []string) (has, lacks bool) {
	if len(keys) == 0 {
		return false, false
	}
	data := x.Data(r.Kind, x.Namespace(r), r.Name)
	if data == nil {
		return false, false
	}
	has = !slices.ContainsFunc(keys, func(key string) bool { return !data.Has(key) })
	return has, !has && data.Complete
}

// isSimilar reports whether two names differ by a slip, by added words, by their order, or by a shortened word.
func isSimilar(a, b string) bool {
	if _, near := suggest.Nearest(a, []string{b}); near {
		return true
	}
	few, many := wordsOf(a), wordsOf(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	mayBeShortened := len(few) == len(many) && len(few) > 1
	return len(few) > 0 && !slices.ContainsFunc(few, func(word string) bool {
		return !slices.ContainsFunc(many, func(other string) bool {
			return word == other || mayBeShortened && (strings.HasPrefix(word, other) || strings.HasPrefix(other, word))
		})
	})
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' })
}

// closest returns the object whose name is nearest in length.
func closest(name string, objects []*manifest.Resource) *manifest.Resource {
	gap := func(r *manifest.Resource) int { return max(len(r.Name)-len(name), len(name)-len(r.Name)) }
	return slices.MinFunc(objects, func(a, b *manifest.Resource) int { return gap(a) - gap(b) })
}

func isUnused(x *inventory.View, r *manifest.Resource) bool {
	kind, u := cluster.KindOf(r), usageAround(x, r)
	return !cluster.AlwaysHas(kind, r.Name) && !inventory.IsCopied(r) &&
		!slices.ContainsFunc(workload.NamesOf(r), func(name string) bool { return len(u.users[object{kind, name}]) > 0 || u.mentions(kind, name) })
}

type takenKey struct{ object *manifest.Resource }

// takesAny reports whether a pod takes one of an object's keys.
func takesAny(x *inventory.View, r *manifest.Resource, keys []string) bool {
	const everyKey = ""
	taken := inventory.Memo(x, takenKey{r}, func(x *inventory.View) map[string]bool {
		taken := map[string]bool{}
		for _, name := range workload.NamesOf(r) {
			for _, pod := range usageAround(x, r).users[object{r.Kind, name}] {
				eachUse(pod, func(u use) {
					if u.object != (object{r.Kind, name}) {
						return
					}
					taken[everyKey] = taken[everyKey] || len(u.keys()) == 0
					for _, key := range u.keys() {
						taken[key] = true
					}
				})
			}
		}
		return taken
	})
	return taken[everyKey] || slices.ContainsFunc(keys, func(key string) bool { return taken[key] })
}

// usage is what the resources of a namespace refer to.
type usage struct {
	users map[object][]*workload.Pod
	// mentioned holds the words that may name an object of any kind.
	mentioned map[string]bool
}

// mentions leaves out accounts and claims, which are often named like the app, and which hardly anything but a pod names.
func (u usage) mentions(kind, name string) bool {
	return u.mentioned[name] && kind != cluster.KindAccount && kind != cluster.KindClaim
}

type usageKey struct{ namespace string }

// usageAround returns the usage of all that could refer to an object.
func usageAround(x *inventory.View, r *manifest.Resource) usage {
	namespace := x.Namespace(r)
	if cluster.IsGlobal(cluster.KindOf(r)) {
		namespace = everywhere
	}
	return inventory.Memo(x, usageKey{namespace}, func(x *inventory.View) usage {
		u := usage{map[object][]*workload.Pod{}, map[string]bool{}}
		for r := range resourcesIn(x, namespace) {
			for _, pod := range x.Pods(r) {
				u.addPod(x, pod)
			}
			for _, field := range namingFields(r) {
				u.addTexts(field)
			}
		}
		return u
	})
}

func (u usage) addPod(x *inventory.View, pod *workload.Pod) {
	for _, n := range needsOf(x, pod) {
		u.users[n.object] = append(u.users[n.object], pod)
	}
	for _, f := range pod.PullSecrets {
		u.addTexts(f.Field)
	}
	if pod.AccountName == workload.DefaultAccount {
		return
	}
	// With an account of its own, a program may read objects that an argument names, as in --configmap=namespace/name.
	for _, c := range pod.Containers {
		for _, field := range c.Texts() {
			u.mentioned[field.Text()[strings.LastIndexAny(field.Text(), "=/")+1:]] = true
		}
	}
}

// namingFields returns the parts of a resource, other than its pods, in which it may name an object.
func namingFields(r *manifest.Resource) []manifest.Value {
	switch root := r.Root(); {
	case r.Kind == cluster.KindAccount:
		return []manifest.Value{root.Get("imagePullSecrets"), root.Get("secrets")}
	case r.Kind == "Ingress":
		return root.Get("spec", "tls").Each("secretName")
	case r.Kind == "Role" || r.Kind == "ClusterRole":
		return root.Get("rules").Each("resourceNames")
	case inventory.IsCustom(r):
		return []manifest.Value{root.Get("spec")}
	default:
		return nil
	}
}

// addTexts notes every scalar in v, but for labels, whose values mostly repeat the app's name.
func (u usage) addTexts(v manifest.Value) {
	if v.IsScalar() {
		u.mentioned[v.Text()] = true
	}
	for _, item := range v.Items() {
		u.addTexts(item)
	}
	for key, value := range v.Entries() {
		if key != "labels" && key != "matchLabels" {
			u.addTexts(value)
		}
	}
}
