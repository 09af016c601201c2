package manifest

import "strings"

// The parser tells where a node starts. This file finds the rest in the text.

// contentStart skips a node's anchor and tag.
func (s *source) contentStart(n *node) int {
	end, marked := s.propertiesEnd(n)
	if !marked || n.isEmpty() {
		return end
	}
	return s.skipComments(end)
}

// propertiesEnd returns the end of a node's anchor and tag, or its start if it has neither.
func (s *source) propertiesEnd(n *node) (end int, marked bool) {
	anchor, tag := n.anchor(), n.details().tag
	end, marked = int(n.start), anchor != ""
	for range 2 {
		at := end
		if at > int(n.start) {
			at = s.skipComments(at)
		}
		switch {
		case s.at(at) == '&' && anchor != "":
			end, anchor = at+1+len(anchor), ""
		case s.at(at) == '!' && (tag != "" || n.mayHaveLoneTag()):
			for end, tag, marked = at, "", true; !endsWord(s.text[end:]); {
				end++
			}
		}
	}
	return end, marked
}

// mayHaveLoneTag reports whether a "!" before n would be its tag. The parser does not report that tag.
func (n *node) mayHaveLoneTag() bool { return n.kind == scalarNode && !n.isEmpty() }

// isEmpty reports whether n is a scalar that is written as nothing.
func (n *node) isEmpty() bool { return n.kind == scalarNode && n.style == plainStyle && n.text == "" }

// end returns the offset after a parsed node, short of any comment or line break.
func (s *source) end(n *node) int {
	switch {
	case n.kind == aliasNode:
		return int(n.start) + len("*") + len(n.extra().anchor)
	case n.isBlock():
		return s.entryEnd(n, len(n.kids())-n.stride())
	case n.isCollection():
		return s.flowEnd(n)
	case n.style == singleStyle || n.style == doubleStyle:
		return quotedEnd(s.text, s.contentStart(n))
	case n.style == plainStyle && strings.HasPrefix(s.text[s.contentStart(n):], n.text):
		return s.contentStart(n) + len(n.text)
	}
	return s.align(n).end
}

// entryEnd returns the end of the entry whose first kid has index i.
func (s *source) entryEnd(n *node, i int) int {
	value := n.kids()[i+n.stride()-1]
	if n.kind == listNode || !value.hasNoText() {
		return s.end(value)
	}
	end, _ := s.afterColon(n.kids()[i])
	return end
}

// hasNoText reports whether n is written as nothing at all, with no anchor or tag either, so that its start is not reliable.
func (n *node) hasNoText() bool { return n.isEmpty() && n.extra() == nil }

// afterColon returns the offset after a key's colon, or after the key if it has none.
func (s *source) afterColon(key *node) (at int, found bool) {
	end := s.end(key)
	if at = s.skipComments(end); s.at(at) == ':' {
		return at + 1, true
	}
	return end, false
}

// afterComma returns the offset after the comma that follows an entry, or end if there is none.
func (s *source) afterComma(end int) int {
	if at := s.skipComments(end); s.at(at) == ',' {
		return at + 1
	}
	return end
}

func (s *source) flowEnd(n *node) int {
	at := s.contentStart(n) + 1
	if len(n.kids()) > 0 {
		at = s.entryEnd(n, len(n.kids())-n.stride())
		if s.isBracketless(n) {
			return at
		}
	}
	return min(len(s.text), s.skipComments(s.afterComma(at))+1)
}

// isBracketless recognises the map in [a: b].
func (s *source) isBracketless(n *node) bool {
	return n.kind == mapNode && len(n.kids()) > 0 && (n.start == n.kids()[0].start || s.at(s.contentStart(n)) != '{')
}

// quotedEnd returns the offset after the closing quote of a scalar, or the end of the text.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for at := start + 1; at < len(text); at++ {
		switch c := text[at]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && strings.HasPrefix(text[at+1:], "'"):
			at++
		case c == quote:
			return at + 1
		}
	}
	return len(text)
}
