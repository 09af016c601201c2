package vfs

import (
	"slices"
	"strings"
)

// entry is a name in a directory. A nil node marks one that was removed.
type entry struct {
	name string
	node *Node
}

// entries are sorted by name, and shared between versions of a directory. Each write copies them, which for a map costs several times as much.
type entries []entry

func byName(a, b entry) int { return strings.Compare(a.name, b.name) }

// find returns where a name is, or else belongs.
func (all entries) find(name string) (at int, found bool) {
	return slices.BinarySearchFunc(all, entry{name: name}, byName)
}

// with returns a copy in which a name has another node.
func (all entries) with(name string, node *Node) entries {
	at, found := all.find(name)
	rest := all[at:]
	if found {
		rest = rest[1:]
	}
	return slices.Concat(all[:at], entries{{name, node}}, rest)
}

// over returns all, and those below whose names it lacks. all need not be sorted.
func (all entries) over(below entries) entries {
	both := slices.Concat(all, below)
	slices.SortStableFunc(both, byName)
	return slices.CompactFunc(both, func(a, b entry) bool { return a.name == b.name })
}
