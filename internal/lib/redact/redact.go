// Package redact takes known secrets out of text that is to be shown.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Mark stands in for a secret.
const Mark = "(hidden)"

// minInsideWords is the length from which a secret is looked for inside other words too. A shorter one would be found there by chance.
const minInsideWords = 6

// Secrets is a set of texts that must not be shown. The zero value is empty.
type Secrets struct {
	long   *strings.Replacer
	short  *regexp.Regexp
	values []string
	// longForms are what long replaces.
	longForms []string
}

// New returns a set of values, in each form in which a message may quote them.
func New(values ...string) Secrets {
	var all []string
	for _, value := range values {
		all = append(all, forms(strings.TrimSpace(value))...)
	}
	// Of two that start at one place, the longer must be found.
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s := Secrets{values: values}
	var long, short []string
	for _, form := range slices.Compact(all) {
		if len(form) >= minInsideWords {
			long, s.longForms = append(long, form, Mark), append(s.longForms, form)
		} else if form != "" {
			short = append(short, regexp.QuoteMeta(strings.ToValidUTF8(form, "?")))
		}
	}
	if long != nil {
		s.long = strings.NewReplacer(long...)
	}
	if short != nil {
		s.short = regexp.MustCompile(`(^|[^\pL\pN])(?:` + strings.Join(short, "|") + `)($|[^\pL\pN])`)
	}
	return s
}

// With returns the union of two sets.
func (s Secrets) With(other Secrets) Secrets {
	switch {
	case len(other.values) == 0:
		return s
	case len(s.values) == 0:
		return other
	}
	return New(slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.values, other.values))))...)
}

// forms returns a value as it is, in Go's quotes, cut short as the YAML library does, and word by word.
func forms(value string) []string {
	const keptByYAML = 7
	quoted := strconv.Quote(value)
	all := []string{value, quoted[1 : len(quoted)-1]}
	if len(value) > keptByYAML {
		all = append(all, value[:keptByYAML]+"...")
	}
	for word := range strings.FieldsSeq(value) {
		if len(word) >= minInsideWords {
			all = append(all, word)
		}
	}
	return all
}

// Hide returns text with Mark in place of each secret, also of one that an ellipsis cuts short.
func (s Secrets) Hide(text string) string {
	if s.long != nil {
		text = s.long.Replace(s.hideCut(text))
	}
	if s.short != nil {
		// A match takes the character after it, which the next may need before it.
		for range 2 {
			text = s.short.ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	return text
}

// hideCut hides the start of a secret before each ellipsis.
func (s Secrets) hideCut(text string) string {
	const ellipsis = "…"
	if !strings.Contains(text, ellipsis) {
		return text
	}
	parts := strings.Split(text, ellipsis)
	for i, part := range parts[:len(parts)-1] {
		for start := range len(part) - minInsideWords + 1 {
			if slices.ContainsFunc(s.longForms, func(form string) bool { return strings.HasPrefix(form, part[start:]) }) {
				parts[i] = part[:start] + Mark
				break
			}
		}
	}
	return strings.Join(parts, ellipsis)
}

// In reports whether text holds a secret.
func (s Secrets) In(text string) bool {
	return s.Hide(text) != text
}
