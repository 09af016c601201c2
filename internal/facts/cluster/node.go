package cluster

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmend/podmend/internal/manifest"
)

// Node is a node of a snapshot: its name, labels, lasting taints and allocatable resources.
type Node struct {
	corev1.Node
	platform
}

// platform is what a pod's start depends on. An empty part is unknown.
type platform struct {
	os            OS
	arch          string
	windows       bool
	opensLowPorts bool
}

func readNode(r *manifest.Resource) *Node {
	labels, info := r.Root().Get("metadata", "labels"), r.Root().Get("status", "nodeInfo")
	node := &Node{platform: platform{
		os:            systemOf(info.TextOf("osImage"), labels),
		arch:          cmp.Or(info.TextOf("architecture"), labels.TextOf(corev1.LabelArchStable)),
		windows:       cmp.Or(info.TextOf("operatingSystem"), labels.TextOf(corev1.LabelOSStable)) == "windows",
		opensLowPorts: opensLowPorts(info.TextOf("containerRuntimeVersion")),
	}}
	node.Name, node.Labels, node.Status.Allocatable = r.Name, maps.Collect(labels.Texts()), corev1.ResourceList{}
	node.addKubeletLabels()
	for _, taint := range r.Root().Get("spec", "taints").Items() {
		if key := taint.TextOf("key"); !IsPassingTaint(key) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: taint.TextOf("value"), Effect: corev1.TaintEffect(taint.TextOf("effect"))})
		}
	}
	for name, text := range r.Root().Get("status", "allocatable").Texts() {
		if amount, err := resource.ParseQuantity(text); err == nil {
			node.Status.Allocatable[corev1.ResourceName(name)] = amount
		}
	}
	return node
}

// addKubeletLabels adds the labels that every kubelet sets, and that a hand-written snapshot may leave out.
func (n *Node) addKubeletLabels() {
	system := corev1.Linux
	if n.windows {
		system = corev1.Windows
	}
	for key, value := range map[string]string{corev1.LabelOSStable: string(system), corev1.LabelArchStable: n.arch, corev1.LabelHostname: n.Name} {
		if n.Labels[key] == "" && value != "" {
			n.Labels[key] = value
		}
	}
}

// IsMadeForItsPod reports whether the node is one of EKS Fargate, which makes another of the right size for each pod, and taints it against the rest.
func (n *Node) IsMadeForItsPod() bool {
	return n.Labels["eks.amazonaws.com/compute-type"] == "fargate"
}

// opensLowPorts reports whether a runtime lets any user listen below port 1024, as Docker does, and containerd from 2.0 on.
func opensLowPorts(runtimeVersion string) bool {
	runtime, version, _ := strings.Cut(runtimeVersion, "://")
	return runtime == "docker" || runtime == "containerd" && !strings.HasPrefix(version, "1.")
}

// systemOf names a node's OS by what its kubelet reports, or else by its labels. It returns "" for an unknown one.
func systemOf(osImage string, labels manifest.Value) OS {
	for _, s := range slices.Backward(systems()) {
		if slices.ContainsFunc(s.Images, func(prefix string) bool { return strings.HasPrefix(osImage, prefix) }) {
			return s.Name
		}
	}
	for key, value := range labels.Texts() {
		if named, _ := systemsOf(Requirement{Key: key, Values: []string{value}}); len(named) == 1 {
			return named[0]
		}
	}
	return ""
}

//go:embed taints.yaml
var taintTable string

var passingTaints = manifest.Table[[]struct {
	Source string
	Keys   []string
}](taintTable)

// IsPassingTaint reports whether a node has a taint only for a while, so that it says nothing of where pods will run.
func IsPassingTaint(key string) bool {
	for _, entry := range passingTaints() {
		if slices.ContainsFunc(entry.Keys, func(pattern string) bool { return matchesKey(pattern, key) }) {
			return true
		}
	}
	return false
}

// knownOf returns the values that a property has in the Linux pools, or nil if it is unknown in any.
func knownOf[T comparable](pools [][]*Node, property func(platform) T) []T {
	var values []T
	var unknown T
	for _, pool := range pools {
		switch value := property(pool[0].platform); {
		case pool[0].windows:
		case value == unknown:
			return nil
		case !slices.Contains(values, value):
			values = append(values, value)
		}
	}
	return values
}
