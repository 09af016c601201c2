package manifest

import (
	"errors"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/parallel"
)

// document is one top-level value of a stream.
type document struct {
	parsed
	whole    extent // the text to remove when the document is dropped
	json     bool
	template string // the file that Helm rendered it from
}

func (d *document) isJSON() bool { return d != nil && d.json }

// parseSection returns the documents of a section: none, one or, in JSON, several.
func (s *source) parseSection(sec section) ([]*document, error) {
	if s.isPreamble(sec.body) {
		return nil, nil
	}
	documents, jsonErr := s.parseJSONSection(sec)
	if isLimit(jsonErr) {
		return nil, jsonErr
	}
	if len(documents) == 0 || jsonErr != nil {
		d, err := s.parseYAMLDocument(sec.body)
		switch {
		case err != nil && jsonErr != nil:
			return nil, jsonErr
		case err != nil:
			return nil, err
		case d.isNull():
			return nil, nil
		}
		d.whole, documents = sec.whole, []*document{d}
	}
	for _, d := range documents {
		d.template = s.helmTemplate(sec.body)
	}
	return documents, nil
}

// parseJSONSection returns nothing for text that does not start like a JSON object.
func (s *source) parseJSONSection(sec section) ([]*document, error) {
	at := sec.body.start
	if isMarker(s.text[at:], "---") {
		at += len("---")
	}
	if at = s.skipComments(at); s.at(at) != '{' || !strings.ContainsRune(`"}`, rune(s.at(s.skipSpace(at+1)))) {
		return nil, nil
	}
	var documents []*document
	for at < sec.body.end {
		if s.at(at) != '{' {
			return nil, s.errorAt(at, "not valid JSON: text follows the end of the object")
		}
		root, end, err := s.parseJSON(extent{at, sec.body.end})
		if err != nil {
			return nil, err
		}
		whole := extent{at, min(s.skipSpace(end), sec.body.end)}
		documents = append(documents, &document{parsed: parsed{node: root}, whole: whole, json: true})
		at = s.skipComments(s.skipBOM(s.skipComments(end)))
	}
	if len(documents) == 1 {
		documents[0].whole = sec.whole
	}
	return documents, nil
}

func (s *source) parseYAMLDocument(body extent) (*document, error) {
	if parts, ok := s.splitList(body); ok {
		if d, err := s.parseList(parts); d != nil || err != nil {
			return d, err
		}
	}
	root, err := s.parseYAML(body)
	if err != nil {
		return nil, s.explain(err, body)
	}
	return &document{parsed: root}, nil
}

// parseList parses the items of a List side by side. It returns nothing when the
// document has to be parsed whole, as when one item uses another's anchor.
func (s *source) parseList(parts listParts) (*document, error) {
	list := &node{kind: listNode}
	d := s.parseEnvelope(parts, list)
	if d == nil {
		return nil, nil
	}
	items := make([]*node, 0, len(parts.items))
	for i, item := range parallel.Map(parts.items, s.parseItem) {
		if item.err != nil && !mayDependOnOthers(item.err) {
			return nil, s.explain(item.err, parts.items[i])
		}
		if !item.is(listNode) {
			return nil, nil
		}
		if i == 0 {
			list.start = item.start
		}
		items = append(items, item.kids()...)
		list.hasAnchors = list.hasAnchors || item.hasAnchors
		d.size = d.size.plus(item.size)
	}
	list.setKids(items)
	d.hasAnchors = d.hasAnchors || list.hasAnchors
	return d, nil
}

// parseEnvelope returns a List with items in place of its own. It returns nil for
// any other text; parsing the whole finds the true fault, if there is one.
func (s *source) parseEnvelope(parts listParts, items *node) *document {
	isPlainMap := func(n *node) bool { return n.isBlock() && n.kind == mapNode && n.extra() == nil }
	head, headErr := s.parseYAML(parts.head)
	tail, tailErr := s.parseYAML(parts.tail)
	endsAtItems := isPlainMap(head.node) && head.kids()[len(head.kids())-1].hasNoText()
	restIsKeys := tail.node == nil || isPlainMap(tail.node)
	if errors.Join(headErr, tailErr) != nil || !endsAtItems || !restIsKeys {
		return nil
	}
	d := &document{parsed: parsed{head.node, head.size.plus(tail.size)}}
	d.kids()[len(d.kids())-1] = items
	if tail.node != nil {
		d.setKids(slices.Concat(d.kids(), tail.kids()))
		d.hasAnchors = d.hasAnchors || tail.hasAnchors
	}
	if d.get("items") != items || !hasListKind(d.node) {
		return nil
	}
	return d
}

// mayDependOnOthers reports whether an item's error could come from cutting it off from the rest.
func mayDependOnOthers(err error) bool {
	clues := []string{"unknown anchor", "end of stream", "expected ','", "expected node content"}
	return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(err.Error(), clue) })
}

// parsedItem is a list that holds one item.
type parsedItem struct {
	parsed
	err error
}

func (s *source) parseItem(e extent) parsedItem {
	list, err := s.parseYAML(e)
	return parsedItem{parsed: list, err: err}
}
