package source

import (
	"cmp"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

// locate places a built span in the kustomization's files, as near as it can.
func (s *sources) locate(at manifest.Span, built manifest.Position) manifest.Position {
	at = asBuilt(at)
	if written, in := s.written(at.Value); written.Valid() {
		return in.position(manifest.Span{Value: written, Start: at.Start, End: at.End})
	}
	if position, ok := s.locateInSettings(at); ok {
		return position
	}
	from := s.origins[at.Resource()]
	if from.document != nil {
		nearest, _ := follow(from.document.Root(), routeTo(at.Value))
		return manifest.Span{Value: nearest}.Position()
	}
	if position, ok := s.locateInHelmCharts(at); ok && from.file == "" {
		return position
	}
	built.File, built.Line = cmp.Or(from.file, s.kustomizations[0].file), 0
	return built
}

// written looks for a built value in the patches, the last applied first, and in the resource's
// own file, for which the patch is zero. It returns the zero Value if none of them has it.
func (s *sources) written(built manifest.Value) (manifest.Value, patch) {
	document, route := s.origins[built.Resource().Original()].document, routeTo(built)
	var own manifest.Value
	if document != nil {
		if found, whole := follow(document.Root(), route); whole && became(found, built) {
			own = found
		}
	}
	// A patch may repeat a map only to reach into it, so the resource's file has the better claim.
	if own.Valid() && !built.IsScalar() {
		return own, patch{}
	}
	for _, p := range s.patches {
		if found, ok := p.find(built, route, document); ok {
			return found, p
		}
	}
	return own, patch{}
}

// asBuilt moves a span to the unrepaired resource, and to the nearest value that is there.
func asBuilt(at manifest.Span) manifest.Span {
	v := at.In(at.Resource().Original())
	if v.Exists() && v.Text() == at.Text() {
		return manifest.Span{Value: v, Start: at.Start, End: at.End}
	}
	return manifest.Span{Value: nearestExisting(v)}
}

func nearestExisting(v manifest.Value) manifest.Value {
	for !v.Exists() && v.Parent().Valid() {
		v = v.Parent()
	}
	return v
}

// locateInSettings finds the values that a kustomization sets by other means than patches.
func (s *sources) locateInSettings(at manifest.Span) (manifest.Position, bool) {
	steps := at.Steps()
	if len(steps) == 0 {
		return manifest.Position{}, false
	}
	key := steps[len(steps)-1].Key
	for _, k := range s.kustomizations {
		if position, ok := k.locateGenerated(at, key); ok {
			return position, true
		}
		for _, entry := range k.Get("images").Items() {
			if key == "image" && setsImage(entry, at.Text()) {
				return manifest.Span{Value: entry}.Position(), true
			}
		}
	}
	return manifest.Position{}, false
}

func setsImage(entry manifest.Value, image string) bool {
	name := cmp.Or(entry.TextOf("newName"), entry.TextOf("name"))
	version, ok := strings.CutPrefix(image, name)
	isWholeName := ok && (version == "" || version[0] == ':' || version[0] == '@')
	return isWholeName && strings.Contains(version, entry.TextOf("newTag")) && strings.Contains(version, entry.TextOf("digest"))
}

// locateGenerated finds a key of a generated ConfigMap among the generators' files and literals.
func (k kustomization) locateGenerated(at manifest.Span, key string) (manifest.Position, bool) {
	for _, generator := range k.Get("configMapGenerator").Items() {
		if r := at.Resource(); r.Kind != "ConfigMap" || !strings.Contains(r.Name, generator.TextOf("name")) {
			continue
		}
		for _, literal := range generator.Get("literals").Items() {
			if prefix := key + "="; literal.Text() == prefix+at.Text() {
				end := cmp.Or(at.End, len(at.Text()))
				return manifest.Span{Value: literal, Start: len(prefix) + at.Start, End: len(prefix) + end}.Position(), true
			}
		}
		for _, entry := range generator.Get("files").Items() {
			if name, file := build.SplitFileSource(entry.Text()); name == key {
				if data, err := os.ReadFile(k.path(file)); err == nil && string(data) == at.Text() {
					return positionInText(k.path(file), at), true
				}
			}
		}
	}
	return manifest.Position{}, false
}

// positionInText places a span of a value that is a whole file's text.
func positionInText(path string, at manifest.Span) manifest.Position {
	text := at.Text()
	lineStart := strings.LastIndexByte(text[:at.Start], '\n') + 1
	line, _, _ := strings.Cut(text[lineStart:], "\n")
	end := min(cmp.Or(at.End, len(text)), lineStart+len(line))
	return manifest.Position{
		File:   path,
		Line:   strings.Count(text[:lineStart], "\n") + 1,
		Column: utf8.RuneCountInString(text[lineStart:at.Start]) + 1,
		Width:  utf8.RuneCountInString(text[at.Start:end]),
		Source: strings.TrimSuffix(line, "\r"),
	}
}
