package manifest

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/podmend/podmend/internal/lib/parallel"
)

// Write writes the input with each resource replaced by the version of it at
// the same index, or dropped where that is nil. All else leaves byte for byte.
// In a ResourceList, results takes the place of any that came in; the zero Literal removes them.
// Nothing is written unless all can be.
func (s *Stream) Write(w io.Writer, resources []*Resource, results Literal) error {
	changes, err := s.changes(resources, results)
	if err != nil {
		return err
	}
	const bufferSize = 1 << 16
	out, at := bufio.NewWriterSize(w, bufferSize), 0
	for _, change := range changes {
		// Flush reports a failed write.
		_, _ = out.WriteString(s.source.text[at:change.start])
		_, _ = out.WriteString(change.text)
		at = change.end
	}
	_, _ = out.WriteString(s.source.text[at:])
	return out.Flush()
}

func (s *Stream) changes(resources []*Resource, results Literal) ([]replacement, error) {
	if !slices.EqualFunc(resources, s.resources, func(r, read *Resource) bool { return r == nil || r.Original() == read }) {
		return nil, errors.New("the resources to write are not versions of those that were read")
	}
	type outcome struct {
		changes []replacement
		err     error
	}
	// The envelope's job is the longest, so it starts first.
	jobs := make([]func() ([]replacement, error), 0, len(resources)+1)
	jobs = append(jobs, func() ([]replacement, error) { return s.envelopeChanges(resources, results) })
	for _, r := range resources {
		if r != nil && r.original != nil {
			jobs = append(jobs, r.splice)
		}
	}
	outcomes := parallel.Map(jobs, func(job func() ([]replacement, error)) outcome {
		changes, err := job()
		return outcome{changes, err}
	})
	// Its changes come last, so that they follow an item's at the same offset.
	var changes []replacement
	for _, done := range slices.Concat(outcomes[1:], outcomes[:1]) {
		if done.err != nil {
			return nil, done.err
		}
		changes = append(changes, done.changes...)
	}
	if !inOrder(changes) {
		return nil, &Error{File: s.source.name, Message: "the changes to two resources overlap"}
	}
	return changes, nil
}

// envelopeChanges drops resources and writes results.
func (s *Stream) envelopeChanges(resources []*Resource, results Literal) ([]replacement, error) {
	var changes []replacement
	plans := map[*document]*plan{}
	add := func(d *document, e Edit) {
		if plans[d] == nil {
			plans[d] = &plan{}
		}
		plans[d].add(e)
	}
	for i, r := range s.resources {
		switch {
		case resources[i] != nil:
		case r.list == nil:
			changes = append(changes, replacement{extent: r.document.whole})
		default:
			add(r.document, Delete(Value{path: r.inList}))
		}
	}
	if list := s.resourceList; list != nil {
		if at := list.Root().Get("results"); results == (Literal{}) {
			add(list.document, Delete(at))
		} else {
			add(list.document, Set(at, results))
		}
	}
	for _, d := range s.source.documents {
		if plans[d] != nil {
			more, err := s.source.editEnvelope(d, plans[d])
			if err != nil {
				return nil, err
			}
			changes = append(changes, more...)
		}
	}
	return changes, nil
}

// editEnvelope adds and removes whole entries of a List. It leaves the text of
// the items that stay alone, and writes no block scalar.
func (s *source) editEnvelope(d *document, p *plan) ([]replacement, error) {
	editor := editor{source: s}
	edited := editor.rewrite(d.node, p)
	if editor.err != nil {
		return nil, s.errorAt(int(d.start), "an item cannot be left out of this list: "+editor.err.Error())
	}
	if edited == d.node {
		return nil, nil
	}
	splicer := splicer{source: s, layout: s.layoutOf(d.node, d.json), reach: maxDepth}
	splicer.layout.oneLine = true
	if last := len(edited.kids()) - 2; edited.kids()[last].start == nowhere && d.isBlock() {
		splicer.addClearOfItems(d.node, edited.kids()[last:])
		edited = edited.withKids(edited.kids()[:last])
	}
	if !splicer.inPlace(slot{}, d.node, edited) {
		return nil, s.errorAt(int(d.start), `cannot write into a list that has keys after a "?"`)
	}
	return splicer.changes, nil
}

// addClearOfItems adds an entry to a List where no change to an item reaches: after
// its last line or, since a line break added there could change a value, before its first.
func (p *splicer) addClearOfItems(list *node, entry []*node) {
	first := int(list.kids()[0].start)
	pad := spaces(p.column(first))
	line := pad + p.layout.entries(entry, len(entry), pad) + p.layout.newline
	at := p.skipComments(p.end(list))
	if !p.atLineStart(at) {
		at = first - len(pad)
	}
	p.put(at, at, line)
}
