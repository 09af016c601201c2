package manifest

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// converter makes a tree from kyaml's nodes, and holds it to the limits.
type converter struct {
	// place returns a node's start.
	place func(*yaml.Node) int
	// text, if there is one, is the source. A scalar that stands there as it is shares its bytes, which saves a copy.
	text string

	anchors map[*yaml.Node]*anchored
	size    treeSize
	deepest int
	// problem is the first limit that was passed, and problemAt the start of the node that did it.
	problem   string
	problemAt int

	nodes []node
	kids  []*node
}

// anchored is an alias's target, measured with its own aliases expanded.
type anchored struct {
	node   *node // nil while it is being converted
	size   int64
	height int
}

// convert returns nil when a limit is passed.
func (c *converter) convert(y *yaml.Node) *node {
	// Two allocations hold most of the tree, which spares the collector.
	count := countNodes(y, 0)
	c.nodes, c.kids = make([]node, 0, count), make([]*node, 0, count)
	if root := c.node(y, 0); c.problem == "" {
		return root
	}
	return nil
}

// countNodes gives up, with 0, on a tree that is too deep.
func countNodes(y *yaml.Node, depth int) int {
	if depth > maxDepth {
		return 0
	}
	count := 1
	for _, kid := range y.Content {
		if kid != nil {
			more := countNodes(kid, depth+1)
			if more == 0 {
				return 0
			}
			count += more
		}
	}
	return count
}

func (c *converter) refuse(n *node, problem string) {
	if c.problem == "" {
		c.problem, c.problemAt = problem, int(n.start)
	}
}

func (c *converter) node(y *yaml.Node, depth int) *node {
	if y == nil {
		y = &yaml.Node{}
	}
	if y.Anchor == "" {
		return c.build(y, depth)
	}
	return c.anchor(y, depth).node
}

func (c *converter) anchor(y *yaml.Node, depth int) *anchored {
	if c.anchors == nil {
		c.anchors = map[*yaml.Node]*anchored{}
	}
	a, before, deepest := &anchored{}, c.size, c.deepest
	c.anchors[y], c.deepest = a, depth
	a.node = c.build(y, depth)
	a.size, a.height = c.size.own+c.size.added-before.own-before.added, c.deepest-depth
	c.deepest = max(c.deepest, deepest)
	return a
}

func (c *converter) build(y *yaml.Node, depth int) *node {
	c.nodes = append(c.nodes, node{start: int32(c.place(y)), style: styleOf(y)}) //nolint:gosec // MaxInput fits.
	n := &c.nodes[len(c.nodes)-1]
	c.size.own += nodeSize + int64(len(y.Value))
	if c.reach(n, depth); c.problem != "" {
		return n
	}
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 {
		n.setExtra(&details{anchor: y.Anchor})
		n.hasAnchors = y.Anchor != ""
		if y.Style&yaml.TaggedStyle != 0 {
			n.extra().tag = y.Tag
		}
	}
	switch {
	case y.Kind == yaml.AliasNode && y.Alias != nil:
		c.alias(n, y, depth)
	case y.Kind == yaml.MappingNode:
		n.kind = mapNode
		c.collection(n, y.Content[:len(y.Content)&^1], depth)
	case y.Kind == yaml.SequenceNode:
		n.kind = listNode
		c.collection(n, y.Content, depth)
	default:
		n.typ, n.text = typeOf(y), y.Value
		if c.text != "" && strings.HasPrefix(c.text[n.start:], y.Value) {
			n.text = c.text[n.start:][:len(y.Value)]
		}
		if c.text != "" && n.isEmpty() {
			c.findLoneTag(n)
		}
	}
	return n
}

// findLoneTag notes a "!" that is all of a value. The parser does not report it.
func (c *converter) findLoneTag(n *node) {
	rest := c.text[n.start:]
	if anchor := n.anchor(); anchor != "" {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "&"+anchor), " \t")
	}
	if isMarker(rest, "!") {
		n.setExtra(&details{anchor: n.anchor(), tag: "!"})
	}
}

func (c *converter) reach(n *node, depth int) {
	if c.deepest = max(c.deepest, depth); depth > maxDepth {
		c.refuse(n, tooDeep)
	}
}

func (c *converter) collection(n *node, content []*yaml.Node, depth int) {
	first := len(c.kids)
	c.kids = slices.Grow(c.kids, len(content))[:first+len(content)]
	kids := slices.Clip(c.kids[first:])
	n.setKids(kids)
	for i, y := range content {
		kids[i] = c.node(y, depth+1)
		if n.hasAnchors = n.hasAnchors || kids[i].hasAnchors; c.problem != "" {
			return
		}
	}
}

func (c *converter) alias(n *node, y *yaml.Node, depth int) {
	target, known := c.anchors[y.Alias]
	if !known { // kyaml's copies point at anchors outside their tree
		target = c.anchor(y.Alias, depth+1)
	}
	if target.node == nil {
		c.refuse(n, circular)
	}
	if c.problem != "" {
		return
	}
	n.kind, n.hasAnchors, n.text = aliasNode, true, target.node.text
	n.setExtra(&details{anchor: y.Value, target: target.node.resolve()})
	c.reach(n, depth+target.height)
	if c.size.added += target.size; c.size.isExcessive() {
		c.refuse(n, tooExpansive)
	}
}

var styles = [...]yaml.Style{
	singleStyle:  yaml.SingleQuotedStyle,
	doubleStyle:  yaml.DoubleQuotedStyle,
	literalStyle: yaml.LiteralStyle,
	foldedStyle:  yaml.FoldedStyle,
	flowStyle:    yaml.FlowStyle,
}

func styleOf(y *yaml.Node) style {
	for s := singleStyle; s <= flowStyle; s++ {
		if y.Style&styles[s] != 0 {
			return s
		}
	}
	return plainStyle
}

var tags = [...]string{
	stringType: yaml.NodeTagString,
	nullType:   yaml.NodeTagNull,
	boolType:   yaml.NodeTagBool,
	intType:    yaml.NodeTagInt,
	floatType:  yaml.NodeTagFloat,
	mergeType:  yaml.MergeTag,
}

func typeOf(y *yaml.Node) scalarType {
	if y.Style == 0 && y.Value == "<<" && y.Tag == "" {
		return mergeType
	}
	if _, isBool := parseBool(y.Value); isBool && y.Style == 0 {
		return boolType
	}
	tag := y.ShortTag()
	for typ := stringType; typ <= mergeType; typ++ {
		if tags[typ] == tag {
			return typ
		}
	}
	return stringType
}
