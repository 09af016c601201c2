package manifest

import (
	"slices"
	"strings"
)

// blockSplice edits the entries of one map or list in block style.
type blockSplice struct {
	*splicer
	old *node
	pad string
}

func (p *splicer) blockEntries(at slot, old, edited *node) bool {
	b := blockSplice{splicer: p, old: old}
	first := b.start(0)
	b.pad = spaces(p.column(first))
	if !b.isRegular() || len(edited.kids()) == 0 && !b.markEmpty(at, edited) {
		return false
	}
	for _, g := range diff(old, edited) {
		switch {
		case len(g.added) > 0:
			b.insert(g)
		case g.from < g.to:
			b.remove(g)
		}
		if len(g.kept) == 0 {
			continue
		}
		entry := old.kids()[g.to*old.stride():][:old.stride()]
		if old.kind == mapNode {
			p.key(entry[0], g.kept[0])
		}
		if before, after := entry[len(entry)-1], g.kept[len(entry)-1]; before != after {
			inner := slot{pad: b.pad, depth: at.depth + 1, lead: b.start(g.to) + len("-")}
			if old.kind == mapNode {
				inner.key = entry[0]
				inner.lead, _ = p.afterColon(inner.key)
			}
			p.value(inner, before, after)
		}
	}
	return true
}

// isRegular is false for a map with a key that is written after a "?".
func (b blockSplice) isRegular() bool {
	for i := 0; b.old.kind == mapNode && i < len(b.old.kids()); i += 2 {
		if key := b.old.kids()[i]; b.column(int(key.start)) != len(b.pad) || b.at(b.skipBlanks(b.source.end(key))) != ':' {
			return false
		}
	}
	return true
}

// start returns the offset of an entry's key or dash.
func (b blockSplice) start(entry int) int {
	switch {
	case b.old.kind == mapNode:
		return int(b.old.kids()[2*entry].start)
	case entry == 0:
		return b.contentStart(b.old)
	}
	return b.skipComments(b.end(entry - 1))
}

// end returns the end of an entry's last line.
func (b blockSplice) end(entry int) int { return b.lineEnd(b.entryEnd(b.old, entry*b.old.stride())) }

// markEmpty writes [] or {} on the line of the key, so that the comments below it can stay.
func (b blockSplice) markEmpty(at slot, edited *node) bool {
	if _, leads := b.indentation(b.start(0)); !leads || b.old.extra() != nil {
		return false
	}
	b.put(at.lead, at.lead, " "+b.layout.flow(edited))
	return true
}

func (b blockSplice) insert(g gap) {
	l := b.layout
	if b.old.kind == listNode {
		l.dash = b.dashAt(b.start(0))
	}
	text, newLine := l.entries(slices.Concat(g.added...), b.old.stride(), b.pad), l.newline+b.pad
	switch {
	case g.from < g.to:
		b.put(b.start(g.from), b.end(g.to-1), text)
	case g.from > 0:
		at := b.end(g.from - 1)
		if at == len(b.text) {
			b.stripLastBlock()
		}
		b.put(at, at, newLine+text)
	default:
		at := b.aboveComments(b.start(0))
		b.put(at, at, text+newLine)
	}
}

// aboveComments moves from a list's first dash to the first of the comments that are lined up above it.
func (b blockSplice) aboveComments(at int) int {
	for b.old.kind == listNode {
		above, found := strings.CutSuffix(b.text[:at], b.layout.newline+b.pad)
		line := above[strings.LastIndexByte(above, '\n')+1:]
		if !found || !strings.HasPrefix(line, b.pad+"#") {
			break
		}
		at = len(above) - len(line) + len(b.pad)
	}
	return at
}

// stripLastBlock keeps a block scalar at the very end of the text from gaining the line break that is added after it.
func (b blockSplice) stripLastBlock() {
	last := b.old
	for last.isBlock() {
		last = last.kids()[len(last.kids())-1]
	}
	if !last.isBlockScalar() {
		return
	}
	start := b.contentStart(last) + len("|")
	end := b.headerEnd(start - 1)
	b.put(start, end, strings.Trim(b.text[start:end], "+-")+"-")
}

// mayFollowDash reports whether an entry may stand right after the dash of the list item that holds it.
func (b blockSplice) mayFollowDash(entry int) bool {
	_, leadsLine := b.indentation(b.start(entry))
	opensMap := b.old.kind == mapNode && b.start(entry) == int(b.old.start)
	return !leadsLine || opensMap
}

func (b blockSplice) remove(g gap) {
	if len(g.kept) > 0 && b.mayFollowDash(g.from) {
		// The dash must stay, so the next entry moves up to it.
		b.put(b.start(g.from), b.skipSpace(b.end(g.to-1)), "")
		return
	}
	for entry := g.from; entry < g.to; entry++ {
		end := b.nextLine(b.end(entry))
		// What is left behind could become part of a block scalar above.
		for b.layout.oneLine && end < len(b.text) && b.isBlankOrDeeperComment(end) {
			end = b.nextLine(end)
		}
		b.put(b.start(entry)-len(b.pad), end, "")
	}
}

// isBlankOrDeeperComment reports whether a line is empty, or a comment that is indented further than the entries.
func (b blockSplice) isBlankOrDeeperComment(line int) bool {
	at := b.skipBlanks(line)
	return b.atLineEnd(at) || b.at(at) == '#' && at-line > len(b.pad)
}
