package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// Placement is what a pod asks of its node, but for room.
type Placement struct {
	NodeName    string
	Selector    map[string]string
	Affinity    *corev1.Affinity
	Tolerations []corev1.Toleration
}

// Filter is one of the scheduler's tests of a node.
type Filter uint8

// The filters, in the order in which they are made.
const (
	ByName Filter = iota + 1
	BySelector
	ByAffinity
	ByTaint
	// Passed is no filter: the node passes all.
	Passed
)

// Filters returns a function that tells the first filter which a node fails.
func (p Placement) Filters() func(*Node) Filter {
	selector, affinity := nodeaffinity.NewRequiredNodeAffinity(p.Selector, nil), nodeaffinity.NewRequiredNodeAffinity(nil, p.Affinity)
	fails := func(required nodeaffinity.RequiredNodeAffinity, node *Node) bool {
		// A term that does not parse holds a placeholder, or is refused before any node is tried.
		matches, err := required.Match(&node.Node)
		return !matches && err == nil
	}
	return func(node *Node) Filter {
		switch _, repelled := p.Untolerated(node); {
		case p.NodeName != "" && p.NodeName != node.Name:
			return ByName
		case fails(selector, node):
			return BySelector
		case fails(affinity, node):
			return ByAffinity
		case repelled:
			return ByTaint
		default:
			return Passed
		}
	}
}

// Untolerated returns a taint that keeps the pod off a node.
func (p Placement) Untolerated(node *Node) (corev1.Taint, bool) {
	i := slices.IndexFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		// A pod that names its node passes no scheduler.
		repels := taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && p.NodeName == ""
		return repels && !scheduling.TolerationsTolerateTaint(klog.Logger{}, p.Tolerations, &taint, true)
	})
	if i < 0 {
		return corev1.Taint{}, false
	}
	return node.Spec.Taints[i], true
}

// Pools returns the snapshot's nodes, those of one platform together. There are none where the nodes are unknown.
func (c Cluster) Pools() [][]*Node {
	return c.pools
}

// Placing returns the cluster with only those pools in which a pod finds a node.
func (c Cluster) Placing(p Placement) Cluster {
	filter := p.Filters()
	c.pools = slices.DeleteFunc(slices.Clone(c.pools), func(pool []*Node) bool {
		return !slices.ContainsFunc(pool, func(node *Node) bool { return filter(node) == Passed })
	})
	return c
}
