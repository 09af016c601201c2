package manifest

import (
	"cmp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
)

// Annotations in which hosts name a resource's file.
const (
	helmFileAnnotation = "postrenderer.helm.sh/postrender-filename"
	originAnnotation   = "config.kubernetes.io/origin"
	legacyPath         = "config.kubernetes.io/path"
	legacyIndex        = "config.kubernetes.io/index"
)

// Resource is one Kubernetes object. It is immutable and safe for concurrent use.
type Resource struct {
	APIVersion, Kind, Name, Namespace string

	*placement
	root        *node
	annotations *node
	original    *Resource // nil when unedited
}

// placement tells where a resource came from. Its versions share one.
type placement struct {
	source   *source
	document *document // nil for a resource from kyaml
	list     *Resource // the List that holds it, if any
	inList   path      // from the root of the document
	index    int       // among the resources of the stream
}

func newResource(root *node, p *placement) *Resource {
	r := &Resource{placement: p, root: root}
	object := root.resolve()
	text := func(n *node) string { return Value{node: n}.Text() }
	metadata := object.get("metadata")
	r.APIVersion, r.Kind = text(object.get("apiVersion")), text(object.get("kind"))
	r.Name, r.Namespace = text(metadata.get("name")), text(metadata.get("namespace"))
	r.annotations = metadata.get("annotations")
	isUntyped := object.is(mapNode) && r.APIVersion == "" && r.Kind == ""
	if list := p.list; isUntyped && list.isTypedList() {
		r.APIVersion, r.Kind = list.APIVersion, strings.TrimSuffix(list.Kind, "List")
	}
	return r
}

// isTypedList recognises a PodList and its like, from whose items the API server leaves out the type. r may be nil.
func (r *Resource) isTypedList() bool {
	return r != nil && r.Kind != "List" && r.Kind != resourceListKind
}

// Group returns the API group, which is "" for the core kinds.
func (r *Resource) Group() string {
	if group, _, found := strings.Cut(r.APIVersion, "/"); found {
		return group
	}
	return ""
}

// Root returns the whole object.
func (r *Resource) Root() Value { return Value{resource: r, node: r.root.resolve()} }

func (r *Resource) at(p path) Value {
	v := r.Root()
	for _, s := range p.steps() {
		v.node = s.from(v.node)
	}
	v.path = p
	return v
}

// Annotation returns an annotation's text, or "".
func (r *Resource) Annotation(key string) string {
	return Value{node: r.annotations.get(key)}.Text()
}

// Original returns the resource before any edit: its identity across edits.
func (r *Resource) Original() *Resource {
	if r.original != nil {
		return r.original
	}
	return r
}

// File returns the file that the resource was written in, as kustomize, kpt or
// Helm tell it, else the name of the stream, and its index there. The path is
// "" when unknown.
func (r *Resource) File() (path string, index int) {
	for holder := r; holder != nil; holder = holder.list {
		if path, index := holder.annotatedFile(); path != "" {
			return path, index
		}
	}
	if r.document != nil && r.document.template != "" {
		return r.document.template, 0
	}
	return r.source.name, r.index
}

// HasPath reports whether a host has marked the resource as read from a file of a package, as kpt does.
func (r *Resource) HasPath() bool {
	return r.Annotation(kioutil.PathAnnotation) != "" || r.Annotation(legacyPath) != ""
}

func (r *Resource) annotatedFile() (path string, index int) {
	// The origin comes first, since kustomize invents a path annotation after any function.
	if origin := r.Annotation(originAnnotation); origin != "" {
		if root, err := (&source{text: origin}).parseYAML(extent{0, len(origin)}); err == nil {
			path = Value{node: root.get("path")}.Text()
		}
	}
	if path = cmp.Or(path, r.Annotation(helmFileAnnotation)); path != "" {
		return path, 0
	}
	index, _ = strconv.Atoi(cmp.Or(r.Annotation(kioutil.IndexAnnotation), r.Annotation(legacyIndex)))
	return cmp.Or(r.Annotation(kioutil.PathAnnotation), r.Annotation(legacyPath)), index
}

// IsLocalConfig reports whether the resource is marked as meant for tools, and not for a cluster.
func (r *Resource) IsLocalConfig() bool {
	local := r.Annotation("config.kubernetes.io/local-config")
	return local != "" && local != "false"
}

// IsSecret reports whether the resource's data must never be shown.
func (r *Resource) IsSecret() bool { return r.Kind == "Secret" }
