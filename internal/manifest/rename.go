package manifest

import "slices"

// Rename gives a value another key, which its map must not have. The value stays as it is written.
func Rename(at Value, key string) Edit {
	return Edit{op: renameOp, at: Span{Value: at}, value: String(key).node}
}

func (v Value) canTakeKey(key string) bool {
	return v.node != nil && v.Parent().IsMap() && v.Parent().node.get(key) == nil
}

// rename files a new key, and reports false if the place is to get another.
func (p *plan) rename(key *node) bool {
	agrees := p.newKey == nil || p.newKey.text == key.text
	p.newKey = key
	return agrees
}

// takenKeys returns the keys that a plan edits, if it renames any.
func (p *plan) takenKeys() map[string]bool {
	if !slices.ContainsFunc(p.order, func(s Step) bool { return p.below[s].newKey != nil }) {
		return nil
	}
	keys := map[string]bool{}
	for _, s := range p.order {
		keys[s.Key] = true
	}
	return keys
}

// rename puts a new key, if there is one, in the place of the old. No other edit may have taken it.
func (e *editor) rename(old, key *node, taken map[string]bool) *node {
	if key == nil {
		return old
	}
	if taken[key.text] {
		e.fail(ErrConflict)
	}
	taken[key.text] = true
	return e.substitute(old, e.overwrite(old, key))
}

// key writes a key that was renamed.
func (p *splicer) key(old, edited *node) {
	if old.text != edited.text {
		p.put(int(old.start), p.end(old), p.layout.nested(edited, "", false))
	}
}
