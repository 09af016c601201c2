package source

import (
	"bytes"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// Change is the new content of a file. Before is nil for a file that is new.
type Change struct {
	Path          string
	Before, After []byte
}

// Rewrite puts repaired resources, which match the app's by index, into the text
// of its files. It returns the changes and the app that they make, and writes nothing.
func (a *App) Rewrite(repaired []*manifest.Resource) ([]Change, *App, error) {
	var changes []Change
	next := &App{Target: a.Target, Files: slices.Clone(a.Files)}
	for i, file := range a.Files {
		own := repaired[:len(file.Resources())]
		repaired = repaired[len(own):]
		if slices.Equal(own, file.Resources()) {
			continue
		}
		var text bytes.Buffer
		err := file.Write(&text, own, manifest.Literal{})
		if err == nil {
			next.Files[i], err = Parse(file.Path, text.String())
		}
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, Change{file.Path, []byte(file.Text), text.Bytes()})
	}
	return changes, next, nil
}
