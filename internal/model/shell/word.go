package shell

import (
	"path"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
)

// Unknown stands for a stretch of text that is not known. It is a private-use character.
const Unknown = "\ue000"

// Known reports whether all of a text is known.
func Known(text string) bool {
	return !strings.Contains(text, Unknown)
}

// Word is one argument of a command.
type Word struct {
	// Text is the expanded value. It may contain Unknown.
	Text string
	// At is where it is written, or the nearest that can be told.
	At manifest.Span
	// Unset names the variables in it that were known to be unset.
	Unset []string
	// Globbed is set when it came from a pattern, whether that matched or not.
	Globbed bool

	form form
	// maySplit is set when it may be no word, or several, or an option.
	maySplit bool
	// varies is set when the same spot may expand to something else another time, as in a loop.
	varies bool
	// locate maps offsets in Text to offsets in the field, for a word that is run as a script.
	locate locator
}

// form says how a word can be rewritten.
type form uint8

const (
	// fixed words cannot be rewritten, since At is not exactly the word.
	fixed form = iota
	// ofImage words came with the image, and cannot be rewritten either.
	ofImage
	// item words are items of a YAML list.
	item
	// scripted words stand in a script.
	scripted
	// nested words stand in a script that is itself a quoted word.
	nested
)

// locator maps an offset in a text to the field that the text came from.
type locator func(offset int) (int, bool)

func sameOffset(offset int) (int, bool) { return offset, true }

// Item returns the word for an item of a command line. text is its value once
// Kubernetes has expanded it, and locate maps offsets in text back to the field.
func Item(field manifest.Value, text string, locate func(offset int) (int, bool)) Word {
	return Word{Text: text, At: manifest.Span{Value: field}, form: item, locate: locate}
}

// FromImage returns a word of the image's ENTRYPOINT or CMD.
func FromImage(text string, near manifest.Value) Word {
	return Word{Text: text, At: manifest.Span{Value: near}, form: ofImage}
}

// Supplied returns a word that is not in the manifest, such as one that an operator adds.
func Supplied(text string, near manifest.Value) Word {
	return Word{Text: text, At: manifest.Span{Value: near}}
}

// IsItem reports whether the word is an item of a YAML list.
func (w Word) IsItem() bool { return w.form == item }

// InScript reports whether At is exactly this word, within a script.
func (w Word) InScript() bool { return w.form == scripted || w.form == nested }

// isOperand reports whether the word is known, not empty, and no option.
func (w Word) isOperand() bool { return w.Text != "" && Known(w.Text) && w.Text[0] != '-' }

// isUnknownGlob reports whether the word stands for the matches of a pattern, which are not known.
func (w Word) isUnknownGlob() bool { return w.maySplit && w.Globbed }

// hasFinalSlash reports whether the word can only name a directory.
func (w Word) hasFinalSlash() bool { return strings.HasSuffix(w.Text, "/") }

// Source returns the word as it is written, or its value where that cannot be told.
func (w Word) Source() string {
	switch {
	case w.InScript():
		return w.At.Text()[w.At.Start:w.At.End]
	case w.IsItem():
		return w.At.Text()
	default:
		return w.Text
	}
}

// Rewrite returns the edit that puts other arguments in the word's place. With none it removes the word.
func (w Word) Rewrite(texts ...string) ([]manifest.Edit, bool) {
	written, ok := w.spell(texts)
	switch {
	case !ok || w.varies:
		return nil, false
	case w.InScript():
		at := w.At
		if len(texts) == 0 && at.Start > 0 && at.Text()[at.Start-1] == ' ' {
			at.Start--
		}
		return []manifest.Edit{manifest.Replace(at, strings.Join(written, " "))}, true
	case len(texts) == 0:
		return []manifest.Edit{manifest.Delete(w.At.Value)}, true
	}
	edits := []manifest.Edit{manifest.Set(w.At.Value, manifest.String(texts[0]))}
	if len(texts) > 1 {
		more, _ := w.Follow(texts[1:]...)
		edits = append(edits, more...)
	}
	return edits, true
}

// Follow returns the edit that adds arguments after the word.
func (w Word) Follow(texts ...string) ([]manifest.Edit, bool) {
	written, ok := w.spell(texts)
	if !ok {
		return nil, false
	}
	if w.InScript() {
		end := manifest.Span{Value: w.At.Value, Start: w.At.End, End: w.At.End}
		return []manifest.Edit{manifest.Replace(end, " "+strings.Join(written, " "))}, true
	}
	var items []manifest.Literal
	for _, text := range texts {
		items = append(items, manifest.String(text))
	}
	list := w.At.Parent()
	for i, sibling := range list.Items() {
		if sibling == w.At.Value {
			return []manifest.Edit{manifest.Insert(list, i+1, items...)}, true
		}
	}
	return nil, false
}

// spell quotes texts for the word's place, so that they stay text. It refuses
// those that Kubernetes, or the quotes around a nested script, would read again.
func (w Word) spell(texts []string) (written []string, ok bool) {
	for _, text := range texts {
		if strings.ContainsFunc(text, func(r rune) bool { return r == '$' || !unicode.IsPrint(r) }) {
			return nil, false
		}
		quoted, err := syntax.Quote(text, syntax.LangPOSIX)
		if err != nil || quoted != text && w.form == nested {
			return nil, false
		}
		written = append(written, quoted)
	}
	return written, w.IsItem() || w.InScript()
}

// part returns the word for a part of w, such as the value in -Ofile. It cannot be rewritten.
func (w Word) part(text string) Word {
	return Word{Text: text, At: w.At, Unset: w.Unset}
}

// Call is one simple command.
type Call struct {
	Words []Word
	// Script is nil for a command that the runtime starts itself, or that the image's entrypoint only passes on.
	Script *Script
	line   line
	// statement is the outermost one of the script that holds the command.
	statement statement

	// args is what the model of the program has made of Words. It is empty if there is no model.
	args arguments
	// vanished is the last word that an unset variable made into no argument at all.
	vanished *Word
}

// statement is one at the top level of a script.
type statement struct {
	*syntax.Stmt
	script *Script
}

// Statement returns the statement of the script that holds the command, or the zero Word.
func (c *Call) Statement() Word {
	if c.statement.Stmt == nil {
		return Word{}
	}
	return c.statement.script.WordOf(c.statement.Stmt)
}

// Name returns the program's name without its directory.
func (c *Call) Name() string {
	if len(c.Words) == 0 {
		return "the shell"
	}
	return path.Base(c.Words[0].Text)
}
