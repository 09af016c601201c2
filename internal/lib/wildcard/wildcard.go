// Package wildcard matches the patterns of [path.Match], which podmend's tables hold by the hundred.
// A malformed pattern matches nothing, so whoever reads one from a user must refuse it.
package wildcard

import (
	"path"
	"strings"
)

// Match reports whether a pattern matches all of a name. No wildcard matches a slash.
func Match(pattern, name string) bool {
	if !endsAgree(pattern, name) {
		return false
	}
	matched, _ := path.Match(pattern, name)
	return matched
}

// MatchText is [Match] for a text in which a slash is a letter like any other.
func MatchText(pattern, text string) bool {
	hide := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return endsAgree(pattern, text) && Match(hide(pattern), hide(text))
}

// endsAgree compares the plain letters at both ends of a pattern. That rules most names out in a fraction of the time.
func endsAgree(pattern, name string) bool {
	for p, n := len(pattern)-1, len(name)-1; p >= 0 && isPlain(pattern[p]); p, n = p-1, n-1 {
		if n < 0 || pattern[p] != name[n] {
			return false
		}
	}
	for i := 0; i < len(pattern) && isPlain(pattern[i]); i++ {
		if i == len(name) || pattern[i] != name[i] {
			return false
		}
	}
	return true
}

func isPlain(c byte) bool { return c != '*' && c != '?' && c != '[' && c != ']' && c != '\\' }
