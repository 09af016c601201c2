package shell

import (
	"slices"
	"strings"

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

// SameOffset locates a text that is its field's, letter for letter.
func SameOffset(offset int) (int, bool) { return offset, true }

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

// part returns the word for a part of w, such as the value in -Ofile. It cannot be rewritten.
func (w Word) part(text string) Word {
	return Word{Text: text, At: w.At, Unset: w.Unset}
}

func anyMaySplit(words []Word) bool {
	for i := range words {
		if words[i].maySplit {
			return true
		}
	}
	return false
}

func sameTexts(a, b []Word) bool {
	return slices.EqualFunc(a, b, func(a, b Word) bool { return a.Text == b.Text })
}

func joinTexts(words []Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return strings.Join(texts, " ")
}
