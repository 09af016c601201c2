package manifest

import "strings"

// anchorMark is the &NAME before a node. Its name is empty if there is none.
type anchorMark struct {
	name  string
	start int32
}

func (r *quickReader) anchor() anchorMark {
	if r.peek(0) != '&' {
		return anchorMark{}
	}
	start := r.here().start
	name := r.anchorName()
	r.require(r.peek(0) == ' ' || r.peek(0) == '\n')
	return anchorMark{name, start}
}

// addValue adds a node with the anchor that stood before it.
func (r *quickReader) addValue(n node, anchor anchorMark) {
	if anchor.name != "" {
		r.require(n.kind != aliasNode && !n.isEmpty())
		n.start = anchor.start
		n.setExtra(&details{anchor: anchor.name})
	}
	r.add(n)
}

func (r *quickReader) alias() node {
	n := r.here()
	n.kind, n.text = aliasNode, r.anchorName()
	n.setExtra(&details{anchor: n.text})
	r.require(strings.IndexByte(" \n,]}", r.peek(0)) >= 0)
	return n
}

func (r *quickReader) anchorName() string {
	if r.anchors == nil {
		r.anchors = map[string]anchored{}
	}
	rest := r.text[r.at+1:]
	name := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"))]
	r.at += 1 + len(name)
	r.require(name != "")
	return name
}

// link points the aliases in a finished tree at their anchors, and measures it with them expanded.
// It declines a name that is defined twice, and leaves it to kyaml to tell which limit a tree has passed.
func (r *quickReader) link(n *node) anchored {
	whole := anchored{node: n, size: nodeSize + int64(len(n.text))}
	if n.hasAnchors = n.extra() != nil; n.kind == aliasNode {
		target := r.anchors[n.extra().anchor]
		r.size.added += target.size
		if r.require(target.node != nil && !r.size.isExcessive()); r.declined {
			return anchored{}
		}
		n.text, n.extra().target = target.node.text, target.node
		return anchored{n, whole.size + target.size, target.height}
	}
	for _, kid := range n.kids() {
		below := r.link(kid)
		whole.size, whole.height = whole.size+below.size, max(whole.height, below.height+1)
		n.hasAnchors = n.hasAnchors || kid.hasAnchors
	}
	if name := n.anchor(); name != "" {
		r.require(r.anchors[name].node == nil)
		r.anchors[name] = whole
	}
	return whole
}
