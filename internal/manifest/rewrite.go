package manifest

import (
	"errors"
	"slices"
)

var errShape = errors.New("a parent of the edited field is not the map or list that it should be")

// editor carries out a plan. It works in the order of the text, so it has
// passed an anchor before it meets the aliases.
type editor struct {
	source *source
	// anchors maps each changed anchor to its new version, or to nil if it is gone.
	anchors map[*node]*node
	err     error
}

func (e *editor) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// rewrite returns n with the plan carried out. A nil node is an absent one, a nil plan an empty one.
func (e *editor) rewrite(n *node, p *plan) *node {
	if p == nil && (n == nil || !n.hasAnchors) {
		return n
	}
	if p == nil {
		p = &plan{}
	}
	if n.is(aliasNode) {
		return e.alias(n, p)
	}
	return e.substitute(n, e.content(n, p))
}

// substitute puts edited in the place of n, and gives it n's anchor.
func (e *editor) substitute(n, edited *node) *node {
	if n == nil || edited == n {
		return edited
	}
	if edited != nil {
		heir := *edited
		heir.setWas(n.origin())
		edited = &heir
	}
	if name := n.anchor(); name != "" {
		if edited != nil {
			d := edited.details()
			d.anchor = name
			edited.setExtra(&d)
			edited.hasAnchors = true
		}
		e.moveAnchor(n, edited)
	}
	return edited
}

func (e *editor) content(n *node, p *plan) *node {
	switch {
	case p.overwrites() && p.edits[0].op == enlistOp:
		return e.enlist(n, p.edits[0].value)
	case p.overwrites():
		return e.overwrite(n, p.edits[0].value)
	case n.is(mapNode):
		return e.object(n, p)
	case n.is(listNode):
		return e.list(n, p)
	case !p.writes():
		return n
	case n.isNull() && len(p.edits) > 0:
		return e.list(List().node, p)
	case n.isNull():
		return e.object(Map().node, p)
	case len(p.below) > 0:
		e.fail(errShape)
		return n
	}
	return e.source.editText(n, p.edits)
}

// overwrite replaces n by value, or deletes it when value is nil.
func (e *editor) overwrite(n, value *node) *node {
	if n == nil {
		return value
	}
	if equal(n, value) {
		return e.content(n, &plan{})
	}
	for _, kid := range n.kids() {
		e.discard(kid)
	}
	if value == nil || value.style != plainStyle {
		return value
	}
	styled := *value
	if canTakeStyle(value, n) {
		styled.style = n.style
	}
	return &styled
}

// canTakeStyle reports whether a new value can be written in the style of the one that it replaces.
// An empty map or list is always in flow style, and so shows no preference.
func canTakeStyle(value, old *node) bool {
	if old.isCollection() {
		return value.isCollection() && len(old.kids()) > 0
	}
	return old.is(scalarNode) && value.isString()
}

func (e *editor) list(n *node, p *plan) *node {
	for _, s := range p.order {
		if (s.Index == noIndex || s.Index >= len(n.kids())) && p.below[s].writes() {
			e.fail(errShape)
		}
	}
	inserted := map[int][]*node{}
	for _, insert := range p.edits {
		inserted[insert.index] = append(inserted[insert.index], insert.value.kids()...)
	}
	kids := make([]*node, 0, len(n.kids())+len(p.edits))
	for i, kid := range n.kids() {
		kids = append(kids, inserted[i]...)
		if kid = e.rewrite(kid, p.at(Step{Index: i})); kid != nil {
			kids = append(kids, kid)
		}
	}
	return n.withKids(append(kids, inserted[len(n.kids())]...))
}

func (e *editor) object(n *node, p *plan) *node {
	kids := make([]*node, 0, len(n.kids())+2*len(p.order))
	own, taken := make(map[Step]bool, len(p.order)), p.takenKeys()
	for entry := range slices.Chunk(n.kids(), 2) {
		key, value := e.rewrite(entry[0], nil), entry[1]
		if key.typ == mergeType {
			kids = append(kids, key, e.relink(value))
			continue
		}
		s := keyStep(key.text)
		if p.at(s) != nil {
			own[s] = true
			if n.isAmbiguous(key.text) {
				e.fail(ErrAmbiguous)
				return n
			}
			key = e.rename(key, p.at(s).newKey, taken)
		}
		if value = e.rewrite(value, p.at(s)); value != nil {
			kids = append(kids, key, value)
		} else {
			e.discard(key)
		}
	}
	edited := n.withKids(kids)
	e.checkMerged(n, edited, p)
	for _, s := range p.order {
		switch {
		case s.Index != noIndex && p.below[s].writes():
			e.fail(errShape)
		case p.below[s].newKey != nil && !own[s]:
			e.fail(ErrShared) // The key comes from a merge.
		case s.Index == noIndex && (!own[s] || p.below[s].deletes()):
			edited = e.ensure(edited, s.Key, e.rewrite(n.get(s.Key).detach(), p.below[s]))
		}
	}
	return edited
}

func (p *plan) deletes() bool { return len(p.edits) > 0 && p.edits[0].op == deleteOp }

// ensure makes a key that the map itself lacks read as want, or as absent when want is nil.
func (e *editor) ensure(n *node, key string, want *node) *node {
	switch {
	case equal(n.get(key), want):
		return n
	case want == nil:
		return e.unmerge(n, key)
	}
	return n.withKids(slices.Concat(n.kids(), []*node{String(key).node, want}))
}

// isAmbiguous reports whether YAML readers differ on a key's value: it is
// repeated, or a merge key that comes after it supplies it too.
func (n *node) isAmbiguous(name string) bool {
	seen := false
	for entry := range slices.Chunk(n.kids(), 2) {
		if key, _ := (&node{kind: mapNode, links: &links{kids: entry}}).lookup(name); key != nil && seen {
			return true
		}
		seen = seen || entry[0].typ != mergeType && entry[0].text == name
	}
	return false
}

// withKids returns n itself when its kids are the same.
func (n *node) withKids(kids []*node) *node {
	if slices.Equal(n.kids(), kids) {
		return n
	}
	c := *n
	c.setKids(kids)
	return &c
}

// editText carries out Replace and Unfold edits on a scalar.
func (s *source) editText(n *node, edits []Edit) *node {
	reworded := *n
	var changes []replacement
	for _, e := range edits {
		if e.op == replaceOp {
			changes = append(changes, replacement{extent{e.at.Start, e.at.End}, e.value.text})
		}
	}
	if len(changes) < len(edits) {
		reworded.style = literalStyle
		words := changes
		for _, fold := range s.folds(n) {
			if !slices.ContainsFunc(words, func(word replacement) bool { return word.overlaps(fold.extent) }) {
				changes = append(changes, fold)
			}
		}
	}
	sortChanges(changes)
	reworded.text = replace(n.text, extent{0, len(n.text)}, changes)
	if reworded.text == n.text && reworded.style == n.style {
		return n
	}
	d := n.details()
	if n.typ != stringType {
		reworded.typ, d.tag = stringType, ""
	}
	d.base = n.base()
	for _, change := range slices.Backward(changes) {
		d.patches = addPatch(d.patches, change)
	}
	return reworded.with(d)
}
