package report

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// withheld stands in for a line that holds a Secret's data.
const withheld = "(a line with a Secret's data is not shown)"

// secretFields hold a Secret's values; kubectl copies them into an annotation.
var secretFields = [][]string{
	{"data"},
	{"stringData"},
	{"metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"},
}

// holdsSecret reports whether a value is, lies in or contains a Secret's data.
func holdsSecret(v manifest.Value) bool {
	return v.Resource().IsSecret() && slices.ContainsFunc(secretFields, func(keys []string) bool {
		path, field := v.Path(), v.Resource().Root().Get(keys...).Path()
		return strings.HasPrefix(path, field) || strings.HasPrefix(field, path)
	})
}

// secretLines are the lines of a file that hold a Secret's data.
type secretLines []lineRange

type lineRange struct{ first, last int }

// secretLinesOf finds them in text. What does not parse, such as no text, holds none.
func secretLinesOf(text []byte) secretLines {
	stream, err := manifest.Parse("", string(text))
	if err != nil {
		return nil
	}
	var lines secretLines
	for _, r := range stream.Resources() {
		for _, field := range secretValues(r) {
			if field.Exists() {
				line := manifest.Span{Value: field}.Position().Line
				lines = append(lines, extend(lineRange{line, line}, field))
			}
		}
	}
	return lines
}

// secretValues returns where a Secret, or a kustomization that generates or patches one, may spell out its data.
func secretValues(r *manifest.Resource) []manifest.Value {
	var values []manifest.Value
	if r.IsSecret() {
		for _, keys := range secretFields {
			values = append(values, r.Root().Get(keys...))
		}
	}
	for _, generator := range r.Root().Get("secretGenerator").Items() {
		values = append(values, generator.Get("literals"))
	}
	for _, key := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
		for _, entry := range r.Root().Get(key).Items() {
			for _, text := range []manifest.Value{entry, entry.Get("patch")} {
				if text.IsScalar() && (entry.TextOf("target", "kind") == "Secret" || secretKind().MatchString(text.Text())) {
					values = append(values, text)
				}
			}
		}
	}
	return values
}

var secretKind = memo.Regexp(`kind\W+Secret\b`)

func (s secretLines) cover(line int) bool {
	return slices.ContainsFunc(s, func(r lineRange) bool { return r.first <= line && line <= r.last })
}

// extend widens a range to every line of a value.
func extend(lines lineRange, v manifest.Value) lineRange {
	for _, child := range v.Entries() {
		lines = extend(lines, child)
	}
	for _, child := range v.Items() {
		lines = extend(lines, child)
	}
	if n := len(strings.TrimRight(v.Text(), " \r\n")); n > 0 {
		lines.first = min(lines.first, manifest.Span{Value: v, End: 1}.Position().Line)
		lines.last = max(lines.last, manifest.Span{Value: v, Start: n - 1, End: n}.Position().Line)
	}
	return lines
}

// changedWords returns what a finding's repair replaces, and with what.
func (e *entry) changedWords() (before, after string) {
	if e.Repair == nil || holdsSecret(e.Repair.Edits[0].At().Value) {
		return "", ""
	}
	return e.Repair.Edits[0].Before(), e.Repair.Edits[0].After()
}
