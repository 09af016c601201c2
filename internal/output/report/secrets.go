package report

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/redact"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// withheld stands in for a line that holds a Secret's data.
const withheld = "(a line with a Secret's data is not shown)"

// holdsSecret reports whether a value is, lies in or contains a Secret's data.
func holdsSecret(v manifest.Value) bool {
	return v.Resource().IsSecret() && slices.ContainsFunc(v.Resource().SecretFields(), func(secret manifest.Value) bool {
		path, field := v.Path(), secret.Path()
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
		for _, field := range r.SecretFields() {
			if field.Exists() {
				line := manifest.Span{Value: field}.Position().Line
				lines = append(lines, extend(lineRange{line, line}, field))
			}
		}
	}
	return lines
}

func (s secretLines) cover(line int) bool {
	return slices.ContainsFunc(s, func(r lineRange) bool { return r.first <= line && line <= r.last })
}

// extend widens a range to every line of a value.
func extend(lines lineRange, v manifest.Value) lineRange {
	for child := range v.Children() {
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
	return e.Secrets.Hide(e.Repair.Edits[0].Before()), e.Secrets.Hide(e.Repair.Edits[0].After())
}

// describe names a resource, whose name a build may have made of a secret.
func (e *entry) describe(r *manifest.Resource) string {
	return e.Secrets.Hide(Describe(r))
}

// field returns the path of a span, in which a build may have made a key of a secret.
func (e *entry) field(at manifest.Span) string {
	return e.Secrets.Hide(at.Path())
}

// withoutSecrets returns a finding whose texts quote none of the secrets.
func withoutSecrets(f finding.Finding, secrets redact.Secrets) finding.Finding {
	texts := []*string{&f.Container, &f.Problem, &f.Symptom, &f.Advice}
	f.Related = slices.Clone(f.Related)
	for i := range f.Related {
		texts = append(texts, &f.Related[i].Note)
	}
	if f.Repair != nil {
		f.Repair = new(*f.Repair)
		texts = append(texts, &f.Repair.Summary)
	}
	for _, text := range texts {
		*text = secrets.Hide(*text)
	}
	return f
}
