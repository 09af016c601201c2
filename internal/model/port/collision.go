package port

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
)

// Collision is two ports of one list with the same number and protocol.
type Collision struct {
	// Wrong is the one to change, or the later one if that is not known.
	Wrong, Other Port
	// Meant is the protocol that would make a TCP and UDP pair of them, or
	// empty if nothing suggests that they are one.
	Meant string
	// Certain is false if either of the two might be the wrong one.
	Certain bool
}

// Collisions finds the colliding ports in one list.
func (w *Wiring) Collisions(ports []Port) []Collision {
	type key struct {
		number   int64
		protocol string
	}
	var collisions []Collision
	first := make(map[key]Port, len(ports))
	for _, p := range ports {
		other, taken := first[key{p.Number, p.Protocol}]
		if !taken {
			first[key{p.Number, p.Protocol}] = p
			continue
		}
		c := Collision{Wrong: p, Other: other}
		opposite := map[string]string{TCP: UDP, UDP: TCP}[p.Protocol]
		if opposite != "" && !slices.ContainsFunc(ports, func(q Port) bool { return q.Number == p.Number && q.Protocol == opposite }) {
			c = w.explain(c, opposite)
		}
		collisions = append(collisions, c)
	}
	return collisions
}

// explain tries each sign that one of two ports was meant to have the opposite protocol.
func (w *Wiring) explain(c Collision, opposite string) Collision {
	peers := slices.Concat(w.Peers(c.Wrong), w.Peers(c.Other))
	usualPair := wellknown.BothProtocols.Has(strconv.FormatInt(c.Wrong.Number, 10)) || Speaks(peers, opposite)
	signs := []func(p, other Port) bool{
		func(p, _ Port) bool { return p.Named() == opposite },
		func(p, _ Port) bool { return Speaks(w.Peers(p), opposite) && !Speaks(w.Peers(p), p.Protocol) },
		// dns beside dns-tcp. But a container's redis beside tcp-redis is one port under two names.
		func(p, other Port) bool {
			areTwins := p.Forwards() && p.Name != "" && strings.Contains(other.Name, p.Name)
			return other.Named() == p.Protocol && (usualPair || areTwins)
		},
		func(p, _ Port) bool { return usualPair && !p.Stated },
	}
	for _, sign := range signs {
		if wrong, other := sign(c.Wrong, c.Other), sign(c.Other, c.Wrong); wrong != other {
			if other {
				c.Wrong, c.Other = c.Other, c.Wrong
			}
			c.Meant, c.Certain = opposite, true
			return c
		}
	}
	if usualPair {
		c.Meant = opposite
	}
	return c
}
