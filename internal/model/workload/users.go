package workload

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

type usersKey struct{ namespace string }

// volumeUsers gives the pods of a namespace that have a volume of each claim and ConfigMap, in the order of the input.
func (x *Index) volumeUsers(namespace string) map[reference][]*Pod {
	return Memo(x, usersKey{namespace}, func() map[reference][]*Pod {
		users := map[reference][]*Pod{}
		for r := range x.In(namespace) {
			for _, p := range x.Pods(r) {
				for _, source := range p.volumeSources(namespace) {
					users[source] = append(users[source], p)
				}
			}
		}
		return users
	})
}

func (p *Pod) volumeSources(namespace string) []reference {
	var sources []reference
	for _, v := range p.Volumes {
		if name := v.Source.TextOf("claimName"); name != "" {
			sources = append(sources, reference{"PersistentVolumeClaim", namespace, name})
		}
		for _, name := range v.configMaps() {
			sources = append(sources, reference{"ConfigMap", namespace, name})
		}
	}
	return sources
}

type mountersKey struct{ configMap *manifest.Resource }

// Mounters returns the containers that mount a ConfigMap.
func (x *Index) Mounters(configMap *manifest.Resource) []*Container {
	return Memo(x, mountersKey{configMap.Original()}, func() []*Container { return x.findMounters(configMap) })
}

func (x *Index) findMounters(configMap *manifest.Resource) []*Container {
	namespace := x.Namespace(configMap)
	var mounters []*Container
	seen := map[*Container]bool{}
	for _, name := range NamesOf(configMap) {
		shows := func(m Mount) bool { return m.Volume != nil && slices.Contains(m.Volume.configMaps(), name) }
		for _, p := range x.volumeUsers(namespace)[reference{configMap.Kind, namespace, name}] {
			for _, c := range p.Containers {
				if !seen[c] && slices.ContainsFunc(c.Mounts, shows) {
					seen[c], mounters = true, append(mounters, c)
				}
			}
		}
	}
	return mounters
}

// configMaps returns the names of the ConfigMaps that the volume shows.
func (v *Volume) configMaps() []string {
	var names []string
	for _, ref := range v.DataRefs() {
		if ref.Kind == "ConfigMap" {
			names = append(names, ref.Name)
		}
	}
	return names
}
