package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// Map leads from what a build printed back to its source files, which it reads when it is first asked.
type Map struct {
	app     *App
	sources func() *sources
	// values are those that a chart was given.
	values func() []Values
}

// sources are the files of a kustomization.
type sources struct {
	kustomizations []kustomization // the app's own first
	patches        []patch         // the last applied first
	documents      map[string][]*manifest.Resource
	origins        map[*manifest.Resource]origin
	hasRemote      bool
}

// Map returns the Map of an app that was built.
func (a *App) Map() *Map {
	return &Map{a, sync.OnceValue(a.readSources), sync.OnceValue(a.readValues)}
}

func (a *App) readValues() (layers []Values) {
	for _, path := range a.Options.Values {
		for _, document := range readDocuments(path) {
			layers = append(layers, Values{Value: document.Root()})
		}
	}
	return layers
}

func (a *App) readSources() *sources {
	top, _ := new(Disk).kustomization(a.Dir)
	return a.sourcesOf(top, top)
}

// sourcesOf takes what went into the build from one form of the app's kustomization, and the places from the other.
func (a *App) sourcesOf(built, written kustomization) *sources {
	s := &sources{kustomizations: built.tree(), documents: map[string][]*manifest.Resource{}}
	s.findOrigins(a.Resources())
	s.kustomizations[0] = written
	for _, k := range s.kustomizations {
		s.patches = append(s.patches, s.patchesOf(k)...)
	}
	return s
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
	position := m.sources().locate(at, built)
	if built.Source == "" {
		position.Source = "" // what is part of a Secret in the build is so in a patch too
	}
	return position
}

// InSource returns an edit of a built resource as an edit of the file or patch that holds its place, if one does.
func (m *Map) InSource(e manifest.Edit) (manifest.Edit, bool) {
	if m.app.Kind != build.KindKustomization {
		return e, false
	}
	existing := nearestExisting(e.At().Value)
	written, _ := m.sources().written(existing)
	for _, step := range e.At().Steps()[len(existing.Steps()):] {
		written = written.Get(step.Key)
	}
	moved, ok := e.MovedTo(written)
	return moved, ok && written.Valid()
}

func (s *sources) read(path string) []*manifest.Resource {
	documents, ok := s.documents[path]
	if !ok {
		documents = readDocuments(path)
		s.documents[path] = documents
	}
	return documents
}

// locateInChart names the given value that made a span, or else the template.
// Helm keeps no line numbers, so there is a
// line only when the template or the values hold the built line, and only once.
func (m *Map) locateInChart(at manifest.Span, built manifest.Position) manifest.Position {
	if _, found, ok := InValues(m.values(), at); ok && built.Source != "" {
		return found.Position()
	}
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
