package e2e

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/podmend/podmend/internal/lib/testenv"
)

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

// serve starts a server on loopback, at $HOST, with an OCI registry and the files of a folder: serve DIR.
// It notes each request for a file in requests.log.
func serve(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: serve DIR")
	}
	requests, err := os.OpenFile(ts.MkAbs("requests.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	ts.Check(err)
	files, routes := http.FileServer(http.Dir(ts.MkAbs(args[0]))), http.NewServeMux()
	routes.Handle("/v2/", registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_, _ = requests.WriteString(r.URL.Path + "\n")
		files.ServeHTTP(w, r)
	})
	server := httptest.NewServer(routes)
	ts.Defer(func() { server.Close(); _ = requests.Close() })
	ts.Setenv("HOST", server.Listener.Addr().String())
}
