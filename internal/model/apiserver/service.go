package apiserver

import (
	"net/netip"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

const headless = "None"

func (r *review) service(root manifest.Value) {
	if name := root.Get("metadata", "name"); strings.IndexAny(name.Text(), "0123456789") == 0 && r.before(36) {
		r.byVersion(func() { r.invalid(name, "must start with a letter before Kubernetes 1.36") })
	}
	spec := root.Get("spec")
	if !spec.IsMap() {
		return
	}
	kind, ports := spec.Get("type"), spec.Get("ports")
	if kind.Text() == "ExternalName" {
		r.optional(spec.Get("externalName"), format{dnsName.description, func(s string) bool { return dnsName.valid(strings.TrimSuffix(s, ".")) }})
	} else if address := spec.Get("clusterIP"); isEmpty(ports) && address.Text() != headless {
		r.missing(ports, "only a headless or ExternalName Service may have none", kind, address)
	}
	r.servicePorts(ports.Items(), kind)
	r.addresses(spec)
	r.traffic(spec)
}

func hasNodePorts(kind manifest.Value) bool {
	return kind.Text() == "NodePort" || kind.Text() == "LoadBalancer"
}

func (r *review) servicePorts(ports []manifest.Value, kind manifest.Value) {
	numbers, nodePorts := seen{}, seen{}
	for _, port := range ports {
		if len(ports) > 1 {
			r.present(port, "each of several ports needs one", "name")
			if number := port.Get("port"); !isEmpty(number) {
				r.unique(numbers, portIdentity(number, port), number, port.Get("protocol"))
			}
		}
		if node := port.Get("nodePort"); !isEmpty(node) {
			r.unique(nodePorts, portIdentity(node, port), node, port.Get("protocol"))
			if kind.Text() == "" || kind.Text() == "ClusterIP" {
				r.invalid(node, "may only be set when type is NodePort or LoadBalancer", kind)
			}
		}
	}
}

func (r *review) addresses(spec manifest.Value) {
	first, kind := spec.Get("clusterIP"), spec.Get("type")
	if first.Text() != headless {
		r.optional(first, format{"an IP address or None", ipAddress.valid})
	} else if hasNodePorts(kind) {
		r.invalid(first, "may not be None when type is "+kind.Text(), kind)
	}
	for i, address := range spec.Get("clusterIPs").Items() {
		if i > 0 {
			r.written(address, ipAddress)
		} else if address.Text() != first.Text() {
			r.invalid(address, "must be the same as clusterIP", first)
		}
	}
	if policy := spec.Get("ipFamilyPolicy"); policy.Text() == "SingleStack" && spec.Get("ipFamilies").Len() > 1 {
		r.invalid(policy, "must allow both of the ipFamilies", spec.Get("ipFamilies"))
	}
	for _, address := range spec.Get("externalIPs").Items() {
		if ip, _ := netip.ParseAddr(address.Text()); ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() {
			r.invalid(address, "must be reachable from outside a node")
		}
	}
}

func (r *review) traffic(spec manifest.Value) {
	kind, addresses := spec.Get("type"), spec.Get("externalIPs")
	if policy := spec.Get("externalTrafficPolicy"); policy.Text() != "" && !hasNodePorts(kind) && (addresses.Len() == 0 || kind.Text() == "ExternalName") {
		r.invalid(policy, "may only be set when type is NodePort or LoadBalancer, or with externalIPs", kind, addresses)
	}
	if port := spec.Get("healthCheckNodePort"); kind.Text() != "LoadBalancer" && !isEmpty(port) {
		r.invalid(port, "may only be set when type is LoadBalancer", kind)
	}
}
