package image

import (
	"strings"
	"testing"
)

func TestNearestTag(t *testing.T) {
	for _, test := range []struct {
		absent, tags, want string
		respells           bool
	}{
		{"v2.6.0", "2.5.0 2.6 2.6.0 2.6.1 v2.5.0 latest", "2.6.0", true},
		{"2.6.0", "2.6.1 v2.6.0 v2.6.0-rc1", "v2.6.0", true},
		{"1.25.9", "1.24.9 1.25 1.25.3 1.25.4 1.26.0 1.25.4-alpine", "1.25.4", false},
		{"1.25.9-alpine", "1.25.9 1.25.4-alpine 1.25.3-alpine", "1.25.4-alpine", false},
		{"1.25", "1.24 1.25.0 1.25.3", "1.25.3", false},
		{"1.3", "1.2 1.4", "1.4", false},
		{"1.2-alpin", "1.2 1.2-alpine", "1.2-alpine", true},
		{"lastest", "1.0 latest", "latest", true},
		{"Stable", "stable", "stable", true},
		{"latest", "1.0 1.1", "", false},
		{"9", "1.0 2.0", "", false},
		{"stable", "stable! \x1bstable", "", false},
	} {
		got := NearestTag(test.absent, strings.Fields(test.tags))
		if got != test.want || got != "" && Respells(test.absent, got) != test.respells {
			t.Errorf("%s among %s: got %q, want %q that respells it: %v", test.absent, test.tags, got, test.want, test.respells)
		}
	}
}
