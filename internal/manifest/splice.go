package manifest

import (
	"cmp"
	"strings"
)

// splicer finds the changes to the text that turn a parsed tree into an edited one.
type splicer struct {
	*source
	layout layout
	// reach is the depth from which a changed node is written anew instead of being edited.
	reach   int
	changes []replacement
}

// slot is the place of a value in a map or list.
type slot struct {
	key   *node // nil in a list
	lead  int   // the offset after the colon or, in block style, the dash
	pad   string
	depth int
	flow  bool
	// spread is set where JSON has each entry on a line of its own.
	spread bool
}

func (p *splicer) put(start, end int, text string) {
	if p.text[start:end] != text {
		p.changes = append(p.changes, replacement{extent{start, end}, text})
	}
}

// attempt keeps the changes that splice makes only if it succeeds.
func (p *splicer) attempt(splice func() bool) bool {
	before := len(p.changes)
	if !splice() {
		p.changes = p.changes[:before]
		return false
	}
	return true
}

// root splices a whole resource, which inFlow says is an item of a flow list.
func (p *splicer) root(old, edited *node, inFlow bool) {
	at := slot{flow: inFlow || old.style == flowStyle, spread: p.layout.json && p.layout.indent != ""}
	if len(edited.kids()) > 0 && p.inPlace(at, old, edited) {
		return
	}
	start, end := int(old.start), p.end(old)
	if at.flow {
		at.pad, _ = p.indentation(end - 1)
		p.put(start, end, p.layout.nested(edited, at.pad, at.spread))
		return
	}
	start, edited = p.contentStart(old), edited.with(details{})
	if edited.isBlock() {
		p.put(start, p.lineEnd(end), p.layout.entries(edited.kids(), edited.stride(), spaces(p.column(start))))
	} else {
		p.put(start, end, p.layout.flow(edited))
	}
}

func (p *splicer) value(at slot, old, edited *node) {
	switch {
	case edited == old || edited.kind == aliasNode || p.inPlace(at, old, edited) || p.addDash(at, old, edited):
	case at.flow:
		p.overwriteInFlow(at, old, edited)
	default:
		p.overwriteInBlock(at, old, edited)
	}
}

// inPlace edits the text of a node, and reports false if it has to be written anew.
func (p *splicer) inPlace(at slot, old, edited *node) bool {
	return at.depth < p.reach && edited.continues(old) && p.attempt(func() bool {
		switch {
		case old.kind == scalarNode:
			return p.words(at, old, edited)
		case old.isBlock():
			return p.blockEntries(at, old, edited)
		}
		return p.flowEntries(at, old, edited)
	})
}

func (p *splicer) overwriteInFlow(at slot, old, edited *node) {
	text := p.layout.nested(edited, at.pad, at.spread && len(old.kids()) == 0)
	if !old.hasNoText() || at.key == nil {
		p.put(int(old.start), p.end(old), text)
	} else if _, found := p.afterColon(at.key); found {
		p.put(at.lead, at.lead, " "+text)
	} else {
		p.put(at.lead, at.lead, ": "+text)
	}
}

func (p *splicer) overwriteInBlock(at slot, old, edited *node) {
	l := p.layout
	if old.isBlockScalar() && edited.kind == scalarNode && old.text != "" {
		if indent := p.align(old).indent - len(at.pad); indent > 0 && strings.TrimSpace(old.text) != "" {
			l.indent = spaces(indent)
		}
	}
	if old.isCollection() && len(old.kids()) == 0 && edited.continues(old) {
		opened := *edited // [] and {} are how block style, too, writes an empty one.
		opened.style, edited = plainStyle, &opened
	}
	text := l.value(edited, at.key != nil, at.pad)
	end := at.lead
	if !old.hasNoText() {
		end = p.end(old)
	}
	first, _, multiline := strings.Cut(text, l.newline)
	wasInline := !old.hasNoText() && !old.isBlock() && !old.isBlockScalar()
	if wasInline && !multiline {
		p.put(int(old.start), end, strings.TrimLeft(text, " "))
		return
	}
	comment := p.comment(at.lead)
	if old.isBlockScalar() {
		comment = cmp.Or(p.comment(p.headerEnd(p.contentStart(old))), comment)
	} else if !old.isBlock() {
		comment = cmp.Or(p.comment(end), comment)
	}
	if strings.HasPrefix(comment, "#") {
		comment = " " + comment
	}
	p.put(at.lead, p.lineEnd(end), first+comment+text[len(first):])
}
