package build_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/testenv"
)

func function(apiVersion, kind, name string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata:\n  name: " + name +
		"\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: no-such-program}'\n"
}

func built(dir string, o build.Options) ([]byte, error) {
	out, err := build.Kustomization(context.Background(), dir, o)
	return out.Text, err
}

func podMend(name string) string { return function("podmend.dev/v1alpha1", "PodMend", name) }

func inline(text string) string {
	return "- |\n  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
}

const prefixer = `apiVersion: builtin
kind: PrefixTransformer
metadata: {name: prefix}
prefix: p-
fieldSpecs: [{path: metadata/name}]
`

func TestKustomizationMatchesTheCommand(t *testing.T) {
	kustomize := testenv.Program(t, "kustomize")
	dir := files{
		"base/kustomization.yaml": "resources: [a.yaml, ns.yaml]\nconfigMapGenerator: [{name: gen, literals: [on=1.10]}]\n",
		"base/a.yaml":             configMap("a"),
		"base/ns.yaml":            "apiVersion: v1\nkind: Namespace\nmetadata: {name: z}\n",
		"app/kustomization.yaml":  "resources: [../base]\nnamePrefix: p-\n",
	}.write(t)
	app := filepath.Join(dir, "app")

	want, err := build.Command(t.Context(), app, []string{kustomize, "build"}, build.Options{})
	must(t, err)
	got, err := built(app, confinedTo(t, dir))
	must(t, err)
	if !bytes.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestKustomizationOverlay(t *testing.T) {
	const onDisk = "resources: [../base]\n"
	dir := files{
		"base/kustomization.yaml": "resources: [a.yaml]\n",
		"base/a.yaml":             configMap("a"),
		"app/kustomization.yaml":  onDisk,
		"link":                    "-> app",
	}.write(t)
	app := filepath.Join(dir, "link")

	got, err := built(app, build.Options{Overlay: map[string][]byte{
		filepath.Join(app, "kustomization.yaml"): []byte(onDisk + "patches: [{path: new.yaml}]\n"),
		filepath.Join(app, "new.yaml"):           []byte(configMap("a") + "data: {patched: here}\n"),
	}})
	must(t, err)
	wantText(t, got, "patched: here")

	after, err := os.ReadFile(filepath.Join(app, "kustomization.yaml"))
	must(t, err)
	if entries, _ := os.ReadDir(app); string(after) != onDisk || len(entries) != 1 {
		t.Errorf("the build changed the folder: %v, %q", entries, after)
	}
}

func TestKustomizationLeavesPodmendOut(t *testing.T) {
	for name, app := range map[string]files{
		"file": {
			"kustomization.yaml": "resources: [base]\ntransformers: [mend.yaml, prefix.yaml]\n",
			"mend.yaml":          podMend("outer"),
			"prefix.yaml":        prefixer,
		},
		"file shared with another transformer": {
			"kustomization.yaml": "resources: [base]\ntransformers: [all.yaml]\n",
			"all.yaml":           podMend("outer") + "---\n" + prefixer,
		},
		"file with a BOM and CRLF": {
			"kustomization.yaml": "resources: [base]\r\ntransformers: [all.yaml]\r\n",
			"all.yaml":           "\uFEFF" + strings.ReplaceAll(podMend("outer")+"---\n"+prefixer, "\n", "\r\n"),
		},
		"inline": {
			"kustomization.yaml": "resources: [base]\ntransformers:\n" + inline(podMend("outer")) + inline(prefixer),
		},
		"validator": {
			"kustomization.yaml": "resources: [base]\nnamePrefix: p-\nvalidators: [mend.yaml]\n",
			"mend.yaml":          podMend("outer"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			app["base/kustomization.yaml"] = "resources: [a.yaml]\ntransformers: [mend.yaml]\n"
			app["base/a.yaml"] = configMap("a")
			app["base/mend.yaml"] = podMend("inner")

			got, err := built(app.write(t), build.Options{})
			must(t, err)
			if want := configMap("p-a") + "---\n" + podMend("outer"); string(got) != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestKustomizationLeavesPodmendOutOfAFolderOfTransformers(t *testing.T) {
	got, err := built(files{
		"kustomization.yaml":         "resources: [a.yaml]\ntransformers: [plugins]\n",
		"a.yaml":                     configMap("a"),
		"plugins/kustomization.yaml": "resources: [mend.yaml]\n",
		"plugins/mend.yaml":          podMend("shared"),
	}.write(t), build.Options{})
	must(t, err)
	wantText(t, got, configMap("a"), podMend("shared"))
}

func TestKustomizationKeepsOwnFilesAsData(t *testing.T) {
	got, err := built(files{
		"kustomization.yaml": "configMapGenerator: [{name: settings, files: [mend.yaml]}]\ntransformers: [mend.yaml]\n",
		"mend.yaml":          "# a comment\n" + podMend("both"),
	}.write(t), build.Options{})
	must(t, err)
	wantText(t, got, "  mend.yaml: |\n    # a comment\n    apiVersion: podmend.dev/v1alpha1\n")
}

func TestKustomizationKeepsLocks(t *testing.T) {
	const lock = `apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: lock
  annotations:
    config.kubernetes.io/local-config: "true"
`
	got, err := built(files{
		"kustomization.yaml":      "resources: [base]\n",
		"base/kustomization.yaml": "resources: [all.yaml]\n",
		"base/all.yaml":           lock + "---\n" + configMap("a"),
	}.write(t), build.Options{})
	must(t, err)
	if want := configMap("a") + "---\n" + lock; string(got) != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestKustomizationWithPluginsShowsTheCommand(t *testing.T) {
	for kustomization, want := range map[string]string{
		"generators: [ksops.yaml]\n":  "-- kustomize build --enable-alpha-plugins --enable-exec",
		"helmCharts: [{name: app}]\n": "-- kustomize build --enable-helm",
	} {
		dir := files{"kustomization.yaml": kustomization, "ksops.yaml": function("viaduct.ai/v1", "ksops", "secrets")}.write(t)
		_, err := built(dir, build.Options{})
		if !errors.Is(err, build.ErrNeedsPlugins) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one that shows %q", kustomization, err, want)
		}
	}
}

func TestKustomizationStaysInTheRoot(t *testing.T) {
	for name, app := range map[string]files{
		"base":               {"repo/kustomization.yaml": "resources: [../outside]\n"},
		"component":          {"repo/kustomization.yaml": "components: [../outside]\n"},
		"linked base":        {"repo/kustomization.yaml": "resources: [base]\n", "repo/base": "-> ../outside"},
		"linked file":        {"repo/kustomization.yaml": "resources: [a.yaml]\n", "repo/a.yaml": "-> ../outside/a.yaml"},
		"linked data":        {"repo/kustomization.yaml": "secretGenerator: [{name: s, files: [f]}]\n", "repo/f": "-> ../outside/a.yaml"},
		"linked transformer": {"repo/kustomization.yaml": "transformers: [t.yaml]\n", "repo/t.yaml": "-> ../outside/mend.yaml"},
		"linked top":         {"repo/kustomization.yaml": "-> ../outside/kustomization.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			app["outside/kustomization.yaml"] = "resources: [a.yaml]\n"
			app["outside/a.yaml"] = configMap("private")
			app["outside/mend.yaml"] = podMend("private")
			repo := filepath.Join(app.write(t), "repo")

			_, err := built(repo, confinedTo(t, repo))
			wantOutside(t, err)
		})
	}
}

func TestKustomizationWithRemoteBase(t *testing.T) {
	git := testenv.Program(t, "git")
	outside := filepath.Join(files{"a.yaml": configMap("private")}.write(t), "a.yaml")
	upstream := files{
		"good/kustomization.yaml": "resources: [a.yaml]\n",
		"good/a.yaml":             configMap("a"),
		"bad/kustomization.yaml":  "resources: [a.yaml]\n",
		"bad/a.yaml":              "-> " + outside,
	}.write(t)
	for _, args := range []string{"init --initial-branch=main", "add .", "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m base"} {
		_, err := build.Command(t.Context(), upstream, append([]string{git}, strings.Fields(args)...), build.Options{})
		must(t, err)
	}
	overlay := func(base string) ([]byte, error) {
		app := files{"kustomization.yaml": "namePrefix: p-\nresources: ['file://" + upstream + "//" + base + "?ref=main']\n"}.write(t)
		return built(app, confinedTo(t, app))
	}

	got, err := overlay("good")
	must(t, err)
	wantText(t, got, configMap("p-a"))

	_, err = overlay("bad")
	wantOutside(t, err)
}

func TestKustomizationErrorsNameTheCause(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources: [absent.yaml]\n": "absent.yaml",
		"resourcez: []\n":            `unknown field "resourcez"`,
		"kind: Kustomization\n":      "is empty",
	} {
		_, err := built(files{"kustomization.yaml": kustomization}.write(t), build.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one that says %q", kustomization, err, want)
		}
	}
}

func TestKustomizationRefusesAliasesThatExpandTooFar(t *testing.T) {
	text := []byte(configMap("a") + "l0: &l0 [x, x, x, x, x, x, x, x, x]\n")
	for i := range 9 {
		text = fmt.Appendf(text, "l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*l%d, ", i), 9))
	}
	bomb := string(text)
	for kustomization, refused := range map[string]bool{
		"resources: [bomb.yaml]\n":                              true,
		"patches: [{path: bomb.yaml}]\n":                        true,
		"transformers:\n" + inline(bomb):                        true,
		"configMapGenerator: [{name: a, files: [bomb.yaml]}]\n": false,
	} {
		dir := files{"kustomization.yaml": "resources: [base]\n", "base/kustomization.yaml": kustomization, "base/bomb.yaml": bomb}.write(t)
		if _, err := built(dir, build.Options{}); strings.Contains(fmt.Sprint(err), "YAML aliases expand") != refused || !refused && err != nil {
			t.Errorf("%.40q: got error %v", kustomization, err)
		}
	}
}

func TestKustomizationTellsWhatItCopiesOutOfSecrets(t *testing.T) {
	const target = ", targets: [{select: {kind: ConfigMap}, fieldPaths: [data.a], options: {create: true}}]}]\n"
	for settings, want := range map[string]string{
		"replacements: [{source: {kind: Secret, name: s, fieldPath: data.pass}" + target:                                    "aHVudGVyMg==",
		"replacements: [{source: {name: t, fieldPath: 'stringData.[db.url]', options: {delimiter: '@', index: 0}}" + target: "me:pw",
		"vars: [{name: V, objref: {apiVersion: v1, kind: Secret, name: s}, fieldref: {fieldpath: data.pass}}]\n":            "aHVudGVyMg==",
	} {
		out, err := build.Kustomization(t.Context(), files{
			"kustomization.yaml": "resources: [a.yaml]\nsecretGenerator: [{name: s, envs: [s.env]}]\n" + settings,
			"s.env":              "pass=hunter2\nuser=postgres\n",
			"a.yaml":             configMap("a") + "---\n{apiVersion: v1, kind: Secret, metadata: {name: t}, stringData: {db.url: 'me:pw@db'}}\n",
		}.write(t), build.Options{})
		must(t, err)
		if !out.Secrets.In(want) || out.Secrets.In("postgres") {
			t.Errorf("%s hides %q", settings, out.Secrets.Hide(want+" postgres"))
		}
	}
}

func TestKustomizationErrorsNameOnlyTheBaseAtFault(t *testing.T) {
	dir := files{"kustomization.yaml": "resources: [a]\n", "a/kustomization.yaml": "resources: [b]\n", "a/b/kustomization.yaml": "resourcez: []\n"}.write(t)
	_, err := built(dir, build.Options{})
	if text := fmt.Sprint(err); strings.Contains(text, "accumul") || !strings.Contains(text, filepath.Join("a", "b")) || !strings.Contains(text, "resourcez") {
		t.Errorf("got error %v", err)
	}
}

func TestASchemaCountsForItsOwnBuildAlone(t *testing.T) {
	const (
		objects = "{apiVersion: a/v1, kind: A, metadata: {name: a}, list: [{key: %[1]s-a}]}\n---\n" +
			"{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: %[1]s-pod}]}}\n"
		kustomization = "resources: [../base]\npatches: [{path: patch.yaml}]\n"
		schema        = `{"definitions": {"A": {"x-kubernetes-group-version-kind": [{"group": "a", "version": "v1", "kind": "A"}],
			"properties": {"list": {"type": "array", "items": {}, "x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "key"}}}}}`
	)
	dir := files{
		"base/kustomization.yaml":   "resources: [objects.yaml]\n",
		"base/objects.yaml":         fmt.Sprintf(objects, "old"),
		"usual/kustomization.yaml":  kustomization,
		"usual/patch.yaml":          fmt.Sprintf(objects, "new"),
		"custom/kustomization.yaml": kustomization + "openapi: {path: schema.json}\n",
		"custom/patch.yaml":         fmt.Sprintf(objects, "new"),
		"custom/schema.json":        schema,
	}.write(t)
	kustomize := testenv.Program(t, "kustomize")
	for _, app := range []string{"usual", "custom", "custom", "usual"} {
		want, err := build.Command(t.Context(), dir, []string{kustomize, "build", app}, build.Options{})
		must(t, err)
		if got, err := built(filepath.Join(dir, app), build.Options{}); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s builds to\n%s(%v), want\n%s", app, got, err, want)
		}
	}
}
