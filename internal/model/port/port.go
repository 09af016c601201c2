// Package port reads the ports of containers and Services, and follows
// selectors and target ports from the one to the other.
package port

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// The protocols that Kubernetes accepts.
const (
	TCP  = "TCP"
	UDP  = "UDP"
	SCTP = "SCTP"
)

// Port is one item of a container's or a Service's ports.
type Port struct {
	Field  manifest.Value
	Name   string
	Number int64
	// Protocol is what it says in upper case, or TCP if it says nothing.
	Protocol string
	// Stated is false when Protocol is only the default.
	Stated bool
	// Container is nil for a Service's port.
	Container *workload.Container
	// Target is where a Service's port leads.
	Target Target
}

// Target picks container ports by name, or else by number.
type Target struct {
	Name   string
	Number int64
}

// OfContainer returns a container's ports. Of a patch it returns only those
// that state a protocol, since its base may give that of the others.
func OfContainer(c *workload.Container) []Port {
	if !c.Field.Has("ports") {
		return nil
	}
	ports := slices.DeleteFunc(read(c.Field.Get("ports"), "containerPort"), func(p Port) bool { return c.Pod.Omits(workload.Base) && !p.Stated })
	for i := range ports {
		ports[i].Container = c
	}
	return ports
}

// OfService returns the ports of a Service, and none for any other resource.
func OfService(r *manifest.Resource) []Port {
	if r.Kind != "Service" || r.APIVersion != "v1" || !workload.IsDeployed(r) {
		return nil
	}
	spec := r.Root().Get("spec")
	if workload.IsPatch(r.Root()) || workload.IsPatch(spec) {
		return nil
	}
	ports := read(spec.Get("ports"), "port")
	for i := range ports {
		p := &ports[i]
		target := p.Field.Unplaced().Get("targetPort")
		if number, ok := target.Int(); ok || target.Text() == "" {
			p.Target.Number = cmp.Or(number, p.Number)
		} else {
			p.Target.Name = target.Text()
		}
	}
	return ports
}

func read(list manifest.Value, numberKey string) []Port {
	ports := make([]Port, 0, list.Len())
	for _, item := range list.Items() {
		number, ok := item.Unplaced().Get(numberKey).Int()
		if !ok || workload.IsPatch(item) {
			continue
		}
		protocol := strings.ToUpper(strings.TrimSpace(item.TextOf("protocol")))
		ports = append(ports, Port{
			Field: item, Name: item.TextOf("name"), Number: number,
			Protocol: cmp.Or(protocol, TCP), Stated: protocol != "",
		})
	}
	return ports
}

// IsProtocol reports whether Kubernetes accepts the text as a protocol.
func IsProtocol(text string) bool {
	return text == TCP || text == UDP || text == SCTP
}

// String names the port for a message: 53 (dns).
func (p Port) String() string {
	number := strconv.FormatInt(p.Number, 10)
	if p.Name == "" {
		return number
	}
	return number + " (" + p.Name + ")"
}

// OnHost reports whether a container's port is opened on the node.
func (p Port) OnHost() bool {
	number, _ := p.Field.Get("hostPort").Int()
	return number != 0
}

// Forwards reports whether the port's protocol decides which traffic arrives: it is a Service's, or is opened on the node.
func (p Port) Forwards() bool {
	return p.Container == nil || p.OnHost()
}

// Named returns the protocol that the port's name speaks of, if it speaks of one.
func (p Port) Named() string {
	if p.Name == "" {
		return ""
	}
	name := strings.ToLower(p.Name)
	switch udp, tcp := wellknown.UDPNames.Within(strings.ReplaceAll(name, "quick", "")), strings.Contains(name, "tcp"); {
	case tcp && !udp:
		return TCP
	case udp && !tcp && !isAboutUDP(name):
		return UDP
	default:
		return ""
	}
}

// isAboutUDP tells a name such as udp-metrics, whose port more likely serves HTTP.
func isAboutUDP(name string) bool {
	return !strings.HasSuffix(name, "udp") && wellknown.HTTPNames.Within(name)
}
