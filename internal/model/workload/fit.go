package workload

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// Accepts reports whether the pod's kind has a field, and lets a manifest set it.
func (p *Pod) Accepts(field manifest.Value) bool {
	return field.Valid() && !slices.ContainsFunc(p.refused, field.IsWithin)
}

// Fit returns edits with what else the pod's kind demands for them. It returns none if the kind refuses one.
func (p *Pod) Fit(edits []manifest.Edit) []manifest.Edit {
	makesSpec := false
	for _, e := range edits {
		if !e.IsDelete() && !p.Accepts(e.At().Value) {
			return nil
		}
		makesSpec = makesSpec || p.needsContainers && !p.Spec.Exists() && e.At().IsWithin(p.Spec)
	}
	if makesSpec {
		return append(slices.Clip(edits), manifest.Set(p.Spec.Get("containers"), manifest.List()))
	}
	return edits
}
