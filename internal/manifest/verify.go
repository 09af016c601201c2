package manifest

import (
	"slices"
	"strings"
)

// splice returns the changes to the source that give the edited resource.
// When the smallest changes do not read back as its tree, it writes ever
// larger parts of it anew.
func (r *Resource) splice() ([]replacement, error) {
	if r.original == nil || r.document == nil {
		return nil, nil
	}
	old := r.original.root
	l := r.source.layoutOf(old, r.document.json)
	for reach := changedDepth(old, r.root); reach >= 0; reach-- {
		for _, l.oneLine = range []bool{false, true} {
			p := splicer{source: r.source, layout: l, reach: reach}
			p.root(old, r.root, r.inFlowList())
			if inOrder(p.changes) && r.readsBack(p.changes) {
				return p.changes, nil
			}
		}
	}
	return nil, r.source.errorAt(int(old.start), "the edited resource cannot be written so that it reads back the same")
}

// changedDepth counts the levels of nodes that were edited in place.
func changedDepth(old, edited *node) int {
	if item := edited.enlisted(old); item != nil {
		edited = item
	}
	if old == edited || !edited.continues(old) {
		return 0
	}
	depth := 0
	for _, kid := range edited.kids() {
		depth = max(depth, changedDepth(kid.origin(), kid))
	}
	return depth + 1
}

func (r *Resource) inFlowList() bool {
	return r.list != nil && r.list.root.get("items").style == flowStyle
}

// readsBack parses the resource's text with the changes made, and compares it with the edited tree.
func (r *Resource) readsBack(changes []replacement) bool {
	s, old := r.source, r.original.root
	within := extent{int(old.start), s.end(old)}
	standsAlone := r.document.json || r.inFlowList()
	if !standsAlone {
		// A block scalar could swallow the comments that follow.
		within.end = s.skipComments(within.end)
	}
	if len(changes) > 0 && (changes[0].start < within.start || changes[len(changes)-1].end > within.end) {
		return false
	}
	if r.document.json {
		text := replace(s.text, within, changes)
		root, end, err := (&source{text: text}).parseJSON(extent{0, len(text)})
		return err == nil && end == len(text) && identical(root, r.root)
	}
	lead := " "
	if !standsAlone {
		lead = spaces(s.column(within.start))
	}
	needsAnchors := r.list != nil && old.hasAnchors
	if needsAnchors {
		lead = "- " + anchorsFor(old) + "\n-\n" + lead
	}
	text := replace(s.text, within, slices.Concat([]replacement{{extent{within.start, within.start}, lead}}, changes))
	root, err := (&source{text: text}).parseYAML(extent{0, len(text)})
	switch {
	case err != nil || root.node == nil:
		return false
	case needsAnchors:
		return len(root.kids()) == 2 && identical(root.kids()[1], r.root)
	default:
		return identical(root.node, r.root)
	}
}

// anchorsFor defines every name that n's aliases use, since some may belong to other items of a List.
func anchorsFor(n *node) string {
	var anchors []string
	n.walk(func(n *node) {
		if n.kind == aliasNode {
			anchors = append(anchors, "&"+n.extra().anchor+" x")
		}
	})
	return "[" + strings.Join(anchors, ", ") + "]"
}

// identical compares trees as they are written: in order, and with aliases by name.
func identical(a, b *node) bool {
	switch {
	case a.kind != b.kind || a.details().anchor != b.details().anchor:
		return false
	case a.kind == scalarNode:
		return equalScalars(a, b)
	}
	return slices.EqualFunc(a.kids(), b.kids(), identical)
}
