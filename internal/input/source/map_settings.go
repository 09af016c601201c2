package source

import (
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/manifest"
)

// MapAs returns the Map of a folder that was built with another text for its kustomization, which it need not have.
// The places that it gives are all on disk.
func (a *App) MapAs(text string) *Map {
	return &Map{app: a, sources: sync.OnceValue(func() *sources {
		written, _ := new(Disk).kustomization(a.Dir)
		built := kustomization{dir: a.Dir, disk: written.disk}
		if file, err := Parse("", text); err == nil && len(file.Resources()) > 0 {
			built.Value, built.file = file.Resources()[0].Root(), written.file
		}
		return a.sourcesOf(built, written)
	})}
}

// InSettings looks for a built span in the inline patches and the images that a deployment tool adds to a kustomization.
func InSettings(settings manifest.Value, at manifest.Span) (manifest.Span, bool) {
	at = asBuilt(at)
	route := routeTo(at.Value)
	if len(route) > 0 && route[len(route)-1].Key == "image" {
		for _, entry := range slices.Backward(settings.Get("images").Items()) {
			if setsImage(entry, at.Text()) || spellsImage(entry.Text(), at.Text()) {
				return manifest.Span{Value: entry}, true
			}
		}
	}
	for _, entry := range slices.Backward(settings.Get("patches").Items()) {
		text := entry.Get("patch")
		file, err := Parse("", text.Text())
		if err != nil {
			continue
		}
		for _, document := range file.Resources() {
			p := patch{body: document.Root(), target: entry.Get("target")}
			// A patch may repeat a map only to reach into it.
			if found, ok := p.find(at.Value, route, nil); ok && (at.IsScalar() || found.Equal(at.Value)) {
				return Inside(text, manifest.Span{Value: found, Start: at.Start, End: at.End}), true
			}
		}
	}
	return manifest.Span{}, false
}

// spellsImage reads an argument of `kustomize edit set image`, as Argo CD keeps it.
func spellsImage(argument, image string) bool {
	to := argument[strings.IndexByte(argument, '=')+1:]
	return to != "" && (image == to || strings.HasPrefix(image, to+":") || strings.HasPrefix(image, to+"@"))
}

// Inside turns a span of the YAML that a scalar holds into a span of that scalar.
func Inside(text manifest.Value, at manifest.Span) manifest.Span {
	inner := at.Position()
	lines := strings.SplitAfter(text.Text(), "\n")
	if inner.Line == 0 || inner.Line > len(lines) {
		return manifest.Span{Value: text}
	}
	start := len(strings.Join(lines[:inner.Line-1], ""))
	line := []rune(lines[inner.Line-1])
	from := min(inner.Column-1, len(line))
	to := min(from+inner.Width, len(line))
	return manifest.Span{Value: text, Start: start + len(string(line[:from])), End: start + len(string(line[:to]))}
}
