package manifest

import (
	"errors"
	"fmt"
	"slices"
)

// Apply returns the resource with the edits made, and r itself when they change
// nothing. It copies only the path to each edit and does no text work.
//
// All edits refer to r, list indices and offsets included. Equal edits count
// once, insertions at one place keep their order, and edits that overlap give
// [ErrConflict]. An edit at or below a repeated key gives [ErrAmbiguous].
//
// An anchor is edited only when all its users get the same edit; otherwise an
// edit of its own place gives [ErrShared]. An edit made through an alias or a
// merge key is then made for that user alone.
func (r *Resource) Apply(edits ...Edit) (*Resource, error) {
	if len(edits) == 0 {
		return r, nil
	}
	var root plan
	for _, e := range edits {
		if err := r.check(e); err != nil {
			return nil, fmt.Errorf("cannot edit %s: %w", e.at.Path(), err)
		}
		if !root.add(e) {
			return nil, fmt.Errorf("cannot edit %s: %w", e.at.Path(), ErrConflict)
		}
	}
	editor := editor{source: r.source}
	tree := editor.rewrite(r.root, &root)
	if editor.err != nil {
		return nil, editor.err
	}
	if tree == r.root {
		return r, nil
	}
	edited := newResource(tree, r.placement)
	edited.original = r.Original()
	return edited, nil
}

// check refuses an edit that makes no sense on its own.
func (r *Resource) check(e Edit) error {
	switch {
	case e.at.resource != r:
		return errors.New("it is not a field of this resource")
	case e.at.path == "" || !r.Root().IsMap():
		return errors.New("only the fields of an object can be edited")
	case e.op == replaceOp && !e.spanFits():
		return errors.New("the words to replace are not there")
	case e.op == renameOp && !e.at.canTakeKey(e.value.text):
		return errors.New("it is not there, or its map has the new key already")
	case e.op == unfoldOp && !r.source.isFolded(e.at.node):
		return errors.New("it is not folded")
	case e.op == insertOp && e.at.Exists() && !e.at.IsList():
		return errors.New("it is not a list")
	case e.op == insertOp && (e.index < 0 || e.index > e.at.Len()):
		return errors.New("the index lies outside the list")
	}
	return nil
}

// plan holds the edits of one place, and the plans of the places below it.
type plan struct {
	edits []Edit
	// newKey is what the place is renamed to, if anything.
	newKey *node
	below  map[Step]*plan
	order  []Step // the keys of below, as they came
}

// add files an edit under its path. It reports false on a conflict.
func (p *plan) add(e Edit) bool {
	for _, s := range e.at.path.steps() {
		if p.overwrites() {
			return false
		}
		if p.below[s] == nil {
			if p.below == nil {
				p.below = map[Step]*plan{}
			}
			p.below[s] = &plan{}
			p.order = append(p.order, s)
		}
		p = p.below[s]
	}
	if e.op == renameOp {
		return p.rename(e.value)
	}
	if slices.ContainsFunc(p.edits, e.Equal) {
		return true
	}
	if e.overwrites() && len(p.below) > 0 || slices.ContainsFunc(p.edits, e.overlaps) {
		return false
	}
	p.edits = append(p.edits, e)
	return true
}

func (p *plan) at(s Step) *plan {
	if p == nil {
		return nil
	}
	return p.below[s]
}

func (p *plan) overwrites() bool { return len(p.edits) > 0 && p.edits[0].overwrites() }

// writes reports whether the plan does more than delete.
func (p *plan) writes() bool {
	return slices.ContainsFunc(p.edits, func(e Edit) bool { return e.op != deleteOp }) ||
		slices.ContainsFunc(p.order, func(s Step) bool { return p.below[s].writes() })
}

func (e Edit) overwrites() bool { return e.op == setOp || e.op == deleteOp || e.op == enlistOp }

// overlaps compares two different edits of one place.
func (e Edit) overlaps(other Edit) bool {
	return e.overwrites() || other.overwrites() || e.at.Start < other.at.End && other.at.Start < e.at.End
}
