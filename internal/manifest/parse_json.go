package manifest

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

// parseJSON reads the JSON value at the start of a range, and returns its end.
// JSON is not left to the YAML parser, which refuses some of its escapes.
func (s *source) parseJSON(e extent) (root *node, end int, err error) {
	decoder := json.NewDecoder(strings.NewReader(s.text[e.start:e.end]))
	if err := decoder.Decode(&skipJSON{}); err != nil {
		// The decoder's own words would quote the input.
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at := e.start + max(0, int(syntax.Offset)-1)
			if strings.Contains(syntax.Error(), "max depth") {
				return nil, 0, s.errorAt(at, tooDeep)
			}
			return nil, 0, s.errorAt(at, "not valid JSON: a comma, quote or bracket is missing or out of place")
		}
		return nil, 0, s.errorAt(e.start, "not valid JSON: the object that starts here is never closed")
	}
	if end = e.start + int(decoder.InputOffset()); !utf8.ValidString(s.text[e.start:end]) {
		return nil, 0, s.errorAt(e.start, notUTF8)
	}
	if at := deepBracket(s.text[e.start:end]); at >= 0 {
		return nil, 0, s.errorAt(e.start+at, tooDeep)
	}
	reader := jsonReader{source: s, at: e.start}
	root, err = reader.value(0)
	return root, end, err
}

// skipJSON has a decoder check a value and keep nothing.
type skipJSON struct{}

func (*skipJSON) UnmarshalJSON([]byte) error { return nil }

// jsonReader makes a tree, with the offsets that encoding/json does not give, from valid JSON.
type jsonReader struct {
	*source
	at int
}

func (r *jsonReader) value(depth int) (*node, error) {
	if depth > maxDepth {
		return nil, r.errorAt(r.at, tooDeep)
	}
	start := r.at
	n := &node{start: int32(start)} //nolint:gosec // MaxInput fits.
	switch r.text[start] {
	case '{':
		n.kind = mapNode
		return n, r.collection(n, depth)
	case '[':
		n.kind = listNode
		return n, r.collection(n, depth)
	case '"':
		r.at = quotedEnd(r.text, start)
		n.style, n.text = doubleStyle, r.text[start+1:r.at-1]
		if strings.Contains(n.text, `\`) {
			return n, json.Unmarshal([]byte(r.text[start:r.at]), &n.text)
		}
	default:
		r.at += strings.IndexAny(r.text[start:], ",]} \t\r\n")
		n.text = r.text[start:r.at]
		n.typ = jsonType(n.text)
	}
	return n, nil
}

func (r *jsonReader) collection(n *node, depth int) error {
	n.style = flowStyle
	var kids []*node
	for r.at++; ; {
		switch r.text[r.at] {
		case ',', ':', ' ', '\t', '\r', '\n':
			r.at++
		case ']', '}':
			r.at++
			n.setKids(kids)
			return nil
		default:
			kid, err := r.value(depth + 1)
			if err != nil {
				return err
			}
			kids = append(kids, kid)
		}
	}
}

func jsonType(word string) scalarType {
	switch {
	case word == "null":
		return nullType
	case word == "true" || word == "false":
		return boolType
	case strings.ContainsAny(word, ".eE"):
		return floatType
	}
	return intType
}
