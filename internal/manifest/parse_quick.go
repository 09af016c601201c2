package manifest

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// quickReader reads everyday YAML several times faster than kyaml does: block
// maps and lists that hold scalars on one line, `|` blocks, flow style and aliases.
//
// It judges nothing. It declines all else, faults included, and kyaml then reads
// the text. FuzzQuickReader holds it to the very tree that kyaml would give.
type quickReader struct {
	text      string
	at        int
	lineStart int
	// pending holds the kids of the maps and lists that are still open.
	pending []node
	// closed holds the kids of those that have ended, in the order of their ends. counts says how many each has.
	closed []node
	counts []int
	size   treeSize
	// anchors is nil until the text shows an anchor or an alias.
	anchors  map[string]anchored
	declined bool
	// keepsNothing makes a reader that builds no tree, and only serves to set tooDeepAt.
	keepsNothing bool
	tooDeepAt    int
}

// A new reader has room for the largest built-in table, since growing it would take longer than filling it.
var quickReaders = sync.Pool{New: func() any { return &quickReader{pending: make([]node, 0, 256), closed: make([]node, 0, 4096)} }}

// endOfText is the column at the end, and after declining. It closes every map and list.
const endOfText = -1

func (s *source) parseQuickly(e extent) (tree parsed, ok bool) {
	if !isOrdinary(s.text[e.start:e.end]) {
		return parsed{}, false
	}
	r := quickReaders.Get().(*quickReader)
	defer quickReaders.Put(r)
	*r = quickReader{text: s.text[:e.end], at: e.start, pending: r.pending[:0], closed: r.closed[:0], counts: r.counts[:0]}
	if r.skipToContent(); r.column() == endOfText {
		return parsed{}, false
	}
	root := r.collection(0)
	if r.require(r.at == e.end); r.declined {
		return parsed{}, false
	}
	r.assemble(&root)
	if r.size.own += nodeSize; r.anchors != nil {
		r.require(r.link(&root).height <= maxDepth)
	}
	return parsed{&root, r.size}, !r.declined
}

// byteSet has 1 for each of its members. It answers with one look-up, where the reader passes over every byte of the input.
type byteSet [256]uint8

func bytesWhere(test func(c byte) bool) (set byteSet) {
	for c := range set {
		if test(byte(c)) {
			set[c] = 1
		}
	}
	return set
}

var unusualBytes = bytesWhere(func(c byte) bool { return (c < ' ' || c > '~') && c != '\n' && c != '\t' })

