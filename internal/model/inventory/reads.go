package inventory

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// Reads records the queries of one reader, also those that found nothing. The nil Reads is empty.
type Reads struct {
	queries []query
	// memos holds the reads behind the shared facts that the reader used.
	memos []*Reads
	// lists says that one of the queries is a listing.
	lists bool
}

func (r *Reads) note(q query) {
	r.queries, r.lists = appendNew(r.queries, q), r.lists || q.isListing()
}

func (r *Reads) include(memo *Reads) {
	r.memos = appendNew(r.memos, memo)
}

// appendNew looks for a repeat among the last few items only. One that it misses
// costs a little memory, whereas a search of them all would take quadratic time.
func appendNew[T comparable](list []T, item T) []T {
	const recent = 8
	if slices.Contains(list[max(0, len(list)-recent):], item) {
		return list
	}
	return append(list, item)
}

// Change tells which readers would see some edits. It is not safe for concurrent use.
type Change struct {
	// edited gives the positions of the edited resources that answer each query, before or after.
	edited map[query][]int
	// reached remembers the answer for each shared fact, which has many readers.
	reached map[*Reads]bool
}

// Change describes the edit of the resources at some positions.
func (x *Inventory) Change(edited map[int]*manifest.Resource) *Change {
	c := &Change{edited: map[query][]int{}, reached: map[*Reads]bool{}}
	var queries []query
	for i, r := range edited {
		queries = x.appendQueries(x.appendQueries(queries[:0], x.resources[i]), r)
		for _, q := range queries {
			c.edited[q] = appendNew(c.edited[q], i)
		}
	}
	return c
}

// Reaches reports whether the edits could alter anything that was read.
func (c *Change) Reaches(r *Reads) bool {
	if r == nil {
		return false
	}
	return slices.ContainsFunc(r.queries, func(q query) bool { return len(c.edited[q]) > 0 }) ||
		slices.ContainsFunc(r.memos, c.reachesMemo)
}

func (c *Change) reachesMemo(memo *Reads) bool {
	reached, known := c.reached[memo]
	if !known {
		reached = c.Reaches(memo)
		c.reached[memo] = reached
	}
	return reached
}

// Named returns the positions of the edited resources that the readers asked for by name.
// It leaves out what a shared survey of many objects asked for on the way.
func (c *Change) Named(readers ...*Reads) []int {
	return c.find(readers, func(q query) bool { return !q.isListing() }, func(memo *Reads) bool { return !memo.lists })
}

// Seen returns the positions of all the edited resources that the readers saw.
func (c *Change) Seen(readers ...*Reads) []int {
	return c.find(readers, func(query) bool { return true }, func(*Reads) bool { return true })
}

func (c *Change) find(readers []*Reads, counts func(query) bool, follows func(memo *Reads) bool) []int {
	var positions []int
	visited := map[*Reads]bool{nil: true}
	for pending := slices.Clone(readers); len(pending) > 0; pending = pending[1:] {
		r := pending[0]
		if visited[r] {
			continue
		}
		visited[r] = true
		for _, q := range r.queries {
			if counts(q) {
				positions = append(positions, c.edited[q]...)
			}
		}
		for _, memo := range r.memos {
			if follows(memo) {
				pending = append(pending, memo)
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}
