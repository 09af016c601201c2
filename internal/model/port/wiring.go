package port

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
)

// Wiring knows which Services lead to which container ports. Of several ports
// that are alike, it keeps one, so that its answers stay short.
type Wiring struct{ inventory *inventory.View }

// network is the wiring of one namespace, which no selector leaves.
type network struct {
	ofService map[*manifest.Resource]*selection
	ofPod     map[*workload.Pod][]*selection
}

// selection joins the Services that share a selector with the pods that it picks.
type selection struct {
	services, containers map[Target][]Port
}

type label struct{ key, value string }

type networkKey struct{ namespace string }

// WiringOf returns the wiring of the input.
func WiringOf(x *inventory.View) *Wiring { return &Wiring{x} }

func (w *Wiring) around(p Port) *network {
	namespace := w.inventory.Namespace(p.Field.Resource())
	return inventory.Memo(w.inventory, networkKey{namespace}, func(x *inventory.View) *network { return newNetwork(x, namespace) })
}

// AllTCP reports whether every port in p's namespace is TCP and none is named for UDP,
// so that no peers can disagree. That is usual, and much cheaper to learn than the wiring.
func (w *Wiring) AllTCP(p Port) bool {
	type key struct{ namespace string }
	namespace := w.inventory.Namespace(p.Field.Resource())
	return inventory.Memo(w.inventory, key{namespace}, func(x *inventory.View) bool {
		isOther := func(q Port) bool { return q.Protocol != TCP || q.Named() == UDP }
		for r := range x.In(namespace) {
			if slices.ContainsFunc(OfService(r), isOther) {
				return false
			}
			for _, pod := range x.Pods(r) {
				if slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool { return slices.ContainsFunc(OfContainer(c), isOther) }) {
					return false
				}
			}
		}
		return true
	})
}

func newNetwork(x *inventory.View, namespace string) *network {
	n := &network{ofService: map[*manifest.Resource]*selection{}, ofPod: map[*workload.Pod][]*selection{}}
	labelled := podsByLabel(x, namespace)
	selections := map[string]*selection{}
	for r := range x.In(namespace) {
		ports := OfService(r)
		if len(ports) == 0 || r.Root().TextOf("spec", "type") == "ExternalName" {
			continue
		}
		selector := labels(r.Root().Get("spec", "selector"))
		key := fmt.Sprintf("%q", selector)
		if selections[key] == nil {
			selections[key] = n.join(selectPods(selector, labelled))
		}
		n.ofService[r] = selections[key]
		for _, p := range ports {
			add(selections[key].services, p.Target, p)
		}
	}
	return n
}

func labels(v manifest.Value) []label {
	var all []label
	for key, value := range v.Texts() {
		all = append(all, label{key, value})
	}
	return all
}

func podsByLabel(x *inventory.View, namespace string) map[label][]*workload.Pod {
	labelled := map[label][]*workload.Pod{}
	for r := range x.In(namespace) {
		for _, pod := range x.Pods(r) {
			for _, l := range labels(pod.Labels) {
				labelled[l] = append(labelled[l], pod)
			}
		}
	}
	return labelled
}

// selectPods starts from the rarest label, so that one which all pods share costs nothing.
func selectPods(selector []label, labelled map[label][]*workload.Pod) []*workload.Pod {
	if len(selector) == 0 {
		return nil
	}
	rarest := slices.MinFunc(selector, func(a, b label) int { return len(labelled[a]) - len(labelled[b]) })
	return slices.DeleteFunc(slices.Clone(labelled[rarest]), func(pod *workload.Pod) bool {
		return slices.ContainsFunc(selector, func(l label) bool {
			return !pod.Labels.Has(l.key) || pod.Labels.TextOf(l.key) != l.value
		})
	})
}

func (n *network) join(pods []*workload.Pod) *selection {
	s := &selection{services: map[Target][]Port{}, containers: map[Target][]Port{}}
	for _, pod := range pods {
		n.ofPod[pod] = append(n.ofPod[pod], s)
		for _, c := range pod.Containers {
			if c.Role == workload.Init {
				continue
			}
			for _, p := range OfContainer(c) {
				for _, target := range p.targets() {
					add(s.containers, target, p)
				}
			}
		}
	}
	return s
}

// targets lists the ways in which a Service can name a container's port.
func (p Port) targets() []Target {
	if p.Name == "" {
		return []Target{{Number: p.Number}}
	}
	return []Target{{Number: p.Number}, {Name: p.Name}}
}

func add(ports map[Target][]Port, target Target, p Port) {
	alike := func(q Port) bool { return q.Protocol == p.Protocol && q.Stated == p.Stated && q.Named() == p.Named() }
	if !slices.ContainsFunc(ports[target], alike) {
		ports[target] = append(ports[target], p)
	}
}

// Peers returns the container ports that a Service's port leads to, or the
// Service ports that lead to a container's, whatever their protocols.
func (w *Wiring) Peers(p Port) []Port {
	if p.Container == nil {
		if s := w.around(p).ofService[p.Field.Resource()]; s != nil {
			return s.containers[p.Target]
		}
		return nil
	}
	var peers []Port
	for _, s := range w.around(p).ofPod[p.Container.Pod] {
		for _, target := range p.targets() {
			peers = append(peers, s.services[target]...)
		}
	}
	return peers
}

// Speaks reports whether any of the ports has that protocol.
func Speaks(ports []Port, protocol string) bool {
	return slices.ContainsFunc(ports, func(p Port) bool { return p.Protocol == protocol })
}

// Meant returns the protocol other than TCP that a port which states none seems
// to be meant for, going by its peers and then by its name. It is empty if there is none.
func (w *Wiring) Meant(p Port) string {
	peers := w.Peers(p)
	meansTCP := func(q Port) bool {
		sharesMistake := !q.Stated && (q.Named() == UDP || p.Named() == UDP)
		return q.Protocol == TCP && !sharesMistake
	}
	if slices.ContainsFunc(peers, meansTCP) {
		return ""
	}
	if i := slices.IndexFunc(peers, func(q Port) bool { return q.Protocol == UDP || q.Protocol == SCTP }); i >= 0 && p.Named() != TCP {
		return peers[i].Protocol
	}
	if p.Named() == UDP {
		return UDP
	}
	return ""
}
