package deployed

import (
	"errors"
	"strings"

	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Variables are what a tool puts into the text of a build.
type Variables interface {
	// Substitute returns the text of an object with the values in it.
	Substitute(object *manifest.Resource, text string) (string, error)
	// In returns where the variables that a text refers to are set, and their values.
	In(text string) []Variable
}

// Variable is a value, and where it is set.
type Variable struct {
	Value string
	At    Place
}

// Substitute returns a kustomization's build with the variables filled in.
func (a *App) Substitute(variables Variables) (*App, error) {
	before := a.Resources()
	// kustomize parts documents just so, and indents whatever looks alike.
	documents := strings.SplitAfter(a.Files[0].Text, "\n---\n")
	for i := range min(len(before), len(documents)) {
		var err error
		if documents[i], err = variables.Substitute(before[i], documents[i]); err != nil {
			return nil, err
		}
	}
	file, err := source.Parse(a.Files[0].Path, strings.Join(documents, ""))
	if err != nil {
		return nil, err
	}
	if len(file.Resources()) != len(before) {
		return nil, errors.New("its variables change which objects there are")
	}
	unfilled := map[*manifest.Resource]*manifest.Resource{}
	for i, r := range file.Resources() {
		unfilled[r] = before[i]
	}
	filled := *a.App
	filled.Files = []source.File{file}
	was := func(v manifest.Value) manifest.Value { return v.In(unfilled[v.Resource().Original()]) }
	substituted := newApp(&filled, rendering{
		locate: func(at manifest.Span) manifest.Position { return a.locateFilled(at, was(at.Value), variables) },
		inSource: func(e manifest.Edit) (manifest.Edit, bool) {
			if to := was(e.At().Value); to.Equal(e.At().Value) {
				if moved, ok := e.MovedTo(to); ok {
					return a.InSource(moved)
				}
			}
			return e, false
		},
	})
	substituted.Substituted = true
	return substituted, nil
}

// locateFilled places a span, given its value as it was before the substitution.
func (a *App) locateFilled(at manifest.Span, was manifest.Value, variables Variables) manifest.Position {
	for !was.Exists() && was.Parent().Valid() { // a variable may hold a whole list
		was = was.Parent()
	}
	if span, ok := source.SameWords(was, at); ok {
		return a.Locate(span)
	}
	words := source.Words(at)
	// Of an image's name and tag, the later is the one that changes.
	var cause Place
	for _, v := range variables.In(was.Text()) {
		if v.Value != "" && !strings.Contains(words, "\n") && (strings.Contains(words, v.Value) || strings.Contains(v.Value, words)) {
			cause = v.At
		}
	}
	if cause.Valid() {
		return cause.Position()
	}
	return a.Locate(manifest.Span{Value: was})
}
