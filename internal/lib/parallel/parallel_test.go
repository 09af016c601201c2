package parallel_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/podmend/podmend/internal/lib/parallel"
)

func TestMapKeepsTheOrder(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		var items []int
		var want []string
		for i := range n {
			items, want = append(items, i), append(want, strconv.Itoa(i))
		}
		if got := parallel.Map(items, strconv.Itoa); !slices.Equal(got, want) {
			t.Errorf("%d items: got %q", n, got)
		}
	}
}
