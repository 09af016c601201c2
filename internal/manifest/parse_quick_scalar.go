package manifest

import (
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// literal reads a `|` or `|-` block whose first line is not blank.
func (r *quickReader) literal(column int) string {
	header := r.restOfLine()
	r.skipSpaces()
	indent := r.column()
	r.require((header == "|" || header == "|-") && indent > column && r.peek(0) != '\n' && r.peek(0) != '\t')
	if r.declined {
		return ""
	}
	pad := r.text[r.lineStart:r.at]
	start, end, size := r.lineStart, r.lineStart, 0
	for line := range strings.Lines(r.text[start:]) {
		content, indented := strings.CutPrefix(line, pad)
		if !indented && strings.TrimLeft(line, " ") != "\n" {
			break
		}
		end, size = end+len(line), size+len(content)
	}
	var b strings.Builder
	b.Grow(size)
	for line := range strings.Lines(r.text[start:end]) {
		content, indented := strings.CutPrefix(line, pad)
		if !indented {
			content = "\n"
		}
		b.WriteString(content)
	}
	r.at = end
	value := b.String()
	kept := len(strings.TrimRight(value, "\n"))
	if header == "|" && kept < len(value) {
		kept++
	}
	return value[:kept]
}

func (r *quickReader) scalar(inFlow bool) node {
	n := r.here()
	switch r.peek(0) {
	case '\'':
		n.style, n.text = singleStyle, strings.ReplaceAll(r.quoted(), "''", "'")
	case '"':
		n.style, n.text = doubleStyle, r.unescape(r.quoted())
	default:
		n.text = r.plain(inFlow)
		n.typ = plainType(n.text)
	}
	return n
}

var (
	// indicators cannot start a plain scalar.
	indicators = bytesWhere(func(c byte) bool { return strings.IndexByte("?:,[]{}#&*!|>%@`\n", c) >= 0 })
	// plainEndings may end one.
	plainEndings = bytesWhere(func(c byte) bool { return c < ' ' || strings.IndexByte(":#,?[]{}", c) >= 0 })
)

func (r *quickReader) plain(inFlow bool) string {
	text, start, first := r.text, r.at, r.peek(0)
	mayBeMarker := r.column() == 0 && (first == '-' || first == '.')
	r.require(indicators[first] == 0 && !r.atIndicator('-') && !mayBeMarker)
	at := r.at
	for ; at < len(text); at++ {
		if c := text[at]; plainEndings[c] == 1 {
			startsComment, endsFlowEntry := c == '#' && text[at-1] == ' ', inFlow && c != ':' && c != '#'
			if r.at = at; c < ' ' || r.atIndicator(':') || startsComment || endsFlowEntry {
				break
			}
		}
	}
	for at > start && text[at-1] == ' ' {
		at--
	}
	r.at = at
	return text[start:at]
}

// mayStartTyped holds the first bytes of numbers, dates, booleans, nulls and the merge key.
var mayStartTyped = bytesWhere(func(c byte) bool { return strings.IndexByte("+,-.0123456789~<=yYnNtTfFoO", c) >= 0 })

// plainType spares most words kyaml's search for a number or a date.
func plainType(text string) scalarType {
	const longestInt = 18
	only := func(letters string) bool { return strings.Trim(text, letters) == "" }
	if text != "" && mayStartTyped[text[0]] == 0 {
		return stringType
	}
	_, isBool := parseBool(text)
	switch mayBeNumber := text != "" && '+' <= text[0] && text[0] <= '9' && text[0] != '/'; {
	case isBool:
		return boolType
	case !mayBeNumber && !looksTyped(text):
		return stringType
	case mayBeNumber && text[0] != '0' && len(text) <= longestInt && only("0123456789"):
		return intType
	case mayBeNumber && (strings.Count(text, ".") > 1 || !only("+-._0123456789abcdefinoxABCDEFINOX")):
		return stringType
	}
	return typeOf(&yaml.Node{Kind: yaml.ScalarNode, Value: text})
}

// quoted returns what stands between the quotes.
func (r *quickReader) quoted() string {
	start := r.at
	r.at = quotedEnd(r.text, start)
	// A quote that is never closed ends with the text.
	r.require(r.at < len(r.text) && !strings.Contains(r.text[start:r.at], "\n"))
	if r.declined {
		return ""
	}
	return r.text[start+1 : r.at-1]
}

// unescape knows the escapes that YAML shares with Go.
func (r *quickReader) unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for at := strings.IndexByte(text, '\\'); at >= 0; at = strings.IndexByte(text, '\\') {
		char, _, rest, err := strconv.UnquoteChar(text[at:], '"')
		r.require(err == nil && (text[at+1] < '0' || text[at+1] > '7'))
		b.WriteString(text[:at])
		b.WriteRune(char)
		text = rest
	}
	b.WriteString(text)
	return b.String()
}
