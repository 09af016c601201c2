package main

import "testing"

func TestASmallHeapMayGrowMoreThanALargeOne(t *testing.T) {
	for live, want := range map[uint64]int{0: 2000, 1 << 20: 2000, 16 << 20: 400, 64 << 20: 100, 1 << 30: 70} {
		if got := percentFor(live, live); got != want {
			t.Errorf("with %d bytes in use, GOGC is %d, not %d", live, got, want)
		}
	}
}

func TestAGrowingHeapGetsMoreRoom(t *testing.T) {
	if got := percentFor(64<<20, 0); got != 200 {
		t.Errorf("GOGC is %d", got)
	}
}
