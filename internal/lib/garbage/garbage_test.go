package garbage

import "testing"

func TestASmallHeapMayGrowMoreThanALargeOne(t *testing.T) {
	for live, want := range map[uint64]int{1 << 20: 2000, 16 << 20: 400, 64 << 20: 100, 1 << 30: 70} {
		if got := percentFor(live, 0); got != want {
			t.Errorf("with %d bytes in use, GOGC is %d, not %d", live, got, want)
		}
	}
}

func TestOnlyALargeInputPutsTheFirstCollectionOff(t *testing.T) {
	for input, want := range map[uint64]int{0: 2000, 8 << 20: 2000, 20 << 20: 4500} {
		if got := percentFor(0, input); got != want {
			t.Errorf("with %d bytes of input, GOGC is %d, not %d", input, got, want)
		}
	}
}

func TestALargeInputIsCollectedLessOften(t *testing.T) {
	if got := percentFor(1<<30, 100<<20); got != 200 {
		t.Errorf("GOGC is %d", got)
	}
}
