package manifest

// continues reports whether a node is an edited copy of old, and not a replacement for it.
func (n *node) continues(old *node) bool { return n.kind == old.kind && n.start == old.start }

// gap is what changed between two entries that both versions of a map or list have.
type gap struct {
	// from and to are the old entries that are gone. Entry `to`, if there is one, stays.
	from, to int
	added    [][]*node
	// kept is the new version of entry `to`, and nil after the last entry.
	kept []*node
}

// diff compares a parsed map or list with an edited copy of it.
func diff(old, edited *node) []gap {
	stride := old.stride()
	index := make(map[*node]int, len(old.kids())/stride)
	for i := 0; i < len(old.kids()); i += stride {
		index[old.kids()[i]] = i / stride
	}
	gaps := make([]gap, 0, len(edited.kids())/stride+1)
	var current gap
	for i := 0; i < len(edited.kids()); i += stride {
		entry := edited.kids()[i : i+stride]
		at, stays := index[entry[0].origin()]
		if !stays {
			current.added = append(current.added, entry)
			continue
		}
		current.to, current.kept = at, entry
		gaps = append(gaps, current)
		current = gap{from: at + 1}
	}
	current.to = len(old.kids()) / stride
	return append(gaps, current)
}
