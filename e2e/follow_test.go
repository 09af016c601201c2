package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestFollow(t *testing.T) { runScripts(t, "testdata/follow", "git", "helm3", "helm4", "kustomize") }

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
