package gitops_test

import (
	"fmt"
	"os"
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
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// follow writes an archive into a new working directory, and follows the apps in it.
func follow(t *testing.T, archive *txtar.Archive, b deployed.Builder) []*deployed.App {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range archive.Files {
		must(t, os.MkdirAll(filepath.Dir(file.Name), 0o755))
		must(t, os.WriteFile(file.Name, file.Data, 0o644))
	}
	targets, _, err := source.Discover([]string{"."}, func(string, bool) bool { return false })
	must(t, err)
	var loaded []*source.App
	for _, target := range targets {
		if a, err := target.Load(t.Context(), build.Options{}); err == nil {
			loaded = append(loaded, a)
		}
	}
	b.Repository, err = deployed.OpenRepository(t.Context(), ".")
	must(t, err)
	b.Options = func(string) (build.Options, error) { return build.Options{Charts: (*chart.Store)(nil)}, nil }
	return gitops.Follow(t.Context(), &b, loaded)
}

func describe(a *deployed.App) string {
	words := []string{a.Lineage()[0].Dir + ":", a.By.Name, "->"}
	for _, r := range a.Resources() {
		words = append(words, r.Name)
	}
	for _, gap := range a.Gaps {
		words = append(words, "("+gap.Reason+")")
	}
	return strings.Join(words, " ")
}

// An archive's comment has a line for each app: its root, the object that deploys it, and the names of what that deploys.
func TestFollow(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		// Files as they are saved on Windows.
		saved := &txtar.Archive{Comment: archive.Comment}
		for _, file := range archive.Files {
			saved.Files = append(saved.Files, txtar.File{Name: file.Name, Data: []byte("\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))})
		}
		for name, archive := range map[string]*txtar.Archive{path: archive, path + " with CRLF": saved} {
			t.Run(filepath.Base(name), func(t *testing.T) {
				var got []string
				for _, a := range follow(t, archive, deployed.Builder{}) {
					got = append(got, describe(a))
				}
				want := slices.DeleteFunc(strings.Split(string(archive.Comment), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
				if !slices.Equal(got, want) {
					t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			})
		}
	}
}

func kustomization(name, path, more string) string {
	return fmt.Sprintf("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s, namespace: flux-system}, "+
		"spec: {path: %s, sourceRef: {kind: GitRepository, name: flux-system}%s}}\n", name, path, more)
}

func TestFollowEndsWhereEachAppMakesAnother(t *testing.T) {
	apps := follow(t, txtar.Parse([]byte(`-- start/start.yaml --
`+kustomization("start", "more", ", postBuild: {substitute: {STEP: a}}")+`-- more/more.yaml --
`+kustomization("'a${STEP}'", "more", ", postBuild: {substitute: {STEP: 'a${STEP}'}}"))), deployed.Builder{})
	if last := describe(apps[len(apps)-1]); len(apps) > 30 || !strings.Contains(last, "at most") {
		t.Errorf("got %d apps, and last %s", len(apps), last)
	}
}

func TestWantedIsToldAllThatCouldChangeARelease(t *testing.T) {
	var told []string
	apps := follow(t, txtar.Parse([]byte(`-- cluster/all.yaml --
`+kustomization("app", "app", ", postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}")+"---\n"+
		kustomization("vars", "vars", "")+"---\n"+kustomization("sources", "sources", "")+"---\n"+kustomization("other", "other", "")+`-- app/release.yaml --
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}, spec: {chartRef: {kind: OCIRepository, name: web}}}
-- sources/web.yaml --
{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: web}, spec: {url: "oci://127.0.0.1:1/web"}}
-- vars/vars.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: vars}, data: {A: b}}
-- other/other.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
`)), deployed.Builder{Wanted: func(_ deployed.Object, reads []string) bool {
		for _, path := range reads {
			if build.Exists(path) {
				told = append(told, filepath.Base(path))
			}
		}
		return false
	}})
	if slices.Sort(told); !slices.Equal(told, []string{"all.yaml", "release.yaml", "vars.yaml", "web.yaml"}) || len(apps) != 4 {
		t.Errorf("got %d apps, and the files %v", len(apps), told)
	}
}
