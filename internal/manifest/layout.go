package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// layout is a file's way of writing, which new text follows.
type layout struct {
	newline string
	// indent is what a nested map is indented by. In JSON on one line it is empty.
	indent string
	// listIndent is what the dashes of a list are indented by, under their key.
	listIndent string
	// dash starts an item, with the blanks after it.
	dash         string
	colon, comma string // in flow style, with the blanks after them
	json         bool
	// oneLine forbids block scalars, which could swallow the comments after them.
	oneLine bool
}

var defaultLayout = layout{newline: "\n", indent: "  ", dash: "- ", colon: ": ", comma: ", "}

// layoutOf returns the layout that a tree shows, and the file's where the tree shows none.
func (s *source) layoutOf(root *node, json bool) layout {
	s.layoutOnce.Do(func() {
		s.layout = defaultLayout
		s.layout.newline = s.newlineAt(0, s.layout.newline)
		var seen indentations
		for _, d := range s.documents {
			seen.observe(s, d.node)
		}
		seen.applyTo(&s.layout)
	})
	l := s.layout
	hasFlowEntries := root.style == flowStyle && len(root.kids()) > 0
	if hasFlowEntries && (json || root.kids()[0].style == doubleStyle) {
		s.observeJSON(root, &l)
	}
	if l.json = l.json || json; !l.json {
		var seen indentations
		seen.observe(s, root)
		seen.applyTo(&l)
	}
	if root.isBlock() {
		l.newline = s.newlineAt(int(root.start), l.newline)
	}
	return l
}

// newlineAt returns the ending of the line at an offset.
func (s *source) newlineAt(at int, otherwise string) string {
	switch end := s.lineEnd(at); {
	case strings.HasPrefix(s.text[end:], "\r\n"):
		return "\r\n"
	case s.at(end) == '\n':
		return "\n"
	}
	return otherwise
}

func (s *source) observeJSON(root *node, l *layout) {
	l.json, l.indent = true, ""
	if colon, _ := s.afterColon(root.kids()[0]); !isBlank(s.at(colon)) {
		l.colon, l.comma = ":", ","
	}
	if inner, leads := s.indentation(int(root.kids()[0].start)); leads {
		outer, _ := s.indentation(s.end(root) - 1)
		l.indent = cmp.Or(strings.TrimPrefix(inner, outer), defaultLayout.indent)
	}
}

// indentations holds the first example of each kind of indentation; 0 where there is none yet.
type indentations struct {
	indent, dashWidth int
	listIndent        int
	sawList           bool
}

func (h *indentations) observe(s *source, n *node) {
	if !n.isBlock() || h.indent > 0 && h.sawList {
		return
	}
	for entry := range slices.Chunk(n.kids(), n.stride()) {
		switch value := entry[len(entry)-1]; {
		case n.kind != mapNode || !value.isBlock():
		case value.kind == mapNode && h.indent == 0:
			h.indent = s.column(int(value.kids()[0].start)) - s.column(int(entry[0].start))
		case value.kind == listNode && !h.sawList:
			dash := s.contentStart(value)
			h.listIndent, h.sawList = s.column(dash)-s.column(int(entry[0].start)), true
			h.dashWidth = len(s.dashAt(dash))
		}
		h.observe(s, entry[len(entry)-1])
	}
}

func (h *indentations) applyTo(l *layout) {
	if h.indent > 0 {
		l.indent = spaces(h.indent)
	}
	if h.sawList {
		l.listIndent, l.dash = spaces(h.listIndent), "-"+spaces(h.dashWidth-1)
	}
}

// dashAt returns the dash at an offset, with the spaces before its item.
func (s *source) dashAt(at int) string {
	end := s.skipBlanks(at + 1)
	if s.atLineEnd(end) || s.at(end) == '#' {
		return defaultLayout.dash
	}
	return "-" + spaces(max(1, end-at-1))
}

func spaces(count int) string { return strings.Repeat(" ", max(0, count)) }
