package cluster

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Node is a node of a snapshot.
type Node struct {
	Resource *manifest.Resource
	platform
}

// platform is what a node's walks depend on. An empty part is unknown.
type platform struct {
	os      OS
	arch    string
	windows bool
}

func readNode(r *manifest.Resource) Node {
	labels, info := r.Root().Get("metadata", "labels"), r.Root().Get("status", "nodeInfo")
	return Node{r, platform{
		os:      systemOf(info.TextOf("osImage"), labels),
		arch:    cmp.Or(info.TextOf("architecture"), labels.TextOf("kubernetes.io/arch")),
		windows: cmp.Or(info.TextOf("operatingSystem"), labels.TextOf("kubernetes.io/os")) == "windows",
	}}
}

// guardsLowPorts reports whether the node's runtime may keep the ports below 1024 for root. Docker does not, nor containerd from 2.0 on.
func (n Node) guardsLowPorts() bool {
	runtime, version, _ := strings.Cut(n.Resource.Root().TextOf("status", "nodeInfo", "containerRuntimeVersion"), "://")
	return runtime != "docker" && (runtime != "containerd" || strings.HasPrefix(version, "1."))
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

// knownOf returns the values that a property has on the nodes, or nil if it is unknown on any.
func knownOf[T ~string](nodes []Node, property func(Node) T) []T {
	var values []T
	for _, node := range nodes {
		switch value := property(node); {
		case node.windows:
		case value == "":
			return nil
		case !slices.Contains(values, value):
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}
