package build_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// withEachHelm runs a test once with Helm 3 as the helm on PATH, and once with Helm 4.
func withEachHelm(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, name := range []string{"helm3", "helm4"} {
		t.Run(name, func(t *testing.T) {
			bin := files{"helm": "-> " + testenv.Program(t, name)}.write(t)
			t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			t.Setenv("HOME", t.TempDir())
			test(t)
		})
	}
}

func ChartFile(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

func dependsOn(repository string) string {
	return ChartFile("app") + "dependencies: [{name: lib, version: 1.0.0, repository: '" + repository + "'}]\n"
}

func TestChartSeesItsOptions(t *testing.T) {
	withEachHelm(t, func(t *testing.T) {
		t.Helper()
		const oddName = `a, "b".yaml`
		dir := files{
			"chart/Chart.yaml":  ChartFile("app"),
			"chart/values.yaml": "colour: red\nsize: small\n",
			"chart/crds/a.yaml": "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n",
			"chart/templates/a.yaml": configMap("{{ .Release.Name }}") + `data:
  seen: {{ .Release.Namespace }} {{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has "example.com/v1" }} {{ .Values.colour }} {{ .Values.size }}
`,
			"first.yaml": "colour: green\nsize: large\n",
			oddName:      "colour: blue\n",
		}.write(t)
		t.Chdir(dir)

		got, err := build.Chart(t.Context(), "chart", build.Options{
			Release: "web", Namespace: "shop", KubeVersion: "1.29", APIVersions: []string{"example.com/v1"},
			Values: []string{"first.yaml", oddName},
		})
		must(t, err)
		wantText(t, got, "name: web", "seen: shop 29 true blue large", "CustomResourceDefinition", "# Source: app/templates/a.yaml")

		_, err = build.Chart(t.Context(), "chart", build.Options{Release: "--help"})
		if err == nil || !strings.Contains(err.Error(), "release name") {
			t.Errorf("got error %v, want Helm's about the release name", err)
		}
	})
}

func TestChartStaysInTheRoot(t *testing.T) {
	withEachHelm(t, func(t *testing.T) {
		t.Helper()
		for name, app := range map[string]files{
			"linked file":            {"repo/app/data": "-> ../../lib/values.yaml"},
			"linked subchart":        {"repo/app/charts/lib": "-> ../../../lib"},
			"link behind a link":     {"repo/app/files": "-> ../files", "repo/files/data": "-> ../../lib/values.yaml"},
			"dependency":             {"repo/app/Chart.yaml": dependsOn("file://../../lib")},
			"link in its dependency": {"repo/app/Chart.yaml": dependsOn("file://../lib"), "repo/lib/Chart.yaml": "-> ../../lib/Chart.yaml"},
		} {
			t.Run(name, func(t *testing.T) {
				if app["repo/app/Chart.yaml"] == "" {
					app["repo/app/Chart.yaml"] = ChartFile("app")
				}
				app["lib/Chart.yaml"], app["lib/values.yaml"] = ChartFile("lib"), "private: true\n"
				repo := filepath.Join(app.write(t), "repo")
				o := confinedTo(t, repo)
				o.Dependencies = true

				_, err := build.Chart(t.Context(), filepath.Join(repo, "app"), o)
				wantOutside(t, err)
			})
		}
	})
}

func TestChartDependencies(t *testing.T) {
	withEachHelm(t, func(t *testing.T) {
		t.Helper()
		lib := files{"lib/Chart.yaml": ChartFile("lib"), "lib/templates/a.yaml": configMap("from-lib")}
		served := lib.write(t)
		server := httptest.NewServer(http.FileServer(http.Dir(served)))
		defer server.Close()
		for _, argv := range [][]string{{"helm", "package", "lib"}, {"helm", "repo", "index", "."}} {
			_, err := build.Command(t.Context(), served, argv, build.Options{})
			must(t, err)
		}

		for _, repository := range []string{server.URL, "file://../lib"} {
			lib["app/Chart.yaml"] = dependsOn(repository)
			dir := lib.write(t)
			app, o := filepath.Join(dir, "app"), confinedTo(t, dir)

			_, err := build.Chart(t.Context(), app, o)
			if entries, _ := os.ReadDir(app); err == nil || len(entries) != 1 {
				t.Errorf("%s, unasked: got error %v and files %v, want an error and no new file", repository, err, entries)
			}

			o.Dependencies = true
			// The second build starts from the Chart.lock that the first wrote.
			for range 2 {
				got, err := build.Chart(t.Context(), app, o)
				must(t, err)
				wantText(t, got, "name: from-lib")
				must(t, os.RemoveAll(filepath.Join(app, "charts")))
			}
		}
	})
}
