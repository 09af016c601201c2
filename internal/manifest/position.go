package manifest

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Span is the bytes from Start to End of a scalar's text. With End 0 it is the whole value.
type Span struct {
	Value
	Start, End int
}

// SameStart reports whether two spans start at the same byte of the same value.
func (s Span) SameStart(other Span) bool { return s.Value == other.Value && s.Start == other.Start }

// Position is a place in the text that was parsed. Line and Column count from 1,
// and Line is 0 when there is no text. Column and Width are in characters.
type Position struct {
	File                string
	Line, Column, Width int
	// Source is the line, unless it holds part of a Secret or is too long to show.
	Source string
}

// Position returns where the span stands in the original text, whatever was
// edited since. A map or list is found at its key, and a value that is absent
// or new at its nearest parent.
func (s Span) Position() Position {
	if !s.Valid() {
		return Position{}
	}
	source := s.resource.source
	if s.IsScalar() && source.hasText(s.node) {
		if s.End > 0 {
			return s.resource.position(s.node.base(), unpatch(s.node.details().patches, extent{s.Start, s.End}))
		}
		return s.resource.position(s.node.base(), extent{})
	}
	for v := s.Value; v.Valid(); v = v.Parent() {
		if n := v.nearestParsed(); source.hasText(n) {
			return s.resource.position(n, extent{})
		}
	}
	return Position{File: source.name}
}

// nearestParsed returns the parsed node that best shows where v is, if any.
func (v Value) nearestParsed() *node {
	if v.node == nil {
		return nil
	}
	replacesScalar := v.IsScalar() && v.node.was() != nil
	if _, last := v.path.split(); v.path != "" && last.Index == noIndex && !replacesScalar {
		key, _ := v.Parent().node.lookup(last.Key)
		return key
	}
	return v.node.origin().base()
}

// position locates some bytes of a scalar or, when part is zero, a whole node.
func (r *Resource) position(n *node, part extent) Position {
	s := r.source
	if !s.hasText(n) {
		return Position{File: s.name}
	}
	if n.kind != scalarNode || n.text == "" || part == (extent{}) {
		if n.isBlock() && n.kind == mapNode {
			n = n.kids()[0]
		}
		if n.isCollection() {
			return s.position(extent{int(n.start), int(n.start) + 1})
		}
		return s.position(extent{s.contentStart(n), s.end(n)})
	}
	return s.position(s.align(n).locate(part))
}

// mark is a known place. One stands at every markSpacing bytes, so that
// finding a column takes no longer in a file that is all one line.
type mark struct{ line, column, lineStart int }

const (
	markSpacing   = 4096
	maxSourceLine = 1 << 16
)

// advance moves a mark from one offset to a later one.
func (s *source) advance(m mark, from, to int) mark {
	passed := s.text[from:to]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		m = mark{line: m.line + strings.Count(passed, "\n"), lineStart: from + last + 1}
	}
	for at := max(from, m.lineStart); at < to; at++ {
		if utf8.RuneStart(s.text[at]) {
			m.column++
		}
	}
	return m
}

func (s *source) locate(at int) mark {
	s.indexOnce.Do(func() {
		s.marks = []mark{{line: 1, lineStart: len(s.text) - len(strings.TrimPrefix(s.text, bom))}}
		for from := 0; from+markSpacing <= len(s.text); from += markSpacing {
			s.marks = append(s.marks, s.advance(s.marks[len(s.marks)-1], from, from+markSpacing))
		}
	})
	return s.advance(s.marks[at/markSpacing], at-at%markSpacing, at)
}

func (s *source) position(e extent) Position {
	m := s.locate(e.start)
	marked, _, _ := strings.Cut(s.text[e.start:max(e.start, e.end)], "\n")
	p := Position{File: s.name, Line: m.line, Column: m.column + 1}
	p.Width = max(1, utf8.RuneCountInString(strings.TrimSuffix(marked, "\r")))
	line, _, _ := strings.Cut(s.text[m.lineStart:min(len(s.text), m.lineStart+maxSourceLine)], "\n")
	if len(line) < maxSourceLine && !s.holdsSecret(extent{m.lineStart, m.lineStart + len(line)}) {
		p.Source = strings.TrimSuffix(line, "\r")
	}
	return p
}

func (s *source) holdsSecret(e extent) bool {
	i := sort.Search(len(s.secrets), func(i int) bool { return s.secrets[i].end > e.start })
	return i < len(s.secrets) && s.secrets[i].overlaps(e)
}

// errorAt returns an error at the line of an offset.
func (s *source) errorAt(at int, message string) *Error {
	return &Error{File: s.name, Line: s.locate(at).line, Message: message}
}
