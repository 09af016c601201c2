package argocd

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v3/reposerver/repository"
	"github.com/argoproj/argo-cd/v3/util/git"
	utilio "github.com/argoproj/argo-cd/v3/util/io"
	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	followed    = "testdata/repository"
	followedURL = "https://git.example.com/apps.git"
)

func copyFollowed(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(followed)))
	return dir
}

// canonical spells objects alike, whatever their order and that of their keys.
func canonical[Text string | json.RawMessage](t *testing.T, objects []Text) []string {
	t.Helper()
	var texts []string
	for _, text := range objects {
		var object map[string]any
		must(t, json.Unmarshal([]byte(text), &object))
		sorted, err := json.Marshal(object)
		must(t, err)
		texts = append(texts, string(sorted))
	}
	slices.Sort(texts)
	return texts
}

// manifestsOf generates each source of an Application, in a fresh copy of the repository, which Argo CD edits.
func manifestsOf(t *testing.T, app v1alpha1.Application) []string {
	t.Helper()
	var manifests []string
	for _, source := range app.Spec.GetSources() {
		if source.Path == "" {
			continue
		}
		root := copyFollowed(t)
		paths := utilio.NewRandomizedTempPaths(t.TempDir())
		paths.Add(git.NormalizeGitURL(followedURL), root)
		q := &apiclient.ManifestRequest{
			Repo: &v1alpha1.Repository{Repo: followedURL}, AppName: app.Name, Namespace: app.Spec.Destination.Namespace,
			ProjectName: app.Spec.Project, ApplicationSource: &source,
			RefSources:       map[string]*v1alpha1.RefTarget{"$values": {Repo: v1alpha1.Repository{Repo: followedURL}}},
			KustomizeOptions: &v1alpha1.KustomizeOptions{BuildOptions: "--enable-helm"},
		}
		response, err := repository.GenerateManifests(
			t.Context(), filepath.Join(root, source.Path), root, "0123456789abcdef", q, false, git.NoopCredsStore{}, resource.Quantity{}, paths)
		must(t, err)
		manifests = append(manifests, response.Manifests...)
	}
	return manifests
}

func TestPodmendDeploysWhatArgoCDDoes(t *testing.T) {
	helm, err := exec.LookPath("helm3")
	must(t, err)
	bin, root := t.TempDir(), copyFollowed(t)
	must(t, os.Symlink(helm, filepath.Join(bin, "helm")))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	var out []byte
	for _, argv := range [][]string{{"git", "init", "--quiet"}, {"git", "remote", "add", "origin", followedURL}, {"deployed", "."}} {
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Stderr = root, t.Output()
		out, err = cmd.Output()
		must(t, err)
	}
	var got map[string][]json.RawMessage
	must(t, json.Unmarshal(out, &got))

	for _, app := range decodeAll[v1alpha1.Application](t, followed+"/applications.yaml") {
		t.Run(app.Name, func(t *testing.T) {
			want, have := canonical(t, manifestsOf(t, app)), canonical(t, got["Application argocd/"+app.Name])
			if len(want) == 0 || !slices.Equal(have, want) {
				t.Errorf("podmend:\n%s\nArgo CD:\n%s", strings.Join(have, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}
