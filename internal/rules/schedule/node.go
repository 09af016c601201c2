package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/demand"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var nodeRule = &rule.Rule{
	Name:   "node-unfit",
	Family: "schedule",
	Step:   finding.Schedule,
	Pod:    checkNodes,
	Doc: rule.Doc{
		Finds: "A pod that no node of the snapshot takes: by its name, labels, taints or size.",
		Why: "A node must have the pod's `nodeName`, match its `nodeSelector` and required node affinity, have no taint that it does not tolerate, " +
			"and have room for its requests. The finding is about the test at which the last nodes drop out.",
		Repair: "Writes the label's value that is nearly the same. That is unsafe.",
		Limits: "It needs a [snapshot](cluster.md) with nodes, and is a warning, since an autoscaler may add others. Room is that of an empty node; on Fargate, room and taints do not count. " +
			"It does not follow pod affinity, spread or the zones of volumes. A DaemonSet may match no node, and counts only if those that it matches are too small.",
		Example: `apiVersion: podmend.dev/v1alpha1
kind: ClusterSnapshot
spec:
  complete: [Node]
  objects:
    - apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          disk: ssd
---
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  nodeSelector:
    disk: nvme
  containers:
    - name: db
      image: registry.example.com/db:1.0
`,
	},
}

func checkNodes(p *rule.Pass, pod *workload.Pod) {
	if len(p.Cluster.Pools()) == 0 || pod.Omits(workload.Base|workload.Schema) || !pod.Spec.Valid() {
		return
	}
	placement := pod.Placement()
	if namespace := p.Inventory.FindGlobal(cluster.KindNamespace, p.Inventory.Namespace(p.Resource)); namespace != nil && namespace.Annotation(cluster.TolerationsAnnotation) != "" {
		placement.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	}
	d := demand.Of(p.Inventory, pod)
	furthest, last := closestNodes(p.Cluster, placement, d)
	if len(last) == 0 {
		return
	}
	if p.Resource.Kind == "DaemonSet" && furthest != cluster.Passed {
		return
	}
	var f finding.Finding
	switch furthest {
	case cluster.ByName:
		f = unknownName(pod, last)
	case cluster.BySelector:
		f = unmatchedSelector(pod, placement, last)
	case cluster.ByAffinity:
		f = unmatchedAffinity(pod)
	case cluster.ByTaint:
		f = untolerated(pod, placement, last)
	case cluster.Passed:
		f = tooLarge(d, last)
	}
	f.Severity, f.Symptom = finding.Warning, "The pod stays Pending, unless such a node is added."
	p.Report(f)
}

// closestNodes returns the nodes that pass the most of the scheduler's filters, and the one that
// they fail. It returns none if some node takes the pod.
func closestNodes(c cluster.Cluster, placement cluster.Placement, d *demand.Demand) (furthest cluster.Filter, last []*cluster.Node) {
	filter := placement.Filters()
	for _, pool := range c.Pools() {
		for _, node := range pool {
			switch failed := filter(node); {
			case failed == cluster.Passed && (d == nil || shortage(node, d) == ""), failed >= cluster.ByTaint && node.IsMadeForItsPod():
				return failed, nil
			case failed > furthest:
				furthest, last = failed, append(last[:0], node)
			case failed == furthest:
				last = append(last, node)
			}
		}
	}
	return furthest, last
}

func distinct(nodes []*cluster.Node, text func(*cluster.Node) string) []string {
	texts := map[string]bool{}
	for _, node := range nodes {
		texts[text(node)] = true
	}
	delete(texts, "")
	return slices.Sorted(maps.Keys(texts))
}

func unknownName(pod *workload.Pod, nodes []*cluster.Node) finding.Finding {
	field := pod.Spec.Get("nodeName")
	return finding.Finding{
		At: rule.At(field), Problem: fmt.Sprintf("The snapshot has no node named %s.", field.Text()),
		Advice: "Remove nodeName, or correct it: the nodes are " + rule.Choices(distinct(nodes, func(n *cluster.Node) string { return n.Name })) + ".",
	}
}

