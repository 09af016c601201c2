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
	var similar, keyed []*manifest.Resource
	for _, r := range all {
		has, lacks := compareKeys(x, r, keys)
		isLike := !lacks && isSimilar(n.name, r.Name)
		switch {
		// Its use is asked last, since that takes a survey of the whole namespace.
		case !isLike && !has || !isUnused(x, r):
		case isLike:
			similar = append(similar, r)
		default:
			keyed = append(keyed, r)
		}
	}
	switch {
	case len(similar) > 0:
		return closest(n.name, similar), "which nothing uses"
	case len(keyed) == 1:
		return keyed[0], "which has the keys asked for, and which nothing uses"
	case n.kind == cluster.KindAccount && len(all) == 1 && isUnused(x, all[0]):
		return all[0], "the only ServiceAccount there, which nothing uses"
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

// isSimilar reports whether two names differ by a slip, by added words, by their order, by a shortened word, or in how they say their kind.
func isSimilar(a, b string) bool {
	if _, near := suggest.Nearest(a, []string{b}); near {
		return true
	}
	few, many := wordsOf(a), wordsOf(b)
	if stem := stemOf(few); len(stem) > 0 && slices.Equal(stem, stemOf(many)) {
		return true
	}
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

// kindWords say only what kind of object a name is for.
var kindWords = []string{"cm", "config", "configmap", "secret", "secrets", "pv", "pvc", "claim", "volume", "sa", "account", "serviceaccount"}

// stemOf drops the last words of a name while they only say its kind, as in db-pv-claim.
func stemOf(words []string) []string {
	for len(words) > 0 && slices.Contains(kindWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}

// closest returns the object whose name is nearest in length.
func closest(name string, objects []*manifest.Resource) *manifest.Resource {
	gap := func(r *manifest.Resource) int { return max(len(r.Name)-len(name), len(name)-len(r.Name)) }
	return slices.MinFunc(objects, func(a, b *manifest.Resource) int { return gap(a) - gap(b) })
}

func isUnused(x *inventory.View, r *manifest.Resource) bool {
	kind, u := cluster.KindOf(r), usageAround(x, r)
	// An account's token is mostly made for somebody outside the cluster.
	isToken := r.Root().TextOf("type") == "kubernetes.io/service-account-token"
	return !cluster.AlwaysHas(kind, r.Name) && !inventory.IsCopied(r) && !isToken &&
		!slices.ContainsFunc(workload.NamesOf(r), func(name string) bool { return u.needed[object{kind, name}] || u.mentions(kind, name) })
}

// usage is what the resources of a namespace refer to.
type usage struct {
	needed map[object]bool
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
		u := usage{map[object]bool{}, map[string]bool{}}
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
		u.needed[n.object] = true
	}
	for _, v := range pod.Volumes {
		// A storage driver's volume may name the Secret with which it logs in.
		if v.Kind != workload.Claim && len(v.DataRefs()) == 0 {
			u.addTexts(v.Source.Unplaced())
		}
	}
	for _, f := range pod.PullSecrets {
		u.addTexts(f.Field)
	}
	if pod.AccountName == workload.DefaultAccount {
		return
	}
	// With an account of its own, a program may read objects that an argument names, as in --configmap=namespace/name.
	for _, c := range pod.Containers {
		for _, field := range slices.Concat(c.Command.Unplaced().Items(), c.Args.Unplaced().Items(), c.Env.Unplaced().Each("value")) {
			u.mentioned[field.Text()[strings.LastIndexAny(field.Text(), "=/")+1:]] = true
		}
	}
}

// namingFields returns the parts of a resource, other than its pods, in which it may name an object.
func namingFields(r *manifest.Resource) []manifest.Value {
	switch root := r.Root().Unplaced(); {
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
