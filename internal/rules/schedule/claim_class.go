package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// betaClassAnnotation beats storageClassName.
const betaClassAnnotation = "volume.beta.kubernetes.io/storage-class"

func classField(claim manifest.Value) manifest.Value {
	if beta := claim.Get("metadata", "annotations", betaClassAnnotation); beta.Exists() {
		return beta
	}
	return claim.Get("spec", "storageClassName")
}

// checkClass judges a claim or a template of one. name is that of the first claim, if it has a fixed one.
func checkClass(p *rule.Pass, claim manifest.Value, name string) {
	x, field := p.Inventory, classField(claim)
	var classes []string
	for _, class := range x.InCluster(cluster.KindStorageClass, "") {
		classes = append(classes, class.Name)
	}
	f := finding.Finding{
		Severity: finding.Warning, At: rule.At(field), Subject: field.Text(), Problem: lackOfClass(x, field, classes),
		Symptom: "The claim stays Pending, and its pod with it.", Otherwise: "Add a StorageClass, or a PersistentVolume for it.",
	}
	if f.Problem == "" || claim.Has("spec", "volumeName") || isBound(x, x.Namespace(p.Resource), name) || mayFindVolume(x, field.Text(), name) {
		return
	}
	if len(classes) > 0 {
		f.Otherwise = "Set storageClassName to one that exists: " + rule.Choices(classes) + "."
	}
	if meant, isSlip := suggest.Nearest(field.Text(), classes); isSlip {
		f.Repair = rule.UnsafeRepair("use the class "+meant, manifest.Set(field, manifest.String(meant)))
	}
	p.Report(f)
}

// lackOfClass says why no class serves a claim, or returns "" if one may.
func lackOfClass(x *inventory.View, field manifest.Value, classes []string) string {
	class := field.Text()
	if !field.Exists() && x.ListsAll(cluster.KindStorageClass, "") && !slices.ContainsFunc(anywhere(x, cluster.KindStorageClass), cluster.IsDefaultClass) {
		return "The claim has no storageClassName, and the cluster has no default StorageClass."
	}
	_, presence := x.LookupGlobal(cluster.KindStorageClass, class)
	if class == "" || presence == inventory.Present || workload.IsPlaceholder(class) {
		return ""
	}
	if presence == inventory.Absent {
		return fmt.Sprintf("The claim asks for StorageClass %s, which is in neither the input nor the snapshot.", class)
	}
	if meant, isSlip := suggest.Nearest(class, classes); isSlip && !areSiblings(class, meant) && isUnusedClass(x, meant) && !x.Expected(cluster.KindStorageClass, "", class) {
		return fmt.Sprintf("The claim asks for StorageClass %s, which is not in the input. Did you mean %s, which nothing uses?", class, meant)
	}
	return ""
}

// areSiblings reports whether two similar names differ in a short word, as a
// cluster's classes do on purpose: gp2 and gp3, ceph-hdd and ceph-ssd, local and local-2.
func areSiblings(a, b string) bool {
	const longestTag = 3
	hasOwnTag := func(name, other string) bool {
		return slices.ContainsFunc(strings.Split(name, "-"), func(word string) bool { return len(word) <= longestTag && !strings.Contains(other, word) })
	}
	return hasOwnTag(a, b) || hasOwnTag(b, a)
}

// anywhere returns the objects of a kind in the input, the snapshot and the other apps.
func anywhere(x *inventory.View, kind string) []*manifest.Resource {
	return slices.Concat(x.InCluster(kind, ""), x.InTree(kind))
}

func isBound(x *inventory.View, namespace, name string) bool {
	claim := x.Deployed(cluster.KindClaim, namespace, name)
	return claim != nil && claim.Root().Has("spec", "volumeName")
}

// supply is a PersistentVolume that is kept for a claim, or else free for the claims of its class.
type supply struct{ claim, class string }

type suppliesKey struct{}

func mayFindVolume(x *inventory.View, class, claim string) bool {
	supplies := inventory.Memo(x, suppliesKey{}, func(x *inventory.View) map[supply]bool {
		supplies := map[supply]bool{}
		for _, volume := range anywhere(x, cluster.KindVolume) {
			if claim := volume.Root().TextOf("spec", "claimRef", "name"); claim != "" {
				supplies[supply{claim: claim}] = true
			} else {
				supplies[supply{class: classField(volume.Root()).Text()}] = true
			}
		}
		return supplies
	})
	return supplies[supply{class: class}] || claim != "" && supplies[supply{claim: claim}]
}

type usedClassesKey struct{}

// isUnusedClass reports whether the input has a class that none of its claims names, and that is not the default.
func isUnusedClass(x *inventory.View, name string) bool {
	used := inventory.Memo(x, usedClassesKey{}, func(x *inventory.View) map[string]bool {
		used := map[string]bool{}
		for r := range x.All() {
			used[classField(r.Root()).Text()] = true
			for _, pod := range x.Pods(r) {
				for _, v := range pod.Volumes {
					used[cmp.Or(classField(v.Field).Text(), classField(v.Source.Get("volumeClaimTemplate")).Text())] = true
				}
			}
		}
		return used
	})
	class := x.FindGlobal(cluster.KindStorageClass, name)
	return !used[name] && class != nil && !x.InSnapshot(class) && !cluster.IsDefaultClass(class)
}
