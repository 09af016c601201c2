package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/podmend/podmend/internal/input/build"
)

// enter makes a scratch folder with the files of a txtar archive the working directory.
func enter(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := txtar.Write(txtar.Parse([]byte(archive)), "."); err != nil {
		t.Fatal(err)
	}
}

const repository = `
-- .git/HEAD --
-- .github/workflows/ci.yaml --
-- podmend.yaml --
-- base/kustomization.yaml --
resources: [objects/web.yaml]
-- base/objects/web.yaml --
-- component/kustomization.yaml --
kind: Component
patches: [{path: sidecar.yaml}]
-- component/sidecar.yaml --
-- prod/kustomization.yml --
bases: [../base]
components: [../component]
patchesStrategicMerge: [patches/replicas.yaml]
transformers: [transformer.yaml]
-- prod/transformer.yaml --
{kind: PatchTransformer, path: patches/indirect.yaml}
-- prod/patches/replicas.yaml --
-- prod/patches/indirect.yaml --
-- prod/patches/retired.yaml --
-- prod/by-hand/job.yaml --
-- chart/Chart.yaml --
name: web
-- chart/values.yaml --
-- chart/templates/deep/web.yaml --
-- chart/charts/sub/Chart.yaml --
-- library/Chart.yaml --
type: library
-- plain/a.yaml --
-- plain/b.json --
-- plain/notes.txt --
-- plain/sub/c.yml --
`

func TestDiscover(t *testing.T) {
	enter(t, repository)
	kinds := map[build.Kind]string{build.KindPlain: "plain", build.KindKustomization: "kustomization", build.KindChart: "chart"}
	for paths, want := range map[string][]string{
		".": {
			"kustomization prod", "chart chart", "plain plain/a.yaml plain/b.json", "plain plain/sub/c.yml", "plain prod/by-hand/job.yaml",
			"skipped library", "skipped prod/patches/retired.yaml",
		},
		"base":                          {"kustomization base"},
		"base/kustomization.yaml":       {"kustomization base"},
		"base/objects":                  {"plain base/objects/web.yaml"},
		"base/objects/web.yaml":         {"plain base/objects/web.yaml"},
		"prod/patches/replicas.yaml":    {"kustomization prod"},
		"prod/patches/indirect.yaml":    {"kustomization prod"},
		"prod/patches":                  {"kustomization prod", "skipped prod/patches/retired.yaml"},
		"component/sidecar.yaml":        {"skipped component"},
		"chart/templates/deep/web.yaml": {"chart chart"},
		"chart/values.yaml chart":       {"chart chart"},
		"plain/a.yaml ./plain/a.yaml":   {"plain plain/a.yaml"},
		"plain/notes.txt podmend.yaml":  {"plain plain/notes.txt"},
		"base/objects/web.yaml base/../prod/kustomization.yml base": {"kustomization prod"},
	} {
		targets, skipped, err := Discover(strings.Fields(paths), func(string, bool) bool { return false })
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, target := range targets {
			what := target.Dir
			if target.Kind == build.KindPlain {
				what = strings.Join(target.files, " ")
			}
			got = append(got, fmt.Sprint(kinds[target.Kind], " ", filepath.ToSlash(what)))
		}
		for _, s := range skipped {
			got = append(got, "skipped "+filepath.ToSlash(s.Path))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", paths, got, want)
		}
	}
}

func TestDiscoverKeepsOneOfACycle(t *testing.T) {
	enter(t, "-- a/kustomization.yaml --\nresources: [../b]\n-- b/kustomization.yaml --\nresources: [../a]\n")
	if targets, _, err := Discover([]string{"."}, func(string, bool) bool { return false }); err != nil || len(targets) != 1 {
		t.Errorf("got %v and error %v, want one target, whose build fails", targets, err)
	}
}

func TestFindUpStaysInTheRepository(t *testing.T) {
	enter(t, "-- podmend.yaml --\n-- repo/podmend.lock.yaml --\n-- repo/a/b/pod.yaml --\n")
	dir := filepath.Join("repo", "a", "b")
	find := func(name string) []string {
		disk := new(Disk)
		return disk.FindUp(name, dir, disk.RepositoryRoot(dir))
	}
	if len(find(ConfigFile)) == 0 {
		t.Error("with no repository, the search must reach the working directory")
	}
	if err := os.Mkdir(filepath.Join("repo", ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	if path := find(ConfigFile); len(path) > 0 {
		t.Errorf("found %s, outside the repository", path)
	}
	if path := find(LockFile); !slices.Equal(path, []string{filepath.Join("repo", LockFile)}) {
		t.Errorf("found the lock at %q", path)
	}
}
