// Package e2e tests the podmend command as users run it, through the real hosts.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	root    string // of the repository
	podmend string // the command, built from this checkout; it is also first on PATH
)

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (int, error) {
	bin, err := os.MkdirTemp("", "podmend-e2e-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(bin)
	if root, err = filepath.Abs(".."); err != nil {
		return 0, err
	}
	if out, err := exec.Command("go", "build", "-o", bin, "../fn/podmend").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building podmend: %w\n%s", err, out)
	}
	// The Makefile's tools are in the repository's bin, which may also hold an older podmend.
	separator := string(filepath.ListSeparator)
	if err := os.Setenv("PATH", bin+separator+filepath.Join(root, "bin")+separator+os.Getenv("PATH")); err != nil {
		return 0, err
	}
	if podmend, err = exec.LookPath("podmend"); err != nil {
		return 0, err
	}
	return m.Run(), nil
}
