package manifest

import "slices"

// moveAnchor records that an anchored node changed or, when to is nil, went away.
func (e *editor) moveAnchor(from, to *node) {
	if from.details().pinned {
		e.fail(ErrShared)
	}
	if e.anchors == nil {
		e.anchors = map[*node]*node{}
	}
	e.anchors[from] = to
}

// discard records that the anchors in n went away.
func (e *editor) discard(n *node) {
	n.walk(func(n *node) {
		if n.anchor() != "" {
			e.moveAnchor(n, nil)
		}
	})
}

// current returns the new version of an alias's target, or nil if it is gone.
func (e *editor) current(alias *node) *node {
	if moved, ok := e.anchors[alias.resolve()]; ok {
		return moved
	}
	return alias.resolve()
}

// alias keeps an alias if its anchor now holds what the plan asks for here, and else expands it.
func (e *editor) alias(n *node, p *plan) *node {
	want := n.resolve()
	planned := len(p.edits)+len(p.below) > 0
	if planned {
		want = e.rewrite(n.detach(), p)
	}
	if want != nil && equal(want, e.current(n)) {
		return e.relink(n)
	}
	if !planned {
		e.fail(ErrShared)
		return n
	}
	return e.substitute(n, want)
}

// relink points an alias, or the aliases of a merge key, at their anchors' new versions.
func (e *editor) relink(n *node) *node {
	switch n.kind {
	case aliasNode:
		d := n.details()
		if d.target = e.current(n); d.target == nil {
			e.fail(ErrShared)
		} else if d.target != n.resolve() {
			relinked := n.with(d)
			relinked.text = d.target.text
			return e.substitute(n, relinked)
		}
		return n
	case listNode:
		kids := make([]*node, len(n.kids()))
		for i, kid := range n.kids() {
			kids[i] = e.relink(kid)
		}
		return e.substitute(n, n.withKids(kids))
	default:
		return e.rewrite(n, nil)
	}
}

// checkMerged fails if a map got, through a merge key, a change that its plan does not ask for.
func (e *editor) checkMerged(before, after *node, p *plan) {
	if len(e.anchors) == 0 || slices.Equal(before.merged(), after.merged()) {
		return
	}
	for entry := range slices.Chunk(slices.Concat(before.content(), after.content()), 2) {
		if key := entry[0].text; p.at(keyStep(key)) == nil && !equal(before.get(key), after.get(key)) {
			e.fail(ErrShared)
		}
	}
}

// unmerge writes out what a map's merge keys supply, but for one key.
// There is no other way to be rid of a merged key.
func (e *editor) unmerge(n *node, without string) *node {
	var kids []*node
	own := map[string]bool{without: true}
	for entry := range slices.Chunk(n.kids(), 2) {
		if entry[0].typ == mergeType {
			e.discard(entry[1])
		} else {
			own[entry[0].text] = true
			kids = append(kids, entry...)
		}
	}
	for entry := range slices.Chunk(n.content(), 2) {
		if !own[entry[0].text] {
			kids = append(kids, entry[0].detach(), entry[1].detach())
		}
	}
	return n.withKids(kids)
}

// pinAnchors marks the anchors in the items of a list that are used from outside their item.
func pinAnchors(root *node, items []*Resource) {
	if !root.hasAnchors {
		return
	}
	users := map[*node]int{}
	count := func(tree *node, by int) {
		tree.walk(func(n *node) {
			if n.kind == aliasNode {
				users[n.resolve()] += by
			}
		})
	}
	count(root, +1)
	for _, item := range items {
		count(item.root, -1)
		item.root.walk(func(n *node) {
			if users[n] > 0 {
				n.extra().pinned = true
			}
		})
		count(item.root, +1)
	}
}
