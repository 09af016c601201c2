package wildcard_test

import (
	"math/rand/v2"
	"path"
	"testing"

	"github.com/podmend/podmend/internal/lib/wildcard"
)

func TestMatchAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func(letters string) string {
		text := make([]byte, random.IntN(6))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	matches := 0
	for range 100_000 {
		pattern, name := word(`aab/**?[]\-^`), word(`aaab/*]`)
		want, _ := path.Match(pattern, name)
		if got := wildcard.Match(pattern, name); got != want {
			t.Fatalf("%q on %q gives %v", pattern, name, got)
		} else if got {
			matches++
		}
	}
	if matches < 1000 {
		t.Errorf("only %d names matched", matches)
	}
}

func TestOnlyInATextDoesAStarMatchASlash(t *testing.T) {
	const pattern, name = "quay.io/*", "quay.io/argoproj/argocd"
	if wildcard.Match(pattern, name) || !wildcard.MatchText(pattern, name) || wildcard.MatchText(pattern, "ghcr.io/a") {
		t.Error("wrong match")
	}
}
