package inventory

import (
	"path"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// reference names a core object.
type reference struct{ kind, namespace, name string }

type usersKey struct{ namespace string }

// volumeUsers gives the pods of a namespace that have a volume of each claim and ConfigMap, in the order of the input.
func (v *View) volumeUsers(namespace string) map[reference][]*workload.Pod {
	return Memo(v, usersKey{namespace}, func(v *View) map[reference][]*workload.Pod {
		users := map[reference][]*workload.Pod{}
		for r := range v.In(namespace) {
			for _, p := range v.Pods(r) {
				for _, source := range volumeSources(p, namespace) {
					users[source] = append(users[source], p)
				}
			}
		}
		return users
	})
}

func volumeSources(p *workload.Pod, namespace string) []reference {
	var sources []reference
	for _, volume := range p.Volumes {
		if name := volume.Source.TextOf("claimName"); name != "" {
			sources = append(sources, reference{cluster.KindClaim, namespace, name})
		}
		for _, name := range volume.ConfigMaps() {
			sources = append(sources, reference{cluster.KindConfigMap, namespace, name})
		}
	}
	return sources
}

type mountersKey struct{ configMap *manifest.Resource }

// Mounters returns the containers that mount a ConfigMap.
func (v *View) Mounters(configMap *manifest.Resource) []*workload.Container {
	return Memo(v, mountersKey{configMap.Original()}, func(v *View) []*workload.Container { return v.findMounters(configMap) })
}

func (v *View) findMounters(configMap *manifest.Resource) []*workload.Container {
	namespace := v.Namespace(configMap)
	var mounters []*workload.Container
	seen := map[*workload.Container]bool{}
	for _, name := range workload.NamesOf(configMap) {
		for _, p := range v.volumeUsers(namespace)[reference{configMap.Kind, namespace, name}] {
			for _, c := range p.Containers {
				if !seen[c] && c.MountsConfigMap(configMap) {
					seen[c], mounters = true, append(mounters, c)
				}
			}
		}
	}
	return mounters
}

type hostPathsKey struct{}

// HostPathWriters returns the pods that can write to a path of their node, through it or a directory above it.
func (v *View) HostPathWriters(name string) (pods []*workload.Pod) {
	writers := Memo(v, hostPathsKey{}, findHostPathWriters)
	for name = cluster.HostPath("/", name); name != "/"; name = path.Dir(name) {
		pods = append(pods, writers[name]...)
	}
	return append(pods, writers["/"]...)
}

func findHostPathWriters(v *View) map[string][]*workload.Pod {
	writers := map[string][]*workload.Pod{}
	for r := range v.All() {
		for _, p := range v.Pods(r) {
			for _, c := range p.Containers {
				for _, m := range c.Mounts {
					if m.Volume != nil && m.Volume.Kind == workload.HostPath && !m.ReadOnly {
						name := cluster.HostPath("/", m.Volume.Source.TextOf("path"), m.SubPath)
						writers[name] = append(writers[name], p)
					}
				}
			}
		}
	}
	return writers
}
