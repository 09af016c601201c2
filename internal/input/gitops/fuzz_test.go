//go:build unix

package gitops_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/chart"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/gitops"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/testenv"
	"github.com/podmend/podmend/internal/manifest"
)

func FuzzFlux(f *testing.F) { fuzzFollow(f, "testdata/seeds/flux.txtar") }

func FuzzArgoCD(f *testing.F) { fuzzFollow(f, "testdata/seeds/argocd.txtar") }

// fuzzFollow follows any text as a file of a small repository. It checks that nothing outside the repository
// is read, that no Secret's value can be shown, that each object and each gap has a place, and that it is repeatable.
func fuzzFollow(f *testing.F, seeds string) {
	f.Helper()
	archive, err := txtar.ParseFile(seeds)
	must(f, err)
	for _, seed := range archive.Files {
		f.Add(string(seed.Data))
	}
	top := source.RealPath(f.TempDir())
	b := newFuzzedRepository(f, top)
	path := filepath.Join(b.Dir, "cluster", "all.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.Parse(path, text)
		if err != nil || !slices.ContainsFunc(file.Resources(), gitops.Deploys) {
			return
		}
		must(t, os.WriteFile(path, []byte(text), 0o644))
		stayOffline(t, filepath.Join(top, "bin"))
		root := &source.App{Target: source.Plain(filepath.Dir(path), nil), Files: []source.File{file}}
		got := shown(t, b, gitops.Follow(t.Context(), b, []*source.App{root}))
		if again := shown(t, b, gitops.Follow(t.Context(), b, []*source.App{root})); again != got {
			t.Fatalf("got\n%s\nand then\n%s", got, again)
		}
		if strings.Contains(got, "canary-in-a-") && !strings.Contains(text, "-in-a-") {
			t.Fatalf("a canary is in\n%s", got)
		}
	})
}

func newFuzzedRepository(f *testing.F, top string) *deployed.Builder {
	f.Helper()
	const remote = "https://git.example.com/apps"
	archive, err := txtar.ParseFile("testdata/seeds/repository.txtar")
	must(f, err)
	must(f, txtar.Write(archive, top))
	dir := filepath.Join(top, "repository")
	must(f, errors.Join(
		os.Chmod(filepath.Join(top, "bin", "helm"), 0o755),
		os.Mkdir(filepath.Join(dir, "cluster"), 0o755),
		os.Symlink("../outside", filepath.Join(dir, "out")),
		os.Symlink("../../outside/canary.yaml", filepath.Join(dir, "linked", "out.yaml")),
	))
	git := testenv.Program(f, "git")
	must(f, exec.CommandContext(f.Context(), git, "init", "--quiet", dir).Run())
	must(f, exec.CommandContext(f.Context(), git, "-C", dir, "remote", "add", "origin", remote).Run())
	repository, err := deployed.OpenRepository(f.Context(), dir)
	must(f, err)
	// The remotes are read once, here, while git is still on PATH.
	if !repository.HasRemote(remote) {
		f.Fatal("the repository does not know its remote")
	}
	return &deployed.Builder{Repository: repository, Options: func(string) (build.Options, error) {
		return build.Options{Charts: (*chart.Store)(nil)}, nil
	}}
}

// stayOffline keeps kustomize from fetching whatever a fuzzed path may look like: it gets no git and no connection.
func stayOffline(t *testing.T, bin string) {
	t.Helper()
	t.Setenv("PATH", bin)
	transport := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = transport })
	http.DefaultTransport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("offline") }}
}

// shown returns all that a report could show of the apps.
func shown(t *testing.T, b *deployed.Builder, apps []*deployed.App) string {
	t.Helper()
	var all strings.Builder
	for _, a := range apps {
		for _, path := range a.Reads {
			if !build.Within(b.Dir, path) {
				t.Fatalf("%s has read %q", a.By.Ref(), path)
			}
		}
		fmt.Fprintln(&all, a.Secrets.Hide(a.By.Name))
		places := []manifest.Position{a.By.Position()}
		for _, o := range a.Objects() {
			places = append(places, o.Position())
		}
		for _, place := range places {
			if !build.Within(b.Dir, place.File) {
				t.Fatalf("%s, or one of its objects, is placed at %v", a.By.Ref(), place)
			}
			fmt.Fprintln(&all, place.File, place.Line)
		}
		for _, gap := range a.Gaps {
			if gap.Reason == "" || gap.Cure == "" || places[0].Line == 0 {
				t.Fatalf("the gap %+v at %v lacks its reason, its cure or its line", *gap, places[0])
			}
			fmt.Fprintln(&all, a.Secrets.Hide(gap.Reason))
		}
		for _, file := range a.Files {
			// A report shows no line of a Secret itself.
			if !strings.Contains(file.Text, "kind: Secret") {
				fmt.Fprintln(&all, a.Secrets.Hide(file.Text))
			}
		}
	}
	return all.String()
}
