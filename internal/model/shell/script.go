package shell

import (
	"slices"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
)

// Script is a text that a shell was given.
type Script struct {
	*parsed
	// At is the field that holds it, or else the word that names it.
	At manifest.Span
	// Shell is the call that started the shell. It is nil for a script that is sourced or has a #! line.
	Shell   *Call
	Dialect Dialect

	// path is the name by which its file was run, if it has one. inImage says that it came with the image.
	path    string
	inImage bool
	locate  locator
	form    form
}

// Word returns the word that a stretch of the script is.
func (sc *Script) Word(start, end int) Word {
	for end = min(end, len(sc.Text)); end < len(sc.Text) && !utf8.RuneStart(sc.Text[end]); {
		end++
	}
	w := Word{Text: sc.Text[min(start, end):end], At: sc.At}
	if sc.locate == nil || start >= end {
		return w
	}
	from, fromOK := sc.locate(start)
	to, toOK := sc.locate(end)
	if fromOK && toOK && from < to {
		w.At, w.form = manifest.Span{Value: sc.At.Value, Start: from, End: to}, sc.form
	}
	return w
}

// WordOf returns the word that a node of the script is.
func (sc *Script) WordOf(node syntax.Node) Word {
	return sc.Word(int(node.Pos().Offset()), int(node.End().Offset()))
}

// load returns the parsed script, which comes from the file at path, if that is not empty. All paths share it.
func (s *shell) load(text Word, path string, started *Call) *Script {
	loaded, inImage := &s.result.Scripts, text.form == ofImage
	if inImage || s.line.inImage() && text.locate == nil {
		loaded = &s.imageScripts
	}
	s.spend(len(*loaded) / namesPerStep)
	i := slices.IndexFunc(*loaded, func(old *Script) bool {
		return old.path == path && old.Text == text.Text && old.At.SameStart(text.At)
	})
	if i >= 0 {
		return (*loaded)[i]
	}
	sc := &Script{At: text.At, Shell: started, Dialect: s.dialect, path: path, inImage: inImage, locate: text.locate, form: scripted}
	if text.InScript() {
		sc.form = nested
	}
	*loaded = append(*loaded, sc)
	if s.spend(len(text.Text) / parsedPerStep) {
		sc.parsed = s.Cache.parse(text.Text)
	} else {
		sc.parsed = &parsed{Text: text.Text, unread: true}
	}
	return sc
}
