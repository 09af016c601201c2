package cli

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/input/source"
)

func lockLayout(t *testing.T) string {
	t.Helper()
	shell := rt.File("bin/sh", 0o755, rt.ELF(elf.EM_X86_64, ""))
	return rt.Layout(t, map[string]v1.Image{"example.com/tools:1": rt.Simple(t, shell, rt.Dir("opt", 0o755)), "example.com/app:1": rt.Simple(t, shell)})
}

func runLock(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, notes strings.Builder
	code = Run(t.Context(), append([]string{"lock"}, args...), strings.NewReader(stdin), &out, &notes)
	return code, out.String(), notes.String()
}

func podOf(image string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: %q, command: [sh]}]}\n---\n", image)
}

func TestLockPassesOverWhatItNeedNotRead(t *testing.T) {
	input := podOf("example.com/app:1") + podOf("example.com/app:1") + podOf("{{image}}") + podOf("auto") +
		"apiVersion: podmend.dev/v1alpha1\nkind: PodMend\nmetadata: {name: c}\nspec: {images: [{name: auto}]}\n"
	code, stdout, stderr := runLock(t, input, "--oci-layout", lockLayout(t))
	if code != exitOK || strings.Count(stdout, "\n  - name:") != 1 || !strings.Contains(stderr, `skipped: "{{image}}"`) {
		t.Errorf("got exit code %d,\n%s\nand\n%s", code, stdout, stderr)
	}
}

func TestLockChecksEachAppAgainstItsOwnLock(t *testing.T) {
	layout := lockLayout(t)
	t.Chdir(t.TempDir())
	for dir, name := range map[string]string{"a": "example.com/app:1", "b": "example.com/tools:1"} {
		if err := os.CopyFS(dir, fstest.MapFS{"pod.yaml": {Data: []byte(podOf(name))}}); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		lockInA, lockInB string
		want             int
	}{{"b", "a", exitUnmet}, {"a", "b", exitOK}} {
		for dir, of := range map[string]string{"a": test.lockInA, "b": test.lockInB} {
			runLock(t, "", of, "--oci-layout", layout, "-o", filepath.Join(dir, source.LockFile))
		}
		if code, stdout, stderr := runLock(t, "", ".", "--check", "--oci-layout", layout); code != test.want || stdout != "" {
			t.Errorf("%+v: got exit code %d and\n%s%s", test, code, stdout, stderr)
		}
	}
}
