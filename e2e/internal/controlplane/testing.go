package controlplane

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/podmend/podmend/internal/lib/testenv"
)

// ForTest starts a server that lives as long as a test. Without the programs it calls [testenv.Missing].
func ForTest(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	for _, program := range []string{"etcd", "kube-apiserver"} {
		if _, err := Find(program); err != nil {
			testenv.Missing(tb, program+" in $KUBERNETES_BIN or on PATH")
		}
	}
	ctx, cancel := context.WithTimeout(tb.Context(), 4*time.Minute)
	defer cancel()
	dir := tb.TempDir()
	s, err := Start(ctx, Options{Dir: dir, LogDir: dir, Flags: flags})
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "kube-apiserver.log"))
		tb.Fatalf("%v\n%s", err, log[max(0, len(log)-4096):])
	}
	tb.Cleanup(s.Stop)
	return s
}
