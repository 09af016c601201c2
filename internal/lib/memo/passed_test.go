package memo_test

import (
	"strconv"
	"testing"

	"github.com/podmend/podmend/internal/lib/memo"
)

func TestPassed(t *testing.T) {
	calls := 0
	isEven := memo.Passed(func(text string) bool {
		calls++
		return text[len(text)-1]%2 == 0
	})
	// There are more texts than slots, so that some share one.
	for n := range 10000 {
		calls = 0
		text, want := strconv.Itoa(n), n%2 == 0
		if first, second := isEven(text), isEven(text); first != want || second != want || calls != 1+n%2 {
			t.Fatalf("%s: got %t and %t in %d calls", text, first, second, calls)
		}
	}
}
