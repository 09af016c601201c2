package cluster

import (
	"slices"
	"strings"
)

// Nodes are the nodes that a pod may run on. An empty list is unknown.
type Nodes struct {
	OS []OS
	// Arch holds GOARCH names.
	Arch    []string
	Windows bool
	// OpensLowPorts says that the runtime of each is known to let any user listen below port 1024.
	OpensLowPorts bool
}

// Requirement is a condition on one node label, as in node affinity.
type Requirement struct {
	Key string
	// Operator is In, NotIn, Exists or DoesNotExist. Others narrow nothing.
	Operator string
	Values   []string
}

// Term is a set of requirements that one node must meet together.
type Term []Requirement

// Nodes returns the cluster's nodes that meet any of the terms, of which there
// must be at least one. A term that names nodes which the config leaves out is
// believed: if the pod runs at all, it runs there.
func (c Cluster) Nodes(terms []Term) Nodes {
	if len(c.NodeOS) == 0 {
		c.NodeOS = knownOf(c.pools, func(p platform) OS { return p.os })
	}
	if len(c.NodeArch) == 0 {
		c.NodeArch = knownOf(c.pools, func(p platform) string { return p.arch })
	}
	return Nodes{
		OS:      narrow(c.NodeOS, terms, systemsOf),
		Arch:    narrow(c.NodeArch, terms, wellKnownLabel("arch")),
		Windows: slices.Contains(narrow(nil, terms, wellKnownLabel("os")), "windows"),

		OpensLowPorts: len(knownOf(c.pools, func(p platform) bool { return p.opensLowPorts })) > 0,
	}
}

// A reading gives the values of some property that a requirement speaks of.
// Complete is false when it may speak of others too.
type reading[T any] func(Requirement) (values []T, complete bool)

// narrow returns the values that a property can have under any term, or nil
// when some term leaves it open.
func narrow[T ~string](known []T, terms []Term, read reading[T]) []T {
	var all []T
	for _, term := range terms {
		values := narrowByTerm(known, term, read)
		if len(values) == 0 {
			return nil
		}
		for _, value := range values {
			if !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
	}
	return all
}

func narrowByTerm[T ~string](values []T, term Term, read reading[T]) []T {
	var excluded []T
	for _, requirement := range term {
		named, complete := read(requirement)
		switch requirement.Operator {
		case "NotIn", "DoesNotExist":
			excluded = append(excluded, named...)
		case "In", "Exists":
			if both := keep(values, named, true); len(both) > 0 {
				values = both
			} else if complete {
				values = named
			}
		}
	}
	return keep(values, excluded, false)
}

// keep returns the values that are in the set, or those that are not.
func keep[T comparable](values, set []T, in bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool { return slices.Contains(set, v) != in })
}

// wellKnownLabel reads a label that the kubelet sets, under its old name too.
func wellKnownLabel(name string) reading[string] {
	key := "kubernetes.io/" + name
	return func(r Requirement) ([]string, bool) {
		if strings.TrimPrefix(r.Key, "beta.") != key {
			return nil, false
		}
		return r.Values, len(r.Values) > 0
	}
}

// systemsOf reads the labels that reveal a node's OS.
func systemsOf(r Requirement) (named []OS, complete bool) {
	strangers := r.Values
	for _, s := range systems() {
		values, revealing := s.Labels[r.Key]
		switch {
		case !revealing:
		case len(values) == 0:
			return []OS{s.Name}, true
		case len(keep(r.Values, values, true)) > 0:
			named, strangers = append(named, s.Name), keep(strangers, values, false)
		}
	}
	return named, len(named) > 0 && len(strangers) == 0
}
