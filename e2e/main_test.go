// Package e2e tests the podmend command as users run it, through the real hosts.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/podmend/podmend/internal/lib/testenv"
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

// runScripts runs the testscript files in dir, which need programs besides podmend.
// A script finds the repository at $ROOT. With UPDATE=1, a failing cmp rewrites its golden file.
func runScripts(t *testing.T, dir string, programs ...string) {
	t.Helper()
	for _, program := range programs {
		testenv.Program(t, program)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "copytree": copytree, "serve": serve},
	})
}

// exits is exec with an exact exit code: exits CODE PROGRAM [ARG...].
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// copytree copies a folder: copytree FROM TO.
func copytree(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: copytree FROM TO")
	}
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
