package manifest

import "errors"

// ApplyAll is [Resource.Apply] for edits that may lie in several resources. It
// returns the edited ones in the order of their first edits, or none on an error.
func ApplyAll(edits []Edit) ([]*Resource, error) {
	var resources []*Resource
	editsOf := map[*Resource][]Edit{}
	for _, e := range edits {
		r := e.at.resource
		if r == nil {
			return nil, errors.New("cannot edit a field that this kind does not have")
		}
		if editsOf[r] == nil {
			resources = append(resources, r)
		}
		editsOf[r] = append(editsOf[r], e)
	}
	for i, r := range resources {
		edited, err := r.Apply(editsOf[r]...)
		if err != nil {
			return nil, err
		}
		resources[i] = edited
	}
	return resources, nil
}
