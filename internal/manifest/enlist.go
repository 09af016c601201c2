package manifest

import "strings"

// Enlist makes a value the one item of a list. Where a map in block style has room for the dash, nothing else changes.
func Enlist(at Value) Edit {
	return Edit{op: enlistOp, at: Span{Value: at}, value: List(Copy(at)).node}
}

// enlist keeps a parsed map as the item, so that it keeps its place in the text.
func (e *editor) enlist(n, copied *node) *node {
	if !n.is(mapNode) || !n.isBlock() || n.hasAnchors {
		return e.overwrite(n, copied)
	}
	return List(Literal{n}).node
}

// enlisted returns the item of a list that [Enlist] made of old, or nil.
func (n *node) enlisted(old *node) *node {
	if old.is(mapNode) && n.is(listNode) && len(n.kids()) == 1 && n.kids()[0].origin() == old && n.kids()[0].continues(old) {
		return n.kids()[0]
	}
	return nil
}

// addDash puts a dash into the indentation of a map that has become an item.
func (p *splicer) addDash(at slot, old, edited *node) bool {
	const dash = "- "
	item, start := edited.enlisted(old), int(old.start)
	if item == nil || at.key == nil || at.depth > p.reach || !strings.HasSuffix(p.text[:start], at.pad+spaces(len(dash))) {
		return false
	}
	return p.attempt(func() bool {
		p.put(start-len(dash), start, dash)
		return item == old || p.inPlace(at, old, item)
	})
}
