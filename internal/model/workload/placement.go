package workload

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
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
	nodes := c.Nodes(terms)
	nodes.Windows = nodes.Windows || p.Spec.TextOf("os", "name") == "windows"
	return nodes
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
