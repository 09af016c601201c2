package manifest

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/parallel"
)

const (
	resourceListKind  = "ResourceList"
	resourceListGroup = "config.kubernetes.io"
)

// Stream is a parsed input: YAML or JSON documents, Lists among them, or one ResourceList.
type Stream struct {
	source         *source
	resources      []*Resource
	resourceList   *Resource
	functionConfig *Resource
}

// Parse reads an input, which name stands for in positions. Errors are [*Error].
func Parse(name, text string) (*Stream, error) {
	if len(text) > MaxInput {
		return nil, &Error{File: name, Message: tooLarge}
	}
	s := &Stream{source: &source{name: name, text: text}}
	if looksLikeUTF16(text) {
		return nil, &Error{File: name, Line: 1, Message: "the text is UTF-16; save it as UTF-8"}
	}
	if err := s.source.parseDocuments(); err != nil {
		return nil, err
	}
	// A lookup follows merge keys, so none is made before the aliases of all documents are known to be within their limit.
	for _, top := range parallel.Map(s.source.documents, func(d *document) *Resource {
		return newResource(d.node, &placement{source: s.source, document: d})
	}) {
		first := len(s.resources)
		s.collect(top)
		pinAnchors(top.root, s.resources[first:])
		if len(s.source.documents) == 1 && top.isResourceList() {
			if err := s.unwrap(top); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (r *Resource) isResourceList() bool {
	return r.Kind == resourceListKind && (r.Group() == resourceListGroup || r.APIVersion == "")
}

// looksLikeUTF16 knows it by its byte order mark, or by the zero in an ASCII character.
func looksLikeUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") ||
		len(text) >= 2 && (text[0] == 0) != (text[1] == 0)
}

func (s *source) parseDocuments() error {
	type outcome struct {
		documents []*document
		err       error
	}
	var total treeSize
	for _, section := range parallel.Map(s.sections(), func(sec section) outcome {
		documents, err := s.parseSection(sec)
		return outcome{documents, err}
	}) {
		if section.err != nil {
			return section.err
		}
		for _, d := range section.documents {
			if total = total.plus(d.size); total.isExcessive() {
				return s.errorAt(int(d.start), tooExpansive)
			}
			s.documents = append(s.documents, d)
		}
	}
	return nil
}

// collect adds a resource to the stream or, if it is a List, its items.
func (s *Stream) collect(r *Resource) {
	// The kind is at hand already, which spares most resources the lookups of listItems.
	if strings.HasSuffix(r.Kind, "List") {
		if items, isList := listItems(r.root); isList {
			s.collectItems(r, items)
			return
		}
	}
	r.index = len(s.resources)
	s.resources = append(s.resources, r)
	if r.IsSecret() {
		s.source.secrets = append(s.source.secrets, extent{int(r.root.start), s.source.end(r.root)})
	}
}

func (s *Stream) collectItems(list *Resource, items []*node) {
	for i, r := range parallel.Map(items, func(item *node) *Resource {
		return newResource(item, &placement{source: list.source, document: list.document, list: list})
	}) {
		if !r.root.resolve().isNull() {
			r.inList = list.inList.with(keyStep("items"), Step{Index: i})
			s.collect(r)
		}
	}
}

func hasListKind(root *node) bool {
	return strings.HasSuffix(Value{node: root.get("kind")}.Text(), "List")
}

// listItems returns the items of a List. One whose items come through an alias
// or from a repeated key is not opened, since they could not be edited alone.
func listItems(root *node) (items []*node, isList bool) {
	if !root.is(mapNode) || !hasListKind(root) || root.isAmbiguous("items") {
		return nil, false
	}
	key, list := root.lookup("items")
	switch kind := root.get("kind").text; {
	case list.isNull():
		return nil, kind == "List" || key != nil
	case list.kind != listNode || !slices.Contains(root.kids(), key):
		return nil, false
	}
	return list.kids(), true
}

// unwrap takes the stream's one document for the ResourceList of a function.
func (s *Stream) unwrap(list *Resource) error {
	root := list.Root()
	if version := strings.TrimPrefix(list.APIVersion, resourceListGroup+"/"); !slices.Contains([]string{"v1", "v1beta1", "v1alpha1", ""}, version) {
		return root.Get("apiVersion").Errorf("this version of ResourceList is not known; use %s/v1", resourceListGroup)
	}
	if err := root.checkMap(); err != nil {
		return err
	}
	if _, opened := listItems(root.node); !opened {
		if items := root.Get("items"); items.Exists() {
			return items.Errorf("the items of a ResourceList must be written out as a list")
		}
		s.resources = nil
	}
	if _, config := root.node.lookup("functionConfig"); !config.resolve().isNull() {
		s.functionConfig = newResource(config, &placement{source: s.source, document: list.document})
	}
	s.resourceList = list
	return nil
}

// Resources returns the documents in order, with Lists replaced by their items.
// Those without an apiVersion or kind are included; empty ones are not.
func (s *Stream) Resources() []*Resource { return slices.Clone(s.resources) }

// IsResourceList reports whether the input is one ResourceList.
func (s *Stream) IsResourceList() bool { return s.resourceList != nil }

// FunctionConfig returns a ResourceList's functionConfig, or nil.
func (s *Stream) FunctionConfig() *Resource { return s.functionConfig }

// ReadEach returns what read makes of each resource, and stops at the first error.
func ReadEach[T any](resources []*Resource, read func(*Resource) (T, error)) ([]T, error) {
	values := make([]T, len(resources))
	for i, r := range resources {
		var err error
		if values[i], err = read(r); err != nil {
			return nil, err
		}
	}
	return values, nil
}
