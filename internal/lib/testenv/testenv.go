// Package testenv finds the real programs that tests run.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH, and calls Missing without it.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name+" on PATH")
	}
	return path
}

// Missing skips a test that lacks something. In CI, which provides everything, it fails.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("this test needs %s, and CI may not skip it", what)
	}
	tb.Skipf("this test needs %s", what)
}
