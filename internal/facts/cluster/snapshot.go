package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Snapshot is what a cluster held at some time. Its methods take a kind as kubectl
// spells it. The nil Snapshot knows nothing. It is safe for concurrent use.
type Snapshot struct {
	version Version
	// complete holds the bare kinds that were listed in full, in namespaces or else everywhere.
	complete, namespaces []string

	byName map[objectName]*manifest.Resource
	// byKind and namesakes arrange the same objects, in the order of the file.
	byKind    map[objectName][]*manifest.Resource
	namesakes map[objectName]bool
	pools     [][]*Node
	openShift bool
}

// objectName names an object or, with parts left empty, a group of them.
type objectName struct{ kind, namespace, name string }

// KindOf returns the kind of a resource as kubectl spells it.
func KindOf(r *manifest.Resource) string {
	if group := r.Group(); group != "" {
		return r.Kind + "." + group
	}
	return r.Kind
}

func nameOf(r *manifest.Resource) objectName {
	key := objectName{KindOf(r), r.Namespace, r.Name}
	if IsGlobal(key.kind) {
		key.namespace = ""
	}
	return key
}

// add enters an object, and reports whether it is the first of its name.
func (s *Snapshot) add(r *manifest.Resource) bool {
	key := nameOf(r)
	if s.byName[key] != nil {
		return false
	}
	group := objectName{key.kind, key.namespace, ""}
	s.byName[key], s.byKind[group], s.namesakes[objectName{key.kind, "", key.name}] = r, append(s.byKind[group], r), true
	if key.kind == KindNode && s.Covers(KindNode, "") {
		s.addNode(readNode(r))
	}
	s.openShift = s.openShift || strings.HasSuffix(key.kind, ".openshift.io") || key.kind == KindNamespace && r.Annotation(UIDRangeAnnotation) != ""
	return true
}

func (s *Snapshot) addNode(node *Node) {
	i := slices.IndexFunc(s.pools, func(pool []*Node) bool { return pool[0].platform == node.platform })
	if i < 0 {
		i, s.pools = len(s.pools), append(s.pools, nil)
	}
	s.pools[i] = append(s.pools[i], node)
}

// Find returns an object, or nil. The namespace of a kind that has none is "".
func (s *Snapshot) Find(kind, namespace, name string) *manifest.Resource {
	if s == nil {
		return nil
	}
	return s.byName[objectName{kind, namespace, name}]
}

// Holds reports whether r, which may be nil, is one of the snapshot's objects.
func (s *Snapshot) Holds(r *manifest.Resource) bool {
	return s != nil && r != nil && s.byName[nameOf(r)] == r
}

// List returns the objects of a kind in one namespace. The caller must not change the slice.
func (s *Snapshot) List(kind, namespace string) []*manifest.Resource {
	if s == nil {
		return nil
	}
	return s.byKind[objectName{kind, namespace, ""}]
}

// Covers reports whether a kind was listed in full in a namespace. For "", that means everywhere.
func (s *Snapshot) Covers(kind, namespace string) bool {
	if s == nil || !slices.Contains(s.complete, BareKind(kind)) {
		return false
	}
	return IsGlobal(kind) || slices.Contains(namespacedKinds, kind) && (len(s.namespaces) == 0 || slices.Contains(s.namespaces, namespace))
}

// Lacks reports whether the cluster had no such object. An empty namespace, on either side, may be any.
func (s *Snapshot) Lacks(kind, namespace, name string) bool {
	switch {
	case !s.Covers(kind, namespace):
		return false
	case namespace == "":
		return !s.namesakes[objectName{kind, "", name}]
	default:
		return s.Find(kind, namespace, name) == nil && s.Find(kind, "", name) == nil
	}
}

// With returns the cluster with what a snapshot, which may be nil, adds to it. What the user has said stands.
func (c Cluster) With(s *Snapshot) Cluster {
	if s == nil {
		return c
	}
	if !c.Version.Known() {
		c.Version = cmp.Or(s.version, c.Version)
	}
	c.OpenShift = c.OpenShift || s.openShift && !c.NotOpenShift
	c.pools = s.pools
	return c
}
