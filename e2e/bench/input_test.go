//go:build unix

package main

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/cli"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// output returns what podmend prints.
func output(tb testing.TB, stdin []byte, args ...string) string {
	tb.Helper()
	var out strings.Builder
	if code := cli.Run(tb.Context(), args, bytes.NewReader(stdin), &out, io.Discard); code > 1 {
		tb.Fatalf("exit code %d", code)
	}
	return out.String()
}

func (s stream) text() []byte {
	var text bytes.Buffer
	s.write(&text)
	return text.Bytes()
}

// enter makes a new copy of the tree the working directory.
func (t tree) enter(tb testing.TB) {
	tb.Helper()
	testenv.Program(tb, "git")
	dir, err := t.create(tb.TempDir(), "")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Chdir(dir)
}

func TestStreamsAreWhatTheyClaim(t *testing.T) {
	for _, in := range []stream{list(1), crowded(10), broken(10), wide("containers", 250), wide("mounts", 1_000)} {
		in.count = min(in.count, 10)
		out := output(t, in.text())
		if repairs := strings.Count(out, "repair: applied"); repairs != in.repairs || strings.Contains(out, "severity: error") || strings.Contains(out, "not-analysed") {
			t.Errorf("%s gets %d repairs, not %d, or an error, or is not analysed", in.name, repairs, in.repairs)
		}
	}
}

func TestTreesAreWhatTheyClaim(t *testing.T) {
	for want, j := range map[string]job{
		"Followed 3 pods": check(smallApps(3)),
		"reach 1 app;":    checkSince(smallApps(3)),
		"Wrote 4 files":   fix(patched(3)),
	} {
		t.Run(want, func(t *testing.T) {
			j.input.(tree).enter(t)
			if out := output(t, nil, j.args...); !strings.Contains(out, want) {
				t.Errorf("%v prints:\n%s", j.args, out)
			}
		})
	}
}

// BenchmarkFilter is for profiles: go test -bench Filter -cpuprofile cpu.prof ./e2e/bench.
func BenchmarkFilter(b *testing.B) {
	for _, in := range []stream{list(1), crowded(1000), broken(1000), wide("containers", 250), wide("mounts", 1_000)} {
		b.Run(in.name, func(b *testing.B) {
			text := in.text()
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				output(b, text)
			}
		})
	}
}

// BenchmarkTree is for profiles too.
func BenchmarkTree(b *testing.B) {
	for name, j := range map[string]job{"patches": check(patched(300)), "apps": check(apps), "since": checkSince(apps)} {
		b.Run(name, func(b *testing.B) {
			j.input.(tree).enter(b)
			b.ReportAllocs()
			for b.Loop() {
				output(b, nil, j.args...)
			}
		})
	}
}
