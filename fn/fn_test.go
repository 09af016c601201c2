package fn_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/fn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func podMend(spec string) []byte {
	return []byte("{apiVersion: podmend.dev/v1alpha1, kind: PodMend, metadata: {name: podmend}, spec: " + spec + "}")
}

func TestImportsNothingThatReachesOut(t *testing.T) {
	dependencies := string(must(exec.Command("go", "list", "-deps", ".").Output()))
	if !strings.Contains(dependencies, "podmend/internal/engine\n") {
		t.Fatalf("these are not fn's dependencies:\n%s", dependencies)
	}
	for _, banned := range []string{"podmend/internal/input/registry", "podmend/internal/input/build", "go-containerregistry/pkg/v1/remote", "api/krusty"} {
		if strings.Contains(dependencies, banned+"\n") {
			t.Errorf("fn imports %s", banned)
		}
	}
}

func TestFailOnReturnsTheResults(t *testing.T) {
	podmend := must(fn.New(podMend("{fix: none, failOn: error}")))
	_, err := podmend.Filter([]*yaml.RNode{yaml.MustParse(pod)})
	if results, ok := errors.AsType[framework.Results](err); !ok || results[0].Tags["rule"] != "command-missing" {
		t.Errorf("got error %v, want the results", err)
	}
}

func TestFunctionConfigBeatsConfig(t *testing.T) {
	list := &framework.ResourceList{
		Items:          []*yaml.RNode{yaml.MustParse(pod)},
		FunctionConfig: yaml.MustParse(string(podMend("{fix: safe}"))),
	}
	if err := must(fn.New(podMend("{fix: none, failOn: error}"))).Process(list); err != nil {
		t.Fatal(err)
	}
	if got := list.Items[0].MustString(); !strings.Contains(got, "/usr/local/bin/manager") {
		t.Errorf("the item was not repaired in place:\n%s", got)
	}
}

func TestNewRefusesBadSettings(t *testing.T) {
	if _, err := fn.New(podMend("{fixx: none}")); err == nil || !strings.HasPrefix(err.Error(), "config:1:") {
		t.Errorf("a misspelt key gives error %v", err)
	}
	if _, err := fn.New(nil, fn.WithLock([]byte(pod))); err == nil || !strings.HasPrefix(err.Error(), "lock:") {
		t.Errorf("a Pod as a lock gives error %v", err)
	}
}

func TestFilterUsesASnapshotAmongTheNodes(t *testing.T) {
	const text = "apiVersion: podmend.dev/v1alpha1\nkind: ClusterSnapshot\nspec: {complete: [PriorityClass]}\n"
	snapshot := yaml.MustParse(text)
	urgent := yaml.MustParse("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {priorityClassName: urgent, containers: [{name: a, image: a}]}}")
	podmend := must(fn.New(nil))
	must(podmend.Filter([]*yaml.RNode{snapshot, urgent}))
	if results := podmend.Results(); len(results) == 0 || results[0].Tags["rule"] != "reference-missing" || snapshot.MustString() != text {
		t.Errorf("got %v, and the snapshot is now:\n%s", results, snapshot.MustString())
	}
}
