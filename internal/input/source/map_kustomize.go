package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/manifest"
)

// origin is where kustomize says that it got a resource. Both are "" for a remote one.
type origin struct {
	file      string
	generator string // the kustomization that generates it
}

func (m *Map) originOf(r *manifest.Resource) origin {
	var o resource.Origin
	switch err := yaml.Unmarshal([]byte(r.Annotation("config.kubernetes.io/origin")), &o); {
	case err != nil || o.Repo != "" || strings.Contains(o.Path, ":/"):
		return origin{}
	case o.ConfiguredIn != "":
		return origin{generator: filepath.Join(m.app.Dir, o.ConfiguredIn)}
	case o.Path != "":
		return origin{file: filepath.Join(m.app.Dir, o.Path)}
	default:
		return origin{}
	}
}

// locateInKustomization looks for the built value in the patches, the last
// applied first, and in the resource's own file.
func (m *Map) locateInKustomization(at manifest.Span, built manifest.Position) manifest.Position {
	at = asBuilt(at)
	from := m.originOf(at.Resource())
	document := documentOf(at.Resource(), m.read(from.file))
	route := routeTo(at.Value)

	var nearest manifest.Value
	var whole bool
	if document != nil {
		nearest, whole = follow(document.Root(), route)
	}
	// A patch may repeat a map only to reach into it, so the resource's file has the better claim.
	if whole && !at.IsScalar() {
		return manifest.Span{Value: nearest}.Position()
	}
	for _, p := range m.patches {
		if found, ok := p.find(at.Value, route, document); ok {
			return p.position(manifest.Span{Value: found, Start: at.Start, End: at.End})
		}
	}
	if whole && nearest.Text() == at.Text() {
		return manifest.Span{Value: nearest, Start: at.Start, End: at.End}.Position()
	}
	if position, ok := m.locateInSettings(at, route, from); ok {
		return position
	}
	if document != nil {
		return manifest.Span{Value: nearest}.Position()
	}
	built.File, built.Line = cmp.Or(from.file, from.generator, m.kustomizations[0].file), 0
	return built
}

// asBuilt moves a span to the unrepaired resource, and to the nearest value that is there.
func asBuilt(at manifest.Span) manifest.Span {
	v := at.In(at.Resource().Original())
	if v.Exists() && v.Text() == at.Text() {
		return manifest.Span{Value: v, Start: at.Start, End: at.End}
	}
	for !v.Exists() && v.Parent().Valid() {
		v = v.Parent()
	}
	return manifest.Span{Value: v}
}

// documentOf picks the document that a built resource comes from. Prefixes and
// suffixes only add to a name, so it has the longest name within the built one.
func documentOf(built *manifest.Resource, documents []*manifest.Resource) *manifest.Resource {
	var best *manifest.Resource
	for _, d := range documents {
		if d.Kind != built.Kind || !strings.Contains(built.Name, d.Name) {
			continue
		}
		fitsBetter := func() bool {
			return len(d.Name) > len(best.Name) || d.Name == best.Name && d.Namespace == built.Namespace
		}
		if best == nil || fitsBetter() {
			best = d
		}
	}
	return best
}

// locateInSettings finds the values that a kustomization sets by other means than patches.
func (m *Map) locateInSettings(at manifest.Span, route []hop, from origin) (manifest.Position, bool) {
	if len(route) == 0 {
		return manifest.Position{}, false
	}
	key := route[len(route)-1].Key
	for _, k := range m.kustomizations {
		if k.file == from.generator && at.Resource().Kind == "ConfigMap" {
			return k.locateGenerated(at, key)
		}
		if i := slices.IndexFunc(k.Get("images").Items(), func(entry manifest.Value) bool { return key == "image" && setsImage(entry, at.Text()) }); i >= 0 {
			return manifest.Span{Value: k.Get("images").Items()[i]}.Position(), true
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
		for _, literal := range generator.Get("literals").Items() {
			if prefix := key + "="; literal.Text() == prefix+at.Text() {
				end := cmp.Or(at.End, len(at.Text()))
				return manifest.Span{Value: literal, Start: len(prefix) + at.Start, End: len(prefix) + end}.Position(), true
			}
		}
		for _, entry := range generator.Get("files").Items() {
			if name, file := splitFileSource(entry.Text()); name == key {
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
