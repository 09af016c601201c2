package engine

import (
	"slices"
	"sort"
	"sync"

	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
)

// maxSearches bounds the searches of one trial for a batch that harms a distant resource.
// Each costs several inventories. Past the bound, all that could have done the harm are dropped.
const maxSearches = 16

// trial checks the batches of one round.
type trial struct {
	before *analysis
	// batches are those whose edits could be made.
	batches []*batch
	// editor finds the batch that edits a resource, and repairers those that repair its findings, by its position.
	editor    map[int]*batch
	repairers map[int][]*batch
	// repaired counts the findings that are meant to go.
	repaired map[fault]int
	searches int
}

// harm is a new error in one resource.
type harm struct {
	position int
	fault    fault
	// near are the batches that edit or repair the resource, or edit an object that it names.
	near []*batch
}

// try applies the batches and analyses the result. It marks as failed each batch that
// cannot be applied, leaves one of its findings, or brings a new error anywhere.
func try(before *analysis, batches []*batch) *analysis {
	t := newTrial(before, batches)
	after := before.with(t.batches)
	change := sync.OnceValue(func() *inventory.Change { return before.inventory.Change(editedBy(t.batches)) })
	var harms []harm
	for i, v := range after.verdicts {
		left, brought := t.compare(i, v.findings)
		for _, b := range t.repairers[i] {
			b.failed = b.failed || slices.ContainsFunc(b.findings, func(f *finding.Finding) bool { return left[faultOf(f)] })
		}
		for _, f := range brought {
			near := slices.Concat(t.repairers[i], t.editors(append(change().Named(readsOf(i, before, after)...), i)))
			if !slices.ContainsFunc(near, func(b *batch) bool { return b.uncovers(f) }) {
				harms = append(harms, harm{i, faultOf(f), near})
			}
		}
	}
	t.blame(harms, func(h harm) []*batch { return t.editors(change().Seen(readsOf(h.position, before, after)...)) })
	return after
}

func newTrial(before *analysis, batches []*batch) *trial {
	t := &trial{before: before, editor: map[int]*batch{}, repairers: map[int][]*batch{}, repaired: map[fault]int{}}
	apply := func(b *batch) *batch {
		b.edited, b.err = before.apply(b.edits())
		return b
	}
	for _, b := range parallel.Map(batches, apply) {
		if b.failed = b.err != nil; b.failed {
			continue
		}
		t.batches = append(t.batches, b)
		for i := range b.edited {
			t.editor[i] = b
		}
		for _, f := range b.findings {
			t.repaired[faultOf(f)]++
			if owner := before.positionOf(f.Owner); !slices.Contains(t.repairers[owner], b) {
				t.repairers[owner] = append(t.repairers[owner], b)
			}
		}
	}
	return t
}

// readsOf returns what the rules read for one resource. A repair may have made them read more, or less.
func readsOf(position int, before, after *analysis) []*inventory.Reads {
	old, now := before.verdicts[position], after.verdicts[position]
	return []*inventory.Reads{old.reads, old.walk.reads, now.reads, now.walk.reads}
}

func (t *trial) editors(positions []int) []*batch {
	var batches []*batch
	for _, i := range positions {
		if b := t.editor[i]; b != nil {
			batches = append(batches, b)
		}
	}
	return batches
}

// compare returns those of a resource's findings that a repair should have removed, and the errors that are new.
func (t *trial) compare(position int, after []finding.Finding) (left map[fault]bool, brought []*finding.Finding) {
	before := t.before.verdicts[position].findings
	if len(after) == 0 {
		return nil, nil
	}
	left = map[fault]bool{}
	expected, wasError := map[fault]int{}, map[fault]bool{}
	for i := range before {
		key := faultOf(&before[i])
		expected[key]++
		wasError[key] = wasError[key] || before[i].Severity == finding.Error
	}
	for i := range after {
		f := &after[i]
		key := faultOf(f)
		expected[key]--
		surplus := expected[key] < t.repaired[key]
		newError := f.Severity == finding.Error && (surplus || !wasError[key])
		switch {
		case surplus && t.repaired[key] > 0:
			left[key] = true
		case newError, surplus && f.Rule == finding.NotAnalysed:
			brought = append(brought, f)
		}
	}
	return left, brought
}

// blame fails the batches that did the harms. Those near a harm are at fault if it goes
// without them. If it stays, the cause is among the others that the resource saw.
func (t *trial) blame(harms []harm, seenBy func(harm) []*batch) {
	if len(harms) == 0 {
		return
	}
	isNear := map[*batch]bool{}
	for _, h := range harms {
		for _, b := range h.near {
			isNear[b] = true
		}
	}
	withoutNear := func(batches []*batch) []*batch {
		return slices.DeleteFunc(slices.Clone(batches), func(b *batch) bool { return isNear[b] })
	}
	control := t.before.inventory.With(editedBy(withoutNear(t.batches)))
	stays := parallel.Map(harms, func(h harm) bool { return t.shows(control, h) })
	for n, h := range harms {
		culprits := h.near
		switch {
		case stays[n]:
			culprits = t.search(h, withoutNear(seenBy(h)))
		case len(culprits) == 0:
			culprits = t.search(h, seenBy(h))
		}
		for _, b := range culprits {
			b.failed = true
		}
	}
}

// search returns the first suspect that, with those before it, does the harm. It returns them all if it cannot tell.
func (t *trial) search(h harm, suspects []*batch) []*batch {
	if len(suspects) < 2 || t.searches == maxSearches {
		return suspects
	}
	t.searches++
	i := sort.Search(len(suspects), func(i int) bool { return t.shows(t.before.inventory.With(editedBy(suspects[:i+1])), h) })
	if i == len(suspects) {
		return suspects
	}
	return suspects[i : i+1]
}

// shows reports whether one version of the resources has the harm.
func (t *trial) shows(x *inventory.Inventory, h harm) bool {
	_, brought := t.compare(h.position, t.before.verdict(x, x.Resources()[h.position], nil).findings)
	return slices.ContainsFunc(brought, func(f *finding.Finding) bool { return faultOf(f) == h.fault })
}
