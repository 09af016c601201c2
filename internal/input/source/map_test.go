package source

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/manifest"
)

const layered = `
-- base/kustomization.yaml --
resources: [pods.yaml]
configMapGenerator:
  - name: scripts
    files: [run=run.sh]
    literals: ["short=echo literal-word"]
-- base/run.sh --
#!/bin/sh
é file-word
-- base/pods.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web-api}
spec:
  containers: [{name: main, args: [shared-word]}]
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: main
      image: retagged:1
      workingDir: /overridden
      command:
        - |
          set -e
          run base-word
  volumes:
    - {name: scripts, configMap: {name: scripts}}
-- app/kustomization.yaml --
namePrefix: prod-
resources: [../base]
images:
  - {name: retagged, newTag: "2"}
patches:
  - path: sidecar.yaml
  - target: {kind: Pod, name: web}
    patch: |
      - op: add
        path: /spec/volumes/-
        value: {name: added, hostPath: {path: /inline-word}}
-- app/sidecar.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - {name: sidecar, args: [patch-word]}
    - {name: main, workingDir: /overriding-word, args: [shared-word]}
`

// search returns the first span of a word in the scalars of v.
func search(v manifest.Value, word string) (manifest.Span, bool) {
	if start := strings.Index(v.Text(), word); start >= 0 {
		return manifest.Span{Value: v, Start: start, End: start + len(word)}, true
	}
	for child := range v.Children() {
		if span, ok := search(child, word); ok {
			return span, true
		}
	}
	return manifest.Span{}, false
}

func TestLocateInKustomization(t *testing.T) {
	enter(t, layered)
	app, err := Target{Kind: build.KindKustomization, Dir: "app"}.Load(t.Context(), build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	find := func(name, word string) manifest.Span {
		i := slices.IndexFunc(app.Resources(), func(r *manifest.Resource) bool { return r.Name == name || r.Kind == name })
		span, ok := search(app.Resources()[i].Root(), word)
		if !ok {
			t.Fatalf("%s has no %q", name, word)
		}
		return span
	}
	absent := manifest.Span{Value: find("prod-web", "retagged").Parent().Get("securityContext", "runAsUser")}

	for want, at := range map[string]manifest.Span{
		"base/pods.yaml:18:15":         find("prod-web", "base-word"),
		"base/pods.yaml:5:36":          find("prod-web-api", "shared-word"),
		"base/pods.yaml:12:7":          absent,
		"base/pods.yaml:20:41":         find("prod-web", "prod-scripts"),
		"app/sidecar.yaml:6:30":        find("prod-web", "patch-word"),
		"app/sidecar.yaml:7:33":        find("prod-web", "overriding-word"),
		"app/kustomization.yaml:11:48": find("prod-web", "inline-word"),
		"app/kustomization.yaml:4:5":   find("prod-web", "retagged:2"),
		"base/run.sh:2:3":              find("ConfigMap", "file-word"),
		"base/kustomization.yaml:5:28": find("ConfigMap", "literal-word"),
	} {
		p := app.Map().Locate(at)
		if got := fmt.Sprintf("%s:%d:%d", filepath.ToSlash(p.File), p.Line, p.Column); got != want {
			t.Errorf("%s is at %s, want %s", at.Path(), got, want)
		}
	}
}

func TestLocateInChart(t *testing.T) {
	enter(t, `
-- chart/values.yaml --
args:
- from-values
-- chart/templates/pod.yaml --
kind: Pod
image: {{ .Values.image }}
command: from-template
args:
{{ toYaml .Values.args | indent 2 }}
`)
	built, err := Parse("built", "---\n# Source: web/templates/pod.yaml\nkind: Pod\nimage: computed\ncommand: from-template\nargs:\n  - from-values\n")
	if err != nil {
		t.Fatal(err)
	}
	app := &App{Target: Target{Kind: build.KindChart, Dir: "chart"}, Files: []File{built}}
	for word, want := range map[string]string{
		"from-template": "chart/templates/pod.yaml:3:10",
		"from-values":   "chart/values.yaml:2:3",
		"computed":      "chart/templates/pod.yaml:0:8",
	} {
		at, _ := search(built.Resources()[0].Root(), word)
		p := app.Map().Locate(at)
		if got := fmt.Sprintf("%s:%d:%d", filepath.ToSlash(p.File), p.Line, p.Column); got != want {
			t.Errorf("%s is at %s, want %s", word, got, want)
		}
	}
}

func TestOriginsOfResourcesWithOneName(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}}\n"
	enter(t, `
-- kustomization.yaml --
resources: [a, b, c, service.yaml]
components: [suffix]
patches: [{target: {kind: Service}, patch: '[{"op": "replace", "path": "/metadata/name", "value": "renamed"}]'}]
-- service.yaml --
{apiVersion: v1, kind: Service, metadata: {name: web}}
-- suffix/kustomization.yaml --
{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, nameSuffix: -x}
-- a/kustomization.yaml --
{resources: [pod.yaml], namePrefix: a-}
-- b/kustomization.yaml --
{resources: [pod.yaml], namespace: b}
-- c/kustomization.yaml --
{resources: [pod.yaml], namespace: c}
-- a/pod.yaml --
`+pod+"-- b/pod.yaml --\n"+pod+"-- c/pod.yaml --\n"+pod)
	app, err := Target{Kind: build.KindKustomization, Dir: "."}.Load(t.Context(), build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, r := range app.Resources() {
		got[r.Namespace+"/"+r.Name] = filepath.ToSlash(app.Map().Locate(manifest.Span{Value: r.Root()}).File)
	}
	if want := map[string]string{"/a-web-x": "a/pod.yaml", "b/web-x": "b/pod.yaml", "c/web-x": "c/pod.yaml", "/renamed": "service.yaml"}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
