// Package suggest finds the word that a misspelt one was meant to be.
package suggest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// distance counts the slips between two words. Where all that is wrong is two neighbours swapped, that is one.
func distance(a, b string) int {
	for i := range min(len(a), len(b)) - 1 {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

// Nearest returns the candidate closest to word, ignoring case. It reports
// false when none is close or two are equally close.
func Nearest(word string, candidates []string) (string, bool) {
	// One slip in three letters: "manage" finds "manager", "cp" finds nothing.
	limit := min(len(word)/3, 3)
	best, bestDistance, tied := "", limit+1, false
	for _, candidate := range candidates {
		if candidate == word || candidate == best || max(len(candidate)-len(word), len(word)-len(candidate)) > limit {
			continue
		}
		switch d := distance(strings.ToLower(word), strings.ToLower(candidate)); {
		case d < bestDistance:
			best, bestDistance, tied = candidate, d, false
		case d == bestDistance:
			tied = true
		}
	}
	if best == "" || tied {
		return "", false
	}
	return best, true
}

// Related reports whether two names have a word in common, or one that is a part of the other's or a slip for it.
func Related(a, b string) bool {
	const shortest = 3
	theirs := words(b)
	return slices.ContainsFunc(words(a), func(word string) bool {
		_, isSlip := Nearest(word, theirs)
		return isSlip || slices.ContainsFunc(theirs, func(other string) bool {
			return min(len(word), len(other)) >= shortest && (strings.Contains(word, other) || strings.Contains(other, word))
		})
	})
}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Prefixed returns the one candidate that is the word with a prefix more or less, as manager and app-manager are.
func Prefixed(word string, candidates []string) (string, bool) {
	endsIn := func(long, short string) bool {
		return strings.HasSuffix(long, "-"+short) || strings.HasSuffix(long, "_"+short)
	}
	found := ""
	for _, candidate := range candidates {
		if candidate == found || !endsIn(candidate, word) && !endsIn(word, candidate) {
			continue
		}
		if found != "" {
			return "", false
		}
		found = candidate
	}
	return found, found != ""
}
