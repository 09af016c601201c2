package build_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// files maps slash-separated paths to their content. Content that starts with "-> " makes a symbolic link.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func confinedTo(t *testing.T, dir string) build.Options {
	t.Helper()
	root, err := build.NewRoot(dir)
	must(t, err)
	return build.Options{Root: root}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func wantText(t *testing.T, got []byte, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !bytes.Contains(got, []byte(want)) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func wantOutside(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[*build.OutsideError](err); !ok {
		t.Errorf("got error %v, want an OutsideError", err)
	}
}

func TestDetect(t *testing.T) {
	dir := files{
		"plain/a.yaml":            "",
		"yml/kustomization.yml":   "",
		"bare/Kustomization":      "",
		"chart/Chart.yaml":        "",
		"both/Chart.yaml":         "",
		"both/kustomization.yaml": "",
	}.write(t)
	for name, want := range map[string]build.Kind{
		"plain": build.KindPlain,
		"yml":   build.KindKustomization,
		"bare":  build.KindKustomization,
		"chart": build.KindChart,
		"both":  build.KindKustomization,
	} {
		if got := build.Detect(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got kind %d, want %d", name, got, want)
		}
	}
}

func TestFolder(t *testing.T) {
	dir := files{
		"app/b.yml":           "",
		"app/a.json":          "",
		"app/c.yaml":          "-> ../shared.yaml",
		"app/README.md":       "-> ../../unrelated",
		"app/sub.yaml/d.yaml": "",
		"shared.yaml":         "",
	}.write(t)
	app := filepath.Join(dir, "app")

	got, err := build.Folder(app, confinedTo(t, dir))
	must(t, err)
	want := []string{filepath.Join(app, "a.json"), filepath.Join(app, "b.yml"), filepath.Join(app, "c.yaml")}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	_, err = build.Folder(app, confinedTo(t, app))
	wantOutside(t, err)
}

func TestRootResolvesLinksBeforeDots(t *testing.T) {
	dir := files{"repo/link": "-> ../other/deep", "repo/x": "", "other/deep/keep": "", "other/x": "", "repo-2/x": ""}.write(t)
	t.Chdir(filepath.Join(dir, "repo"))
	root := confinedTo(t, ".").Root

	_, err := root.Resolve("x")
	must(t, err)
	for _, path := range []string{"link/../x", "../repo-2/x", filepath.Join(dir, "other", "x")} {
		_, err := root.Resolve(path)
		wantOutside(t, err)
	}
}

func TestCommand(t *testing.T) {
	sh := testenv.Program(t, "sh")
	dir := files{"a.yaml": configMap("a")}.write(t)

	var stderr bytes.Buffer
	out, err := build.Command(t.Context(), dir, []string{sh, "-c", "cat a.yaml; echo careful >&2"}, build.Options{Stderr: &stderr})
	must(t, err)
	if string(out) != configMap("a") || stderr.String() != "careful\n" {
		t.Errorf("got output %q and stderr %q", out, &stderr)
	}

	out, err = build.Command(t.Context(), dir, []string{sh, "-c", "cat a.yaml; echo broken >&2; exit 3", "token"}, build.Options{})
	if want := "building " + dir + ": " + sh + " failed: exit status 3\nbroken"; out != nil || err == nil || err.Error() != want {
		t.Errorf("got output %q and error %v, want only the error %q", out, err, want)
	}

	_, err = build.Command(t.Context(), dir, []string{"no-such-builder"}, build.Options{})
	if err == nil || !strings.Contains(err.Error(), "no-such-builder, which is not on PATH") {
		t.Errorf("got error %v", err)
	}
}

func TestCommandThatNeverStopsPrinting(t *testing.T) {
	_, err := build.Command(t.Context(), ".", []string{testenv.Program(t, "yes")}, build.Options{})
	if err == nil || !strings.Contains(err.Error(), "larger than 256 MiB") {
		t.Errorf("got error %v", err)
	}
}
