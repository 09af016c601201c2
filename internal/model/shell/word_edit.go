package shell

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
)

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
