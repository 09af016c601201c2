// Package suggest finds the word that a misspelt one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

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
		switch d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); {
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
