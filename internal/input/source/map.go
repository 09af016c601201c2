package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// Map leads from what a build printed back to its source files, which it reads as it needs them.
type Map struct {
	app *App

	kustomizations []kustomization // the app's own first
	patches        []patch         // the last applied first
	documents      map[string][]*manifest.Resource
}

// Map returns the Map of an app that was built.
func (a *App) Map() *Map {
	m := &Map{app: a, documents: map[string][]*manifest.Resource{}}
	if top, ok := readKustomization(a.Dir); ok {
		m.kustomizations = top.tree()
		for _, k := range m.kustomizations {
			m.patches = append(m.patches, m.patchesOf(k)...)
		}
	}
	return m
}

// Name returns the folder that was built.
func (m *Map) Name() string {
	return m.app.Dir
}

// Locate returns the place that a built span comes from. Where no line can be
// told, the position has the nearest file, line 0 and the built text.
func (m *Map) Locate(at manifest.Span) manifest.Position {
	built := at.Position()
	if built.File != m.app.Files[0].Path {
		return built // in a config, which was not built
	}
	if m.app.Kind == build.KindChart {
		return m.locateInChart(at, built)
	}
	position := m.locateInKustomization(at, built)
	if built.Source == "" {
		position.Source = "" // what is part of a Secret in the build is so in a patch too
	}
	return position
}

func (m *Map) read(path string) []*manifest.Resource {
	documents, ok := m.documents[path]
	if !ok {
		documents = readDocuments(path)
		m.documents[path] = documents
	}
	return documents
}

// locateInChart names the template. Helm keeps no line numbers, so there is a
// line only when the template or the values hold the built line, and only once.
func (m *Map) locateInChart(at manifest.Span, built manifest.Position) manifest.Position {
	template := filepath.Join(m.app.Dir, build.ChartFile)
	if origin, _ := at.Resource().File(); origin != built.File {
		_, inChart, _ := strings.Cut(origin, "/") // past the chart's name
		if path := filepath.Join(m.app.Dir, inChart); build.Exists(path) {
			template = path
		}
	}
	matches := slices.Concat(sameLines(template, built), sameLines(filepath.Join(m.app.Dir, "values.yaml"), built))
	if len(matches) == 1 {
		return matches[0]
	}
	built.File, built.Line = template, 0
	return built
}

// sameLines finds a built line in a file, at any indentation and as a list item or not.
func sameLines(path string, built manifest.Position) []manifest.Position {
	const lead = " -"
	data, err := os.ReadFile(path)
	want := strings.TrimLeft(built.Source, lead)
	if err != nil || want == "" {
		return nil
	}
	var matches []manifest.Position
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimRight(line, "\r"); strings.TrimLeft(line, lead) == want {
			column := max(built.Column+len(line)-len(built.Source), 1)
			matches = append(matches, manifest.Position{File: path, Line: i + 1, Column: column, Width: built.Width, Source: line})
		}
	}
	return matches
}