// isOrdinary reports whether text is UTF-8 in which only tabs and line feeds would need an escape.
func isOrdinary(text string) bool {
	for text != "" {
		if len(text) >= 8 && isPrintable(text[:8]) {
			text = text[8:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if unusualBytes[text[0]] == 1 && (size == 1 || needsEscape(r)) {
			return false
		}
		text = text[size:]
	}
	return true
}

// isPrintable tests eight bytes with one branch.
func isPrintable(b string) bool {
	u := &unusualBytes
	return u[b[0]]|u[b[1]]|u[b[2]]|u[b[3]]|u[b[4]]|u[b[5]]|u[b[6]]|u[b[7]] == 0
}

// require declines the text unless ok holds.
func (r *quickReader) require(ok bool) {
	if !ok {
		r.declined, r.at = true, len(r.text)
	}
}

// peek looks ahead, and sees line feeds past the end.
func (r *quickReader) peek(ahead int) byte {
	if r.at+ahead >= len(r.text) {
		return '\n'
	}
	return r.text[r.at+ahead]
}

// atIndicator reports whether c comes next, with a space or a line feed after it.
func (r *quickReader) atIndicator(c byte) bool {
	return r.peek(0) == c && (r.peek(1) == ' ' || r.peek(1) == '\n')
}

// atDash reports whether a list item starts at a column. A map's value may be such a list with no indentation.
func (r *quickReader) atDash(column int) bool { return r.column() == column && r.atIndicator('-') }

func (r *quickReader) column() int {
	if r.at == len(r.text) {
		return endOfText
	}
	return r.at - r.lineStart
}

// skipSpaces reports whether the line goes on with something other than a comment.
func (r *quickReader) skipSpaces() (more bool) {
	text, at := r.text, r.at
	for at < len(text) && text[at] == ' ' {
		at++
	}
	r.at = at
	return r.peek(0) != '\n' && (r.peek(0) != '#' || r.at > r.lineStart && r.text[r.at-1] != ' ')
}

// restOfLine moves to the start of the next line, and returns what it passed short of the line feed.
func (r *quickReader) restOfLine() string {
	rest, _, _ := strings.Cut(r.text[r.at:], "\n")
	r.at = min(r.at+len(rest)+1, len(r.text))
	r.lineStart = r.at
	return rest
}

// skipToContent moves from the start of a line to the next content.
func (r *quickReader) skipToContent() {
	for r.lineStart = r.at; r.at < len(r.text) && !r.skipSpaces(); {
		r.restOfLine()
	}
}

// endLine moves from the end of a line's content to the next content.
func (r *quickReader) endLine() {
	if r.at < len(r.text) && r.text[r.at] == '\n' {
		r.at++
	} else {
		r.require(!r.skipSpaces())
		r.restOfLine()
	}
	r.skipToContent()
}

func (r *quickReader) here() node { return node{start: int32(r.at)} } //nolint:gosec // MaxInput fits.

func (r *quickReader) add(kid node) {
	if !r.keepsNothing {
		r.pending = append(r.pending, kid)
	}
	r.size.own += nodeSize + int64(len(kid.text))
}

func (r *quickReader) collection(depth int) node {
	n, column, first := r.here(), r.column(), len(r.pending)
	r.require(depth < maxDepth)
	if n.kind = mapNode; r.atIndicator('-') {
		n.kind = listNode
	}
	for !r.declined && r.column() == column && r.atIndicator('-') == (n.kind == listNode) {
		if n.kind == listNode {
			r.item(column, depth)
		} else {
			r.entry(column, depth)
		}
	}
	r.require(r.column() <= column)
	r.close(first)
	return n
}

// close ends a map or list, whose kids were added from an index on.
func (r *quickReader) close(first int) {
	if !r.keepsNothing {
		r.closed, r.counts = append(r.closed, r.pending[first:]...), append(r.counts, len(r.pending)-first)
		r.pending = r.pending[:first]
	}
}

// assemble gives each map and list its kids. The whole tree takes three allocations, since
// the garbage collector's time goes by the number of objects.
func (r *quickReader) assemble(root *node) {
	nodes, all := slices.Clone(r.closed), make([]links, len(r.counts))
	kids := make([]*node, len(nodes))
	for i := range nodes {
		kids[i] = &nodes[i]
	}
	// A map or list ends after all that it holds. So, read from the back, the root
	// comes first, and then each one's own maps and lists, from the last to the first.
	var adopt func(n *node)
	adopt = func(n *node) {
		last := len(all) - 1
		first := len(kids) - r.counts[last]
		all[last] = links{kids: slices.Clip(kids[first:]), extra: n.extra()}
		n.links, kids, all = &all[last], kids[:first], all[:last]
		for _, kid := range slices.Backward(n.kids()) {
			if kid.isCollection() {
				adopt(kid)
			}
		}
	}
	adopt(root)
}

func (r *quickReader) item(column, depth int) {
	r.at += len("-")
	if r.require(r.skipSpaces()); r.startsCollection() {
		r.add(r.collection(depth + 1))
	} else {
		r.value(column, depth, listNode)
	}
}

func (r *quickReader) startsCollection() bool {
	if c := r.peek(0); strings.IndexByte("|{[&*", c) >= 0 || r.atIndicator('-') {
		return c == '-'
	}
	ahead := *r
	if c := r.peek(0); c == '"' || c == '\'' {
		ahead.quoted()
	} else {
		ahead.plain(false)
	}
	return ahead.atIndicator(':')
}

func (r *quickReader) entry(column, depth int) {
	if r.key(false); !r.declined {
		r.value(column, depth, mapNode)
	}
}

func (r *quickReader) key(inFlow bool) {
	key := r.scalar(inFlow)
	r.require(r.atIndicator(':') && r.at-int(key.start) <= longestKey)
	if r.add(key); !r.declined {
		r.at += len(":")
	}
}

// value reads what follows the colon or the dash of an entry that starts at column.
func (r *quickReader) value(column, depth int, in kind) {
	n := r.here()
	r.skipSpaces()
	anchor := r.anchor()
	if r.skipSpaces() {
		n = r.leaf(column, depth)
	} else if r.endLine(); r.column() > column || in == mapNode && r.atDash(column) {
		n = r.collection(depth + 1)
	} else {
		n.typ = nullType
	}
	r.addValue(n, anchor)
}

// leaf reads a value that starts in the line of its entry.
func (r *quickReader) leaf(column, depth int) node {
	if r.peek(0) != '|' {
		n := r.inline(depth, false)
		r.endLine()
		return n
	}
	n := r.here()
	n.style, n.text = literalStyle, r.literal(column)
	r.skipToContent()
	return n
}

// inline reads a value that flow style can hold too.
func (r *quickReader) inline(depth int, inFlow bool) node {
	switch r.peek(0) {
	case '[':
		return r.flow(listNode, ']', depth+1)
	case '{':
		return r.flow(mapNode, '}', depth+1)
	case '*':
		return r.alias()
	default:
		return r.scalar(inFlow)
	}
}

// flow reads a map or list in brackets.
func (r *quickReader) flow(k kind, closing byte, depth int) node {
	n, first := r.here(), len(r.pending)
	n.kind, n.style = k, flowStyle
	advance := func() {
		if !r.skipSpaces() {
			r.endLine()
		}
	}
	r.at++
	for advance(); !r.declined && r.peek(0) != closing; advance() {
		if depth >= maxDepth {
			r.tooDeepAt = r.at
			r.require(false)
		}
		if k == mapNode {
			r.key(true)
			r.skipSpaces()
		}
		anchor := r.anchor()
		r.skipSpaces()
		r.addValue(r.inline(depth, true), anchor)
		if advance(); r.peek(0) == ',' {
			r.at++
		} else {
			r.require(r.peek(0) == closing)
		}
	}
	if !r.declined {
		r.at++
	}
	r.close(first)
	return n
}
