// Package argocd tests podmend under the real argocd-cmp-server, called by Argo CD's own manifest generation.
// It is a module of its own because Argo CD's dependencies are vast. Run it with `make e2e-argocd`.
package argocd

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/cmd/argocd-cmp-server/commands"
	"github.com/argoproj/argo-cd/v3/common"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/argoproj/argo-cd/v3/util/git"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"
)

const (
	project = "../.."
	deploy  = project + "/deploy/argocd"
	// asServer makes the test binary the server, which saves linking Argo CD twice.
	asServer = "PODMEND_E2E_CMP_SERVER"
)

func TestMain(m *testing.M) {
	if os.Getenv(asServer) == "" {
		os.Exit(m.Run())
	}
	if commands.NewCommand().Execute() != nil {
		os.Exit(1)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startSidecar serves the shipped plugin.yaml until the test ends, and returns the folder that apps are unpacked in.
func startSidecar(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "cmp") //nolint:usetesting // The test's name would make the socket's path too long.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	t.Setenv(common.EnvPluginSockFilePath, dir)

	helm, err := exec.LookPath("helm3")
	must(t, err)
	bin, work := t.TempDir(), t.TempDir()
	must(t, os.Symlink(helm, filepath.Join(bin, "helm")))

	server := exec.CommandContext(t.Context(), os.Args[0], "--config-dir-path", deploy)
	server.Env = append(os.Environ(), asServer+"=1", common.EnvCMPWorkDir+"="+work, "PATH="+bin+":"+os.Getenv("PATH"))
	server.Stderr = t.Output()
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The context kills it.

	for range 600 {
		if _, err := os.Stat(filepath.Join(dir, "podmend.sock")); err == nil {
			return work
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("argocd-cmp-server made no socket")
	return ""
}

// newRepository copies the examples and adds files.
func newRepository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(project+"/examples")))
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// request is what the application controller sends for an app that names the plugin.
func request(path string, parameters ...v1alpha1.ApplicationSourcePluginParameter) *apiclient.ManifestRequest {
	return &apiclient.ManifestRequest{
		Repo:        &v1alpha1.Repository{Repo: "https://git.example.com/apps.git"},
		AppName:     "web",
		Namespace:   "shop",
		KubeVersion: "v1.31.4-eks-2d5f260",
		ApiVersions: []string{"apps/v1", "example.com/v1"},
		ApplicationSource: &v1alpha1.ApplicationSource{
			Path:   path,
			Plugin: &v1alpha1.ApplicationSourcePlugin{Name: "podmend", Parameters: parameters},
		},
	}
}

func text(name, value string) v1alpha1.ApplicationSourcePluginParameter {
	return v1alpha1.ApplicationSourcePluginParameter{Name: name, String_: &value}
}

func list(name string, values ...string) v1alpha1.ApplicationSourcePluginParameter {
	return v1alpha1.ApplicationSourcePluginParameter{Name: name, OptionalArray: &v1alpha1.OptionalArray{Array: values}}
}

// generate returns the objects that Argo CD would sync, as JSON, one a line.
func generate(t *testing.T, repo string, q *apiclient.ManifestRequest, options ...repository.GenerateManifestOpt) (string, error) {
	t.Helper()
	app := filepath.Join(repo, q.ApplicationSource.Path)
	response, err := repository.GenerateManifests(
		t.Context(), app, repo, "0123456789abcdef", q, false, git.NoopCredsStore{}, resource.Quantity{}, nil, options...)
	if err != nil {
		return "", err
	}
	return strings.Join(response.Manifests, "\n"), nil
}

// decodeAll decodes a stream strictly: Argo CD itself ignores a misspelt key.
func decodeAll[T any](t *testing.T, path string) []T {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	documents := strings.Split(string(data), "\n---\n")
	all := make([]T, len(documents))
	for i, document := range documents {
		must(t, yaml.UnmarshalStrict([]byte(document), &all[i]))
	}
	return all
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func wantNoText(t *testing.T, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("found %q in:\n%s", text, got)
		}
	}
}
