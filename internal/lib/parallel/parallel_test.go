package parallel_test

import (
	"runtime"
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

func TestMapSharingGoesOnWhileEachCoreWaits(t *testing.T) {
	cores, shared := runtime.GOMAXPROCS(0), make(chan struct{})
	items := make([]int, cores+1)
	items[cores] = 1
	// Only the last item releases the others, so this would never end with one goroutine for each core.
	got := parallel.MapSharing(items, func(item int) int {
		if item == 1 {
			close(shared)
		}
		<-shared
		return item
	})
	if !slices.Equal(got, items) {
		t.Errorf("got %v", got)
	}
}
