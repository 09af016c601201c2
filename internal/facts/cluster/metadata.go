package cluster

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Metadata holds the labels and annotations of one object, by which
// controllers and webhooks are asked to act on it. A key that is looked up in
// it may end in *, which stands for any text.
type Metadata []entry

type entry struct{ key, value string }

// NewMetadata reads maps of labels or annotations.
func NewMetadata(maps ...manifest.Value) Metadata {
	var few [16]entry
	m := few[:0]
	for _, entries := range maps {
		for key, value := range entries.Texts() {
			m = append(m, entry{key, value})
		}
	}
	return append(Metadata(nil), m...)
}

// MetadataOf reads the labels and annotations of a resource, which may be nil.
func MetadataOf(r *manifest.Resource) Metadata {
	if r == nil {
		return nil
	}
	metadata := r.Root().Unplaced().Get("metadata")
	return NewMetadata(metadata.Get("labels"), metadata.Get("annotations"))
}

// Asks reports whether any of the keys is there and not switched off.
func (m Metadata) Asks(keys []string) bool {
	on, _ := m.switched(keys)
	return on
}

// switched reports whether any of the keys is on, and whether any is there at all.
func (m Metadata) switched(keys []string) (on, said bool) {
	for _, key := range keys {
		for _, value := range m.values(key) {
			if !slices.Contains([]string{"false", "disabled", "no", "off"}, strings.ToLower(value)) {
				return true, true
			}
			said = true
		}
	}
	return false, said
}

func (m Metadata) values(key string) []string {
	var values []string
	for _, e := range m {
		if matchesKey(key, e.key) {
			values = append(values, e.value)
		}
	}
	return values
}
