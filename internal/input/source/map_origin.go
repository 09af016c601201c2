package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// kustomize can say where each resource comes from, but then its time grows with the cube of
// the number of patches. So this file works it out from the names, and only when it is asked.

// origin is where a built resource is declared. It is zero for one from a remote base.
type origin struct {
	file     string
	document *manifest.Resource // nil when file is a kustomization that generates the resource
	written  identity
	// built is what the kustomizations' prefixes, suffixes and namespaces make of written.
	built identity
}

type identity struct{ kind, namespace, name string }

// Document returns a built resource as its file declares it, or nil if it is generated or remote.
func (m *Map) Document(built *manifest.Resource) *manifest.Resource {
	return m.sources().origins[built.Original()].document
}

// findOrigins pairs the built resources with the declared ones.
func (s *sources) findOrigins(built []*manifest.Resource) {
	declared := s.declaredIn(s.kustomizations[0], nil, nil)
	unpaired := map[identity]origin{}
	for _, o := range slices.Backward(declared) {
		unpaired[o.built] = o
	}
	s.origins = make(map[*manifest.Resource]origin, len(built))
	var renamed []*manifest.Resource
	for _, r := range built {
		id := identity{r.Kind, r.Namespace, build.UnhashedName(r)}
		if o, ok := unpaired[id]; ok {
			s.origins[r] = o
			delete(unpaired, id)
		} else {
			renamed = append(renamed, r)
		}
	}
	left := map[string][]origin{}
	for _, o := range declared {
		if _, ok := unpaired[o.built]; ok {
			left[o.built.kind] = append(left[o.built.kind], o)
		}
	}
	for _, r := range renamed {
		s.origins[r] = s.likeliest(r, left[r.Kind])
	}
}

// likeliest picks the origin of a resource that a patch or a transformer has renamed or moved.
// Mostly that only adds to the name, so it is the one with the longest name within the built one.
func (s *sources) likeliest(r *manifest.Resource, candidates []origin) origin {
	if len(candidates) == 1 && !s.hasRemote {
		return candidates[0]
	}
	var best origin
	for _, o := range candidates {
		name := o.written.name
		fitsBetter := len(name) > len(best.written.name) || name == best.written.name && o.built.namespace == r.Namespace
		if strings.Contains(r.Name, name) && fitsBetter {
			best = o
		}
	}
	return best
}

// declaredIn adds the resources of k to those that are there already, which a component also renames.
// outer has the folders on the way to k, in case a cycle was made since the build.
func (s *sources) declaredIn(k kustomization, declared []origin, outer []string) []origin {
	if slices.Contains(outer, k.disk.Absolute(k.dir)) {
		return declared
	}
	outer = append(outer, k.disk.Absolute(k.dir))
	add := func(file string, document *manifest.Resource, id identity) {
		declared = append(declared, origin{file, document, id, id})
	}
	for _, path := range k.paths("resources", "bases") {
		if base, ok := k.disk.kustomization(path); ok {
			declared = append(declared, s.declaredIn(base, nil, outer)...)
		}
		for _, document := range s.read(path) {
			add(path, document, identity{document.Kind, document.Namespace, document.Name})
		}
		s.hasRemote = s.hasRemote || !k.disk.Exists(path)
	}
	s.hasRemote = s.hasRemote || k.Has("helmCharts")
	for _, generated := range [][2]string{{"configMapGenerator", "ConfigMap"}, {"secretGenerator", "Secret"}} {
		for _, generator := range k.Get(generated[0]).Items() {
			add(k.file, nil, identity{generated[1], generator.TextOf("namespace"), generator.TextOf("name")})
		}
	}
	for _, path := range k.paths("components") {
		component, ok := k.disk.kustomization(path)
		if ok {
			declared = s.declaredIn(component, declared, outer)
		}
		s.hasRemote = s.hasRemote || !ok
	}
	for i := range declared {
		id := &declared[i].built
		id.name = k.TextOf("namePrefix") + id.name + k.TextOf("nameSuffix")
		id.namespace = cmp.Or(k.TextOf("namespace"), id.namespace)
	}
	return declared
}
