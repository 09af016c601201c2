package workload

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
)

// Nodes returns the cluster's nodes that the pod's selector and required affinity admit.
func (p *Pod) Nodes(c cluster.Cluster) cluster.Nodes {
	var selector cluster.Term
	for key, value := range p.nodeSelector.Entries() {
		selector = append(selector, cluster.Requirement{Key: key, Operator: "In", Values: []string{value.Text()}})
	}
	var terms []cluster.Term
	for _, term := range requiredTerms.objects(p.affinity) {
		terms = append(terms, slices.Concat(selector, readTerm(term)))
	}
	if len(terms) == 0 {
		terms = []cluster.Term{selector}
	}
	if len(c.Pools()) > 0 {
		c = c.Placing(p.Placement())
	}
	nodes := c.Nodes(terms)
	nodes.Windows = nodes.Windows || p.Spec.TextOf("os", "name") == "windows"
	return nodes
}

// Placement returns what the pod is known to ask of its node. Where others may add tolerations, it tolerates everything.
func (p *Pod) Placement() cluster.Placement {
	var placement cluster.Placement
	if name := p.Spec.TextOf("nodeName"); !IsPlaceholder(name) {
		placement.NodeName = name
	}
	placement.Selector = maps.Collect(p.nodeSelector.Texts())
	maps.DeleteFunc(placement.Selector, func(key, value string) bool { return IsPlaceholder(key + value) })
	if affinity, exact := apiserver.Decode[corev1.NodeAffinity](p.affinity.Get("nodeAffinity")); exact {
		placement.Affinity = &corev1.Affinity{NodeAffinity: &affinity}
	}
	tolerations, exact := apiserver.Decode[[]corev1.Toleration](p.Spec.Get("tolerations"))
	isOpen := func(t corev1.Toleration) bool { return IsPlaceholder(t.Key + t.Value + string(t.Effect)) }
	if !exact || p.Omits(Additions) || p.Spec.Has("runtimeClassName") || slices.ContainsFunc(tolerations, isOpen) {
		tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}
	placement.Tolerations = slices.Concat(tolerations, p.addedTolerations())
	return placement
}

// addedTolerations returns those that managed clusters give a pod: for each extended resource
// that it asks for, and on GKE for the architecture that it chooses.
func (p *Pod) addedTolerations() []corev1.Toleration {
	var tolerations []corev1.Toleration
	for _, c := range p.Containers {
		for name := range c.Field.Get("resources", "limits").Texts() {
			if strings.Contains(name, "/") {
				tolerations = append(tolerations, corev1.Toleration{Key: name, Operator: corev1.TolerationOpExists})
			}
		}
	}
	for _, arch := range p.Nodes(cluster.Cluster{}).Arch {
		tolerations = append(tolerations, corev1.Toleration{Key: corev1.LabelArchStable, Value: arch})
	}
	return tolerations
}

const requiredTerms Path = "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[]"

func readTerm(v manifest.Value) cluster.Term {
	var term cluster.Term
	for _, expression := range v.Get("matchExpressions").Items() {
		requirement := cluster.Requirement{Key: expression.TextOf("key"), Operator: expression.TextOf("operator")}
		for _, value := range expression.Get("values").Items() {
			requirement.Values = append(requirement.Values, value.Text())
		}
		term = append(term, requirement)
	}
	return term
}
