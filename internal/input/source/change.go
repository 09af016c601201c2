package source

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/podmend/podmend/internal/lib/atomicfile"
	"github.com/podmend/podmend/internal/manifest"
)

// Rewrite puts repaired resources, which match the app's by index, into the text
// of its files. It returns the changes and the app that they make, and writes nothing.
func (a *App) Rewrite(repaired []*manifest.Resource) ([]atomicfile.Change, *App, error) {
	var changes []atomicfile.Change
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
		changes = append(changes, atomicfile.Change{Path: file.Path, Before: []byte(file.Text), After: text.Bytes()})
	}
	return changes, next, nil
}

// Rebuild returns the build of a kustomization as it would be after changes, and writes nothing.
func (a *App) Rebuild(ctx context.Context, changes []atomicfile.Change) (*App, error) {
	target, options := a.Target, a.Options
	target.named, options.Overlay = true, map[string][]byte{}
	maps.Copy(options.Overlay, a.Options.Overlay)
	for _, c := range changes {
		options.Overlay[RealPath(c.Path)] = c.After
	}
	return target.Load(ctx, options)
}
