package manifest

// Embedded returns the object at v as a resource of its own. It is for reading: no stream writes an edit of it.
func (v Value) Embedded() *Resource {
	return newResource(v.node, &placement{source: v.resource.source, document: v.resource.document, index: v.resource.index})
}
