package manifest

import (
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
)

// words edits a scalar so that only the replaced words differ. It tries each
// spelling that could be right, and takes the first that reads back as the value.
func (p *splicer) words(at slot, old, edited *node) bool {
	keepsForm := edited.details().tag == old.details().tag && edited.isBlockScalar() == old.isBlockScalar()
	if edited.base() != old || old.text == "" || !keepsForm {
		return false
	}
	aligned := p.align(old)
	words, ok := changedWords(old, edited)
	if !ok {
		return false
	}
	scalar := extent{p.contentStart(old), p.end(old)}
	for _, spelling := range p.spellings(at, edited, scalar, aligned) {
		var changes []replacement
		if edited.style != old.style {
			changes = append(changes, replacement{extent{scalar.start, scalar.start + len(">")}, "|"})
		}
		for _, word := range words {
			changes = append(changes, replacement{aligned.locate(word.extent), spelling.spell(word.text)})
		}
		if !inOrder(changes) || len(changes) > 0 && changes[len(changes)-1].end > scalar.end {
			return false
		}
		text := replace(p.text, scalar, changes)
		if spelling.addQuotes {
			text = "'" + escapeSingle(text) + "'"
			changes = []replacement{{scalar, text}}
		}
		if p.layout.json || p.readsAs(at, text+p.text[scalar.end:][:breakSize(p.text[scalar.end:])], edited) {
			for _, change := range changes {
				p.put(change.start, change.end, change.text)
			}
			return true
		}
	}
	return false
}

// changedWords returns the changes to old's value. None touches the last line break of a block.
func changedWords(old, edited *node) (words []replacement, ok bool) {
	shift := 0
	for _, p := range edited.details().patches {
		words = append(words, replacement{p.extent, edited.text[p.start+shift:][:p.size]})
		shift += p.growth()
	}
	if len(words) == 0 || !old.isBlockScalar() || !strings.HasSuffix(old.text, "\n") {
		return words, true
	}
	last := &words[len(words)-1]
	if last.end < len(old.text) {
		return words, true
	}
	if last.start > 0 && (last.start == last.end || last.text == "") {
		last.start--
		last.text = old.text[last.start:][:1] + last.text
	}
	last.end--
	last.text, ok = strings.CutSuffix(last.text, "\n")
	return words, ok
}

// spelling is a way to write new words into a scalar.
type spelling struct {
	spell     func(string) string
	addQuotes bool
}

var lineFeeds = memo.Regexp("\n+")

func (p *splicer) spellings(at slot, n *node, scalar extent, aligned *alignment) []spelling {
	if n.style == doubleStyle {
		// A blank at the edge of a line counts only when it is escaped.
		escapeBlanks := func(text string) string { return strings.ReplaceAll(escapeDouble(text), " ", `\ `) }
		return []spelling{{spell: escapeDouble}, {spell: escapeBlanks}}
	}
	if !printable(n.text, "\n\t") || at.flow && strings.Contains(n.text, "\n") {
		return nil
	}
	pad := at.pad + p.layout.indent
	lastLine := strings.LastIndexByte(p.text[scalar.start:scalar.end], '\n') + 1
	if n.isBlockScalar() {
		pad = spaces(min(aligned.indent, scalar.end-scalar.start))
	} else if lastLine > 0 {
		pad = p.text[scalar.start+lastLine : p.skipBlanks(scalar.start+lastLine)]
	}
	// Where lines are folded, the first of several breaks is dropped.
	breaking := func(extra int) func(string) string {
		return func(text string) string {
			return lineFeeds().ReplaceAllStringFunc(text, func(feeds string) string {
				return strings.Repeat(p.layout.newline, len(feeds)+extra) + pad
			})
		}
	}
	switch {
	case n.style == literalStyle:
		return []spelling{{spell: breaking(0)}}
	case n.style == foldedStyle:
		return []spelling{{spell: breaking(1)}, {spell: breaking(0)}}
	case n.style == singleStyle:
		return []spelling{{spell: func(text string) string { return breaking(1)(escapeSingle(text)) }}}
	case lastLine == 0 || looksTyped(n.text):
		return nil // One plain line is best written anew.
	}
	return []spelling{{spell: breaking(1)}, {spell: breaking(1), addQuotes: true}}
}

// readsAs reports whether text, put in a slot, is a scalar with n's value.
func (p *splicer) readsAs(at slot, text string, n *node) bool {
	if at.flow {
		text = "[" + text + "]"
	} else {
		text = at.pad + "- " + text
	}
	list, err := (&source{text: text}).parseYAML(extent{0, len(text)})
	return err == nil && list.node != nil && len(list.kids()) == 1 && equal(list.kids()[0], n)
}
