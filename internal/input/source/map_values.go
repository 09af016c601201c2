package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/podmend/podmend/internal/manifest"
)

// Helm keeps no trace of which value made which line. So this file looks for the rendered text among the values.

// Values are some of a chart's values.
type Values struct {
	manifest.Value
	// Key is the dotted name of a single value, as for Helm's --set.
	Key string
}

// likeness grades the evidence that a value became a rendered one.
type likeness int

const (
	unlike likeness = iota
	// part: one of the two texts is words of the other, as a tag is of an image.
	part
	// same: they are equal, under different keys.
	same
	// sameUnderKey: they are equal, under the same key.
	sameUnderKey
)

// minTelling is the length from which a text is not expected to be found by chance.
const minTelling = 4

type candidate struct {
	likeness
	layer, sharedKeys int
	at                manifest.Span
}

func (c candidate) beats(other candidate) bool {
	return cmp.Or(cmp.Compare(c.likeness, other.likeness), c.layer-other.layer, c.sharedKeys-other.sharedKeys) > 0
}

// InValues returns the layer, and the span in it, that most likely made a rendered span. Later layers override earlier ones.
func InValues(layers []Values, at manifest.Span) (layer int, found manifest.Span, ok bool) {
	at = asBuilt(at)
	var keys []string
	for _, step := range at.Steps() {
		if step.Index < 0 {
			keys = append(keys, step.Key)
		}
	}
	var best candidate
	var visit func(v manifest.Value, above []string)
	visit = func(v manifest.Value, above []string) {
		c := candidate{layer: layer, sharedKeys: sharedEnd(above, keys)}
		if c.likeness, c.at = compare(v, at, c.sharedKeys > 0); c.likeness > unlike && c.beats(best) {
			best = c
		}
		for key, child := range v.Entries() {
			visit(child, append(above, key))
		}
		for _, item := range v.Items() {
			visit(item, above)
		}
	}
	for layer = range layers {
		name, _, _ := strings.Cut(layers[layer].Key[strings.LastIndexByte(layers[layer].Key, '.')+1:], "[")
		visit(layers[layer].Value, []string{name})
	}
	return best.layer, best.at, best.likeness > unlike
}

func sharedEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func compare(v manifest.Value, built manifest.Span, underSameKey bool) (likeness, manifest.Span) {
	whole := manifest.Span{Value: v}
	if !built.IsScalar() {
		switch {
		case v.IsScalar() && underSameKey && built.Len() > 0 && hasWords(v.Text(), built.Items()[0].Text()): // --set's {a,b}
			return part, whole
		case isEmptyStructure(v) || v.IsScalar():
		case v.Equal(built.Value) && underSameKey:
			return sameUnderKey, whole
		case v.Equal(built.Value), underSameKey && sharesEntry(v, built.Value):
			return same, whole
		}
		return unlike, whole
	}
	span, isInside := SameWords(v, built)
	switch text := v.Text(); {
	case text == built.Text() && underSameKey:
		return sameUnderKey, span
	case text == built.Text() && len(text) >= minTelling:
		return same, span
	case isInside && hasWords(text, strings.TrimSpace(built.Text())): // YAML that the chart takes as a text
		return part, span
	case !strings.Contains(Words(built), "\n") && hasWords(Words(built), text):
		return part, whole
	}
	return unlike, whole
}

func isEmptyStructure(v manifest.Value) bool {
	for range v.Entries() {
		return false
	}
	return v.Len() == 0
}

func sharesEntry(a, b manifest.Value) bool {
	for key, text := range a.Texts() {
		if text != "" && text == b.TextOf(key) {
			return true
		}
	}
	return false
}

// hasWords reports whether a text holds some telling words, and not just as a part of longer ones.
func hasWords(text, words string) bool {
	before, after, found := strings.Cut(text, words)
	goesOn := func(s string) bool {
		return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	}
	return found && len(words) >= minTelling && !goesOn(before[max(len(before)-1, 0):]) && !goesOn(after[:min(len(after), 1)])
}

// Words returns the text of a span.
func Words(at manifest.Span) string {
	if at.End == 0 {
		return at.Text()
	}
	return at.Text()[min(at.Start, len(at.Text())):min(at.End, len(at.Text()))]
}

// SameWords finds the text of a built span in the value that it was made from.
func SameWords(written manifest.Value, built manifest.Span) (manifest.Span, bool) {
	if written.Text() == built.Text() {
		return manifest.Span{Value: written, Start: built.Start, End: built.End}, true
	}
	words := Words(built)
	start := strings.Index(written.Text(), words)
	return manifest.Span{Value: written, Start: start, End: start + len(words)}, words != "" && start >= 0
}

// locateInHelmCharts places a span of a resource that one of the kustomizations' charts rendered: in its values, or else at its entry.
func (s *sources) locateInHelmCharts(at manifest.Span) (manifest.Position, bool) {
	var entries []manifest.Value
	var layers []Values
	for _, k := range s.kustomizations {
		for _, chart := range k.Get("helmCharts").Items() {
			entries = append(entries, chart)
			layers = append(layers, s.valuesIn(k, chart.Get("valuesFile"))...)
			layers = append(layers, Values{Value: chart.Get("valuesInline")})
			for _, file := range chart.Get("additionalValuesFiles").Items() {
				layers = append(layers, s.valuesIn(k, file)...)
			}
		}
	}
	if len(entries) == 0 {
		return manifest.Position{}, false
	}
	if _, found, ok := InValues(layers, at); ok {
		return found.Position(), true
	}
	// Charts name their objects after the release, or after themselves.
	i := slices.IndexFunc(entries, func(chart manifest.Value) bool {
		return strings.Contains(at.Resource().Name, cmp.Or(chart.TextOf("releaseName"), chart.TextOf("name")))
	})
	return manifest.Span{Value: entries[max(i, 0)].Get("name")}.Position(), true
}

func (s *sources) valuesIn(k kustomization, file manifest.Value) (layers []Values) {
	for _, document := range s.read(k.path(file.Text())) {
		layers = append(layers, Values{Value: document.Root()})
	}
	return layers
}
