package manifest

import "slices"

// This file reads a tree as Kubernetes would: through aliases, merge keys and repeated keys.

// lookup finds a map's entry as Kubernetes does: the last of repeated keys
// counts, and merged maps supply what the map itself lacks.
func (n *node) lookup(name string) (key, value *node) {
	if !n.is(mapNode) {
		return nil, nil
	}
	kids, merges := n.kids(), false
	for i := len(kids) - 2; i >= 0; i -= 2 {
		if key := kids[i]; key.typ == mergeType {
			merges = true
		} else if key.text == name {
			return key, kids[i+1]
		}
	}
	if merges {
		for _, merged := range n.merged() {
			if key, value := merged.lookup(name); key != nil {
				return key, value
			}
		}
	}
	return nil, nil
}

// get returns the value of a key with any alias followed, or nil.
func (n *node) get(name string) *node {
	_, value := n.lookup(name)
	return value.resolve()
}

// merged returns the maps that n's `<<` keys name, the strongest first.
func (n *node) merged() []*node {
	var maps []*node
	for i := len(n.kids()) - 2; i >= 0; i -= 2 {
		if n.kids()[i].typ != mergeType {
			continue
		}
		value := n.kids()[i+1].resolve()
		sources := []*node{value}
		if value.kind == listNode {
			sources = value.kids()
		}
		for _, source := range sources {
			if source = source.resolve(); source.kind == mapNode {
				maps = append(maps, source)
			}
		}
	}
	return maps
}

// content returns n's kids as a reader sees them: a map has each key once,
// with merged keys after its own.
func (n *node) content() []*node {
	if n.kind != mapNode || n.isSimpleMap() {
		return n.kids()
	}
	var kids []*node
	index := map[string]int{}
	for i := 0; i < len(n.kids()); i += 2 {
		key := n.kids()[i]
		if key.typ == mergeType {
			continue
		}
		if at, repeated := index[key.text]; repeated {
			copy(kids[at:], n.kids()[i:i+2])
			continue
		}
		index[key.text] = len(kids)
		kids = append(kids, key, n.kids()[i+1])
	}
	for _, merged := range n.merged() {
		for entry := range slices.Chunk(merged.content(), 2) {
			if _, hidden := index[entry[0].text]; !hidden {
				index[entry[0].text] = len(kids)
				kids = append(kids, entry...)
			}
		}
	}
	return kids
}

// isSimpleMap recognises, without allocating, a small map with no merge or repeated key.
func (n *node) isSimpleMap() bool {
	const small = 64
	kids := n.kids()
	if len(kids) > small {
		return false
	}
	for i := 0; i < len(kids); i += 2 {
		if kids[i].typ == mergeType {
			return false
		}
		for j := 0; j < i; j += 2 {
			if kids[j].text == kids[i].text {
				return false
			}
		}
	}
	return true
}

// detach returns a deep copy of what n means, free of anchors, aliases and
// merge keys. The copy still knows where its parts were written.
func (n *node) detach() *node {
	if n == nil {
		return nil
	}
	n = n.resolve()
	c := *n
	c.hasAnchors, c.links = false, &links{}
	if d := n.extra(); d != nil {
		c.links.extra = &details{tag: d.tag, base: d.base, patches: d.patches}
	}
	for _, kid := range n.content() {
		c.links.kids = append(c.links.kids, kid.detach())
	}
	return &c
}

// equal reports whether two nodes, either of which may be nil, mean the same.
func equal(a, b *node) bool {
	a, b = a.resolve(), b.resolve()
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.kind != b.kind:
		return false
	case a.kind == scalarNode:
		return equalScalars(a, b)
	case a.kind == listNode:
		return slices.EqualFunc(a.kids(), b.kids(), equal)
	}
	as, bs := a.content(), b.content()
	if len(as) != len(bs) {
		return false
	}
	for i := 0; i < len(as); i += 2 {
		other := bs[i+1]
		if as[i].text != bs[i].text {
			other = b.get(as[i].text)
		}
		if !equal(as[i+1], other) {
			return false
		}
	}
	return true
}
