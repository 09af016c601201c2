package image

import (
	"strings"
	"testing"
)

func TestTagPattern(t *testing.T) {
	for _, tt := range []struct{ pattern, matches, refuses string }{
		{"bookworm", "bookworm", "bookworm-slim bookwor latest"},
		{"v{2.7.0..2.11.14}", "v2.7.0 v2.9.100 v2.10 v2.11.14", "v2.6.15 v2.11.15 v2.11 v2 2.8.0 v2.8.0-rc1 v2..8 v2.8. v"},
		{"{1.36..1.36}-musl", "1.36-musl 1.36.0-musl 1.36.9-musl", "1.36 1.36.0 1-musl 1.360-musl 1.37-musl -musl"},
		{"{12..12}", "12 12.0 12.11", "1 120 13 12-slim 99999999999999999999"},
		{"jammy-{20220421..20991231}", "jammy-20220421 jammy-20240911.1", "jammy jammy- jammy-20220101"},
		{"{1.30..1.33}-r{0..9}", "1.30.1-r0 1.33-r9", "1.30.1-r10 1.34.0-r1 1.30.1 1.30.1-r"},
	} {
		var p tagPattern
		if err := p.UnmarshalText([]byte(tt.pattern)); err != nil {
			t.Fatal(err)
		}
		for tag := range strings.FieldsSeq(tt.matches) {
			if !p.matches(tag) {
				t.Errorf("%s does not match %s", tt.pattern, tag)
			}
		}
		for _, tag := range append(strings.Fields(tt.refuses), "") {
			if p.matches(tag) {
				t.Errorf("%s matches %q", tt.pattern, tag)
			}
		}
	}
}

func TestTagPatternNeedsWholeRanges(t *testing.T) {
	for _, pattern := range []string{"{1..2", "{1}", "{..2}", "{1..}", "{a..b}", "{1.2..1.1}"} {
		if err := new(tagPattern).UnmarshalText([]byte(pattern)); err == nil {
			t.Errorf("%s was accepted", pattern)
		}
	}
}