func unmatchedSelector(pod *workload.Pod, placement cluster.Placement, nodes []*cluster.Node) finding.Finding {
	selector := pod.Spec.Get("nodeSelector")
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(placement.Selector)) {
		value := placement.Selector[key]
		labels = append(labels, key+"="+value)
		values := distinct(nodes, func(n *cluster.Node) string { return n.Labels[key] })
		if slices.Contains(values, value) {
			continue
		}
		f := finding.Finding{
			At: rule.At(selector.Get(key)), Subject: key, Problem: fmt.Sprintf("The nodeSelector asks for %s=%s, but no node has that label.", key, value),
			Otherwise: "Correct the nodeSelector, or label a node.",
		}
		if len(values) > 0 {
			f.Problem = fmt.Sprintf("The nodeSelector asks for %s=%s, but the nodes have only %s.", key, value, rule.Choices(values))
		}
		if meant, ok := suggest.Nearest(value, values); ok && f.At.Exists() {
			f.Repair = rule.UnsafeRepair("select "+key+"="+meant, manifest.Set(f.At.Value, manifest.String(meant)))
		}
		return f
	}
	return finding.Finding{
		At: rule.At(selector), Problem: fmt.Sprintf("No node has all of the labels %s.", rule.Choices(labels)), Advice: "Correct the nodeSelector, or label a node.",
	}
}

func unmatchedAffinity(pod *workload.Pod) finding.Finding {
	required := pod.Spec.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
	var terms []string
	for _, term := range required.Get("nodeSelectorTerms").Items() {
		var conditions []string
		for _, e := range slices.Concat(term.Get("matchExpressions").Items(), term.Get("matchFields").Items()) {
			condition := e.TextOf("key") + " " + e.TextOf("operator")
			var values []string
			for _, value := range e.Get("values").Items() {
				values = append(values, value.Text())
			}
			if len(values) > 0 {
				condition += " [" + strings.Join(values, ", ") + "]"
			}
			conditions = append(conditions, condition)
		}
		terms = append(terms, strings.Join(conditions, " and "))
	}
	return finding.Finding{
		At:      rule.At(required),
		Problem: fmt.Sprintf("No node that the pod could use meets its required node affinity (%s).", rule.Show(strings.Join(terms, ", or "))),
		Advice:  "Correct the affinity, or label a node.",
	}
}

func untolerated(pod *workload.Pod, placement cluster.Placement, nodes []*cluster.Node) finding.Finding {
	taints := distinct(nodes, func(n *cluster.Node) string {
		taint, _ := placement.Untolerated(n)
		return taint.ToString()
	})
	return finding.Finding{
		At:      rule.At(pod.Spec.Get("tolerations")),
		Problem: fmt.Sprintf("Each node that the pod could use has a taint that it does not tolerate: %s.", rule.Choices(taints)),
		Advice:  "Add a toleration, or remove the taint.",
	}
}

// shortage returns the first resource of which a node has too little, or "".
func shortage(node *cluster.Node, d *demand.Demand) (short corev1.ResourceName) {
	for name, asked := range d.Amounts(demand.Requests) {
		room, listed := node.Status.Allocatable[name]
		// Every node has CPU, memory and a disk, so a snapshot that leaves them out does not know them.
		isKnown := listed || strings.Contains(string(name), "/") && len(node.Status.Allocatable) > 0
		if isKnown && asked.Cmp(room) > 0 && (short == "" || name < short) {
			short = name
		}
	}
	return short
}

func tooLarge(d *demand.Demand, nodes []*cluster.Node) finding.Finding {
	most := map[corev1.ResourceName]resource.Quantity{}
	for _, node := range nodes {
		name := shortage(node, d)
		if room, best := node.Status.Allocatable[name], most[name]; room.Cmp(best) >= 0 {
			most[name] = room
		}
	}
	names := slices.Sorted(maps.Keys(most))
	var lacks []string
	for _, name := range names {
		asked, room := d.Amounts(demand.Requests)[name], most[name]
		lacks = append(lacks, fmt.Sprintf("requests.%s is %s, and the largest has %s", name, &asked, &room))
	}
	return finding.Finding{
		At:      rule.At(d.Field(demand.Requests, names[0])),
		Problem: fmt.Sprintf("Each node that the pod could use is too small: %s.", strings.Join(lacks, "; or ")),
		Advice:  "Request less, or add a larger node.",
	}
}
