// Package flux holds what podmend takes a Flux Kustomization to deploy against Flux's own kustomize package.
// It is a module of its own because that package needs client-go. Run it with `make e2e-flux`.
package flux

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/kustomize"
	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const repository = "testdata/repository"

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cluster holds what was applied, and serves the ConfigMaps and Secrets among it, whose names all differ.
type cluster struct {
	client.Client
	applied []unstructured.Unstructured
}

func (c *cluster) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	for _, o := range c.applied {
		if o.GetAPIVersion() == "v1" && client.ObjectKeyFromObject(&o) == key {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, into)
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
}

func copyRepository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(repository)))
	return dir
}

// reconcile takes the steps of kustomize-controller, in a fresh copy of the source as it does.
func (c *cluster) reconcile(t *testing.T, k unstructured.Unstructured) []object {
	t.Helper()
	root := copyRepository(t)
	path, _, _ := unstructured.NestedString(k.Object, "spec", "path")
	dir := filepath.Join(root, path)
	_, err := kustomize.NewGenerator(root, k).WriteFile(dir)
	must(t, err)
	built, err := kustomize.SecureBuild(root, dir, false)
	must(t, err)
	var objects []object
	for _, r := range built.Resources() {
		if _, has, _ := unstructured.NestedMap(k.Object, "spec", "postBuild"); has {
			_, err := kustomize.SubstituteVariables(t.Context(), c, k, r)
			must(t, err)
		}
		text, err := r.MarshalJSON()
		must(t, err)
		var o object
		must(t, json.Unmarshal(text, &o))
		objects, c.applied = append(objects, o), append(c.applied, unstructured.Unstructured{Object: o})
	}
	return objects
}

func sorted(objects []object) []object {
	key := func(o object) string {
		u := unstructured.Unstructured{Object: o}
		return u.GetKind() + " " + u.GetNamespace() + " " + u.GetName()
	}
	return slices.SortedFunc(slices.Values(objects), func(a, b object) int { return strings.Compare(key(a), key(b)) })
}

func TestPodmendDeploysWhatFluxDoes(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "deployed", copyRepository(t))
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	must(t, err)
	var got map[string][]object
	must(t, json.Unmarshal(out, &got))

	text, err := os.ReadFile(repository + "/cluster/flux-system/gotk-sync.yaml")
	must(t, err)
	var first unstructured.Unstructured
	must(t, yaml.Unmarshal(text, &first))
	c := &cluster{applied: []unstructured.Unstructured{first}}
	done := map[string]bool{}
	for i := 0; i < len(c.applied); i++ { //nolint:intrange // The list grows as it is read.
		k := c.applied[i]
		name := "Kustomization " + k.GetNamespace() + "/" + k.GetName()
		if k.GetKind() != "Kustomization" || done[name] {
			continue
		}
		done[name] = true
		if diff := cmp.Diff(sorted(c.reconcile(t, k)), sorted(got[name])); diff != "" {
			t.Errorf("%s (-Flux +podmend):\n%s", name, diff)
		}
	}
	const kustomizations = 10
	if len(done) != kustomizations || len(got) != kustomizations {
		t.Errorf("Flux reconciled %d Kustomizations and podmend has %d apps, want %d", len(done), len(got), kustomizations)
	}
}
