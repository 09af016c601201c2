package shell

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// This file holds the expansions that work on a parameter's text.

// isASCII reports whether a text is known, and means the same in every locale.
func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// substring expands ${name:offset:length}. Only the part up to its end must be known.
func (s *shell) substring(value string, slice *syntax.Slice) string {
	start, length := int64(0), int64(len(value))
	startOK, lengthOK := true, true
	if slice.Offset != nil {
		start, startOK = integer(s.arithmetic(slice.Offset))
	}
	if slice.Length != nil {
		length, lengthOK = integer(s.arithmetic(slice.Length))
	}
	if !startOK || !lengthOK || min(start, length) < 0 {
		return Unknown
	}
	if value = value[:min(start+length, int64(len(value)))]; !isASCII(value) {
		return Unknown
	}
	return value[min(start, int64(len(value))):]
}

// withReplacement expands ${name/old/new} where old is plain text.
func (s *shell) withReplacement(value string, r *syntax.Replace) string {
	old, with := s.text(r.Orig), s.text(r.With)
	isPlain := old != "" && Known(old) && !strings.ContainsAny(old, `*?[\#%(`)
	if !isPlain || strings.ContainsAny(with, `&\`) || len(value)*len(with) > maxText {
		return Unknown
	}
	if r.All {
		return strings.ReplaceAll(value, old, with)
	}
	return strings.Replace(value, old, with, 1)
}

// transformed expands ${name^^}, ${name,,}, and ${name#pattern} and its kin.
func (s *shell) transformed(value string, exp *syntax.Expansion) string {
	switch whole := exp.Word == nil && isASCII(value); {
	case whole && exp.Op == syntax.UpperAll:
		return strings.ToUpper(value)
	case whole && exp.Op == syntax.LowerAll:
		return strings.ToLower(value)
	}
	return s.trim(value, exp.Op, s.pattern(exp.Word))
}

// trim expands ${name#pattern} and its kin.
func (s *shell) trim(value string, op syntax.ParExpOperator, glob string) string {
	const longest = 1024
	matcher := s.compile(glob)
	affordable := matcher != nil && len(value) <= longest && s.spend(len(value)*len(value)*len(glob)/longest)
	if !affordable || op < syntax.RemSmallSuffix || op > syntax.RemLargePrefix {
		return Unknown
	}
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			n = len(value) - n
		}
		removed, kept := value[:n], value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			removed, kept = value[len(value)-n:], value[:len(value)-n]
		}
		if matcher.MatchString(removed) {
			return kept
		}
	}
	return value
}
