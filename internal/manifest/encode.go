package manifest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file writes new nodes. kyaml's encoder cannot follow a file's layout,
// leaves YAML 1.1 booleans bare, and changes the value of some folded scalars.

// blockWriter writes nodes in block style.
type blockWriter struct {
	layout
	out strings.Builder
}

func (w *blockWriter) write(parts ...string) {
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// entries returns the keys and values of a map, or the items of a list, in block style.
// It starts at the first entry's first character; pad indents the lines after that.
func (l layout) entries(kids []*node, stride int, pad string) string {
	w := blockWriter{layout: l}
	w.entries(kids, stride, pad)
	return w.out.String()
}

// value returns a node as it follows the colon of its key, or else its dash, which is indented by pad.
func (l layout) value(n *node, hasKey bool, pad string) string {
	w := blockWriter{layout: l}
	if hasKey {
		w.afterColon(n, pad)
	} else {
		w.afterDash(n, pad)
	}
	return w.out.String()
}

func (w *blockWriter) entries(kids []*node, stride int, pad string) {
	for i := 0; i < len(kids); i += stride {
		if i > 0 {
			w.write(w.newline, pad)
		}
		if stride == 1 {
			w.write("-")
			w.afterDash(kids[i], pad)
		} else {
			w.write(w.key(kids[i], false), ":")
			w.afterColon(kids[i+1], pad)
		}
	}
}

func (w *blockWriter) afterColon(n *node, pad string) {
	if !n.isBlock() {
		w.write(" ", w.leaf(n, pad))
		return
	}
	if n.kind == listNode {
		pad += w.listIndent
	} else {
		pad += w.indent
	}
	w.write(strings.TrimSuffix(" "+w.properties(n), " "), w.newline, pad)
	w.entries(n.kids(), n.stride(), pad)
}

func (w *blockWriter) afterDash(n *node, pad string) {
	w.write(w.dash[1:])
	if !n.isBlock() {
		w.write(w.leaf(n, pad))
		return
	}
	pad += spaces(len(w.dash))
	if properties := w.properties(n); properties != "" {
		w.write(strings.TrimSuffix(properties, " "), w.newline, pad)
	}
	w.entries(n.kids(), n.stride(), pad)
}

// leaf writes what is no block map or list, in an entry that is indented by pad.
func (l layout) leaf(n *node, pad string) string {
	if n.kind != scalarNode {
		return l.flow(n)
	}
	wantsBlock := n.isBlockScalar() || n.style != doubleStyle && strings.Contains(n.text, "\n")
	if wantsBlock && !l.oneLine && canBeBlock(n) {
		return l.properties(n) + l.literal(n.text, pad)
	}
	return l.properties(n) + l.scalar(n, false)
}

func canBeBlock(n *node) bool {
	return n.isString() && printable(n.text, "\n\t") && strings.TrimSpace(n.text) != ""
}

func (l layout) literal(text, pad string) string {
	header, indent := "|", l.indent
	if isBlank(strings.TrimLeft(text, "\n")[0]) {
		indent = indent[:min(len(indent), 9)]
		header += strconv.Itoa(len(indent))
	}
	body, clipped := strings.CutSuffix(text, "\n")
	if !clipped {
		header += "-"
	} else if strings.HasSuffix(body, "\n") {
		header += "+"
	}
	var b strings.Builder
	b.WriteString(header)
	for line := range strings.SplitSeq(body, "\n") {
		if b.WriteString(l.newline); line != "" {
			b.WriteString(pad + indent + line)
		}
	}
	return b.String()
}

// flow writes a node on one line.
func (l layout) flow(n *node) string { return l.nested(n, "", false) }

// nested writes a node in flow style and, if spread, each entry on a line of its own.
func (l layout) nested(n *node, pad string, spread bool) string {
	if n.kind == aliasNode {
		return "*" + n.extra().anchor
	}
	if n.kind == scalarNode {
		return l.properties(n) + l.scalar(n, true)
	}
	var entries []string
	for entry := range slices.Chunk(n.kids(), n.stride()) {
		entries = append(entries, l.flowEntry(entry, pad+l.indent, spread))
	}
	inside := strings.Join(entries, l.comma)
	if spread && len(entries) > 0 {
		line := l.newline + pad + l.indent
		inside = line + strings.Join(entries, ","+line) + l.newline + pad
	}
	if n.kind == listNode {
		return l.properties(n) + "[" + inside + "]"
	}
	return l.properties(n) + "{" + inside + "}"
}

func (l layout) flowEntry(kids []*node, pad string, spread bool) string {
	value := l.nested(kids[len(kids)-1], pad, spread)
	if len(kids) == 1 {
		return value
	}
	if !kids[0].isString() {
		l.colon = defaultLayout.colon // Only a key in quotes can do without the space.
	}
	return l.key(kids[0], true) + l.colon + value
}

// longestKey is how far the parser looks for the colon of a key with no "?".
const longestKey = 1000

func (l layout) key(n *node, inFlow bool) string {
	var key string
	switch {
	case l.json && n.isString():
		return quoteDouble(n.text)
	case n.kind == scalarNode:
		key = l.properties(n) + l.scalar(n, inFlow)
	default:
		key = l.flow(n) + " "
	}
	if len(key) > longestKey && inFlow {
		return "? " + key
	}
	return key
}

// properties writes a node's anchor and tag, each with a space after it.
func (l layout) properties(n *node) string {
	var text string
	if anchor := n.anchor(); anchor != "" {
		text = "&" + anchor + " "
	}
	if tag := n.details().tag; strings.HasPrefix(tag, "!") && !l.json {
		text += tag + " "
	}
	return text
}

// scalar writes a scalar on one line, in its own style if that can hold it.
func (l layout) scalar(n *node, inFlow bool) string {
	text := n.text
	switch {
	case n.typ == mergeType:
		return text
	case n.typ != stringType && l.json:
		if text = n.canonical(); json.Valid([]byte(text)) {
			return text
		}
		return quoteDouble(text)
	case n.typ == nullType:
		return n.canonical()
	case n.typ != stringType && n.style == plainStyle:
		return text
	case l.json || n.style == doubleStyle || !printable(text, ""):
		return quoteDouble(text)
	case n.style != singleStyle && canBePlain(text, inFlow):
		return text
	case n.style == singleStyle || strings.ContainsAny(text, `"\`) && !strings.Contains(text, "'"):
		return "'" + escapeSingle(text) + "'"
	}
	return quoteDouble(text)
}

func escapeSingle(text string) string { return strings.ReplaceAll(text, "'", "''") }

func quoteDouble(text string) string { return `"` + escapeDouble(text) + `"` }

// escapeDouble uses only the escapes that YAML and JSON share.
func escapeDouble(text string) string {
	const special, letters = "\"\\\n\r\t", `"\nrt`
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		if r != '"' && r != '\\' && !needsEscape(r) {
			b.WriteRune(r)
		} else if i := strings.IndexRune(special, r); i >= 0 {
			b.WriteString(`\` + letters[i:i+1])
		} else {
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}
