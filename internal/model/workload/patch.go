package workload

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// IsPatch reports whether an object holds a directive of a strategic merge patch.
func IsPatch(object manifest.Value) bool {
	for key := range object.Texts() {
		if strings.HasPrefix(key, "$") {
			return true
		}
	}
	return false
}

// MayBePatch reports whether a resource comes from a file that nothing has built, or is merged
// into another, and so need not be a whole object. kpt sends every file of a package, its patches too.
func (k *Kinds) MayBePatch(r *manifest.Resource) bool {
	return k.loose || r.HasPath() || MayBeAppliedInPart(r)
}

// MayBeAppliedInPart recognises the options with which Argo CD and Flux apply a few fields to an object that exists.
func MayBeAppliedInPart(r *manifest.Resource) bool {
	options := r.Annotation("argocd.argoproj.io/sync-options")
	return strings.Contains(options, "ServerSideApply=true") && strings.Contains(options, "Validate=false") ||
		strings.EqualFold(r.Annotation("kustomize.toolkit.fluxcd.io/ssa"), "merge")
}

// hasPatchDirective looks for the keys of a strategic merge patch, such as $patch.
func hasPatchDirective(p *Pod) bool {
	inMount := func(m Mount) bool { return IsPatch(m.Field) }
	return IsPatch(p.Resource.Root()) || IsPatch(p.Spec) ||
		slices.ContainsFunc(p.Containers, func(c *Container) bool { return IsPatch(c.Field) || slices.ContainsFunc(c.Mounts, inMount) }) ||
		slices.ContainsFunc(p.Volumes, func(v *Volume) bool { return IsPatch(v.Field) })
}

// looksLikePatch reports that the pod lacks what a whole one needs, and what patches leave out.
func (l *PodLayout) looksLikePatch(p *Pod, at manifest.Value) bool {
	hasImage := func(c *Container) bool { return c.Repository.Exists() }
	if !slices.ContainsFunc(p.Containers, func(c *Container) bool { return c.Role == Main }) {
		return true
	}
	switch selected := l.Selector.Field(at).Exists(); {
	case l.Selector != "" && !selected && !p.Labels.Exists():
		return true
	case selected && p.Labels.Exists():
		// Patches seldom repeat both, so one container without an image is more likely a slip.
		return !slices.ContainsFunc(p.Containers, hasImage)
	default:
		return slices.ContainsFunc(p.Containers, func(c *Container) bool { return !hasImage(c) })
	}
}

// isOverridden reports whether the operator applies a patch that may change how the pod starts.
func (l *PodLayout) isOverridden(at manifest.Value) bool {
	return slices.ContainsFunc(l.PodSpecPatches, func(path Path) bool {
		text := path.Field(at).Text()
		if text == "" {
			return false
		}
		patch, err := manifest.Parse("", text)
		return err != nil || len(patch.Resources()) != 1 || !setsOnlySize(patch.Resources()[0].Root())
	})
}

// setsOnlySize reports whether a patch of a pod spec sets nothing but its containers' processors and memory, as most do.
func setsOnlySize(v manifest.Value) bool {
	if v.IsList() {
		return !slices.ContainsFunc(v.Items(), func(item manifest.Value) bool { return !setsOnlySize(item) })
	}
	for key, value := range v.Entries() {
		switch key {
		case "name", "cpu", "memory", "ephemeral-storage":
		case "initContainers", "containers", "resources", "requests", "limits":
			if !setsOnlySize(value) {
				return false
			}
		default:
			return false
		}
	}
	return v.IsMap()
}
