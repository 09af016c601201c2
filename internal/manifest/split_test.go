package manifest

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestUnindentedLinesAreAllButThoseThatStartWithASpace(t *testing.T) {
	parts := []string{"\n", "\n ", "\n ", "\n  ", " ", "a", "key: value", "\t", "\r", "\x0b", "\x8a", "\xa0", "!"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		s := &source{text: text.String()}
		end := random.IntN(len(s.text) + 1)
		within := extent{random.IntN(end + 1), end}
		want := maps.Collect(s.lines(within))
		maps.DeleteFunc(want, func(_ int, line string) bool { return line[0] == ' ' })
		if got := maps.Collect(s.unindentedLines(within)); !maps.Equal(got, want) {
			t.Fatalf("%q within %v gives %#v, not %#v", s.text, within, got, want)
		}
	}
}
