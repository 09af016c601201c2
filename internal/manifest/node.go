package manifest

type kind uint8

const (
	scalarNode kind = iota
	mapNode
	listNode
	aliasNode
)

// style tells how a node is written.
type style uint8

const (
	plainStyle style = iota // for a map or list: block style
	singleStyle
	doubleStyle
	literalStyle
	foldedStyle
	flowStyle
)

// nowhere is the start of a node that an edit made.
const nowhere = -1

// node is an immutable YAML node. The nodes are most of a run's memory, so one takes only 32 bytes.
type node struct {
	kind  kind
	style style
	typ   scalarType
	// hasAnchors is set when an anchor or alias may lie at or below this node.
	hasAnchors bool
	// start is the offset in the source, anchor and tag included. In a tree
	// from kyaml it is an index into source.nodes. An edited copy keeps it.
	start int32
	// text is a scalar's value. An alias repeats its target's, to serve as a key.
	text string
	// links is nil for a usual scalar. Copies of a node share it, so it is replaced and never changed.
	links *links
}

// links holds what a node points at.
type links struct {
	// kids are a list's items, or a map's keys and values in turn.
	kids []*node
	// was is the parsed node whose place this one took.
	was   *node
	extra *details
}

func (n *node) linked() links {
	if n.links == nil {
		return links{}
	}
	return *n.links
}

func (n *node) kids() []*node {
	if n.links == nil {
		return nil
	}
	return n.links.kids
}

func (n *node) was() *node { return n.linked().was }

func (n *node) extra() *details { return n.linked().extra }

func (n *node) setKids(kids []*node) { n.links = &links{kids, n.was(), n.extra()} }

func (n *node) setWas(was *node) { n.links = &links{n.kids(), was, n.extra()} }

func (n *node) setExtra(extra *details) { n.links = &links{n.kids(), n.was(), extra} }

// details holds what few nodes have.
type details struct {
	anchor string // the name that the node defines or, in an alias, refers to
	tag    string // when it is spelt out
	target *node  // of an alias
	pinned bool   // an anchor with a user outside its resource
	// base is the parsed scalar that patches turn into this one.
	base    *node
	patches []patch
}

func (n *node) details() details {
	if n.extra() == nil {
		return details{}
	}
	return *n.extra()
}

// with returns a copy of n that has other details.
func (n *node) with(d details) *node {
	c := *n
	c.setExtra(&d)
	return &c
}

// anchor returns the name that n defines, if any.
func (n *node) anchor() string {
	if n.kind == aliasNode {
		return ""
	}
	return n.details().anchor
}

// origin returns the parsed node that stood in n's place, or else n.
func (n *node) origin() *node {
	if n.was() != nil {
		return n.was()
	}
	return n
}

// resolve follows an alias.
func (n *node) resolve() *node {
	if n != nil && n.kind == aliasNode {
		return n.extra().target
	}
	return n
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) isNull() bool { return n == nil || n.kind == scalarNode && n.typ == nullType }

func (n *node) isString() bool { return n.is(scalarNode) && n.typ == stringType }

func (n *node) isCollection() bool { return n.is(mapNode) || n.is(listNode) }

// isBlock reports whether n is a map or list with its entries on lines of their own.
func (n *node) isBlock() bool { return n.isCollection() && n.style != flowStyle && len(n.kids()) > 0 }

func (n *node) isBlockScalar() bool { return n.style == literalStyle || n.style == foldedStyle }

// stride is the number of kids that make one entry.
func (n *node) stride() int {
	if n.kind == mapNode {
		return 2
	}
	return 1
}

// walk visits n and all that is written inside it. It follows no alias.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, kid := range n.kids() {
		kid.walk(visit)
	}
}
