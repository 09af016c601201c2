package workload

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
)

var update = flag.Bool("update", false, "rewrite testdata/kinds.golden")

func parse(tb testing.TB, text string) []*manifest.Resource {
	tb.Helper()
	stream, err := manifest.Parse("input.yaml", text)
	if err != nil {
		tb.Fatal(err)
	}
	return stream.Resources()
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestKinds(t *testing.T) {
	resources := parse(t, readFile(t, "testdata/kinds.yaml"))
	x := NewKinds(nil, true)
	var got strings.Builder
	for _, r := range resources {
		fmt.Fprintln(&got, r.Kind, r.Name)
		for _, p := range x.Pods(r) {
			describe(&got, p)
		}
	}
	if *update {
		if err := os.WriteFile("testdata/kinds.golden", []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := udiff.Unified("want", "got", readFile(t, "testdata/kinds.golden"), got.String()); diff != "" {
		t.Errorf("if this is right, run with -update:\n%s", diff)
	}
}

func describe(w *strings.Builder, p *Pod) {
	marked := func(is bool, word string) string { return map[bool]string{true: " " + word}[is] }
	place := func(v manifest.Value) string { return cmp.Or(v.Path(), "nowhere") }
	fmt.Fprintf(w, "  pod %q%s%s%s, account %q at %s, securityContext at %s\n", p.Name, marked(p.Omits(Additions), "partial"),
		marked(p.Omits(Base), "fragment"), marked(p.Omits(Schema), "guessed"), p.AccountName, place(p.ServiceAccount), place(p.SecurityContext))
	for _, f := range p.PullSecrets {
		fmt.Fprintf(w, "    pull secrets as %s at %s%s\n", f.Shape, place(f.Field), marked(f.Ignored, "ignored"))
	}
	for _, v := range p.Volumes {
		kind := [...]string{"other", "emptyDir", "configMap", "secret", "projected", "downwardAPI", "hostPath", "claim"}[v.Kind]
		fmt.Fprintf(w, "    volume %s %s\n", v.Name, kind)
	}
	for _, c := range p.Containers {
		fmt.Fprintf(w, "    %s %q%s%s%s, image %q at %s\n", [...]string{"init", "sidecar", "main"}[c.Role], c.Name,
			marked(c.Omits(Defaults), "implicit"), marked(p.Omits(Additions) && !c.Omits(Additions), "verbatim"), marked(c.Script.Exists(), "scripted"), c.Image, place(c.ImageField))
		for _, m := range c.Mounts {
			fmt.Fprintf(w, "      mounts %s at %s%s\n", m.Name, m.Path, marked(m.Volume == nil, "from nowhere"))
		}
	}
}

func TestGuessedPods(t *testing.T) {
	const spec = "{containers: [{name: main, image: main}]}"
	for text, want := range map[string]int{
		"{workerTemplate: {spec: " + spec + "}}":            1,
		"{nodes: [{podSpec: " + spec + "}]}":                1,
		"{pod: " + spec + "}":                               1,
		"{settings: " + spec + "}":                          0,
		"{patches: [{template: " + spec + "}]}":             0,
		"{helmValues: {template: " + spec + "}}":            0,
		"{anyPattern: {template: " + spec + "}}":            0,
		"{matchers: {template: " + spec + "}}":              0,
		"{mutations: {template: " + spec + "}}":             0,
		"{openAPIV3Schema: {default: {pod: " + spec + "}}}": 0,
	} {
		r := parse(t, "{apiVersion: example.com/v1, kind: Thing, spec: "+text+"}")[0]
		if got := len(NewKinds(nil, true).Pods(r)); got != want {
			t.Errorf("%d pods in %s", got, text)
		}
	}
}

func TestTables(t *testing.T) {
	for _, k := range slices.Concat(kubernetesKinds(), customKinds()) {
		if k.Source == "" {
			t.Errorf("%v has no source", k.Kinds)
		}
	}
}

func TestManualListsEveryKind(t *testing.T) {
	rows := strings.Split(readFile(t, "../../../docs/workloads.md"), "\n")
	for _, k := range slices.Concat(kubernetesKinds(), customKinds()) {
		for _, kind := range k.Kinds {
			listed := len(k.Pods) == 0 || k.Group == ""
			for _, row := range rows {
				listed = listed || strings.Contains(row, "`"+k.Group+"`") && strings.Contains(row, kind)
			}
			if !listed {
				t.Errorf("docs/workloads.md lacks %s of %s", kind, k.Group)
			}
		}
	}
}

// Whatever stands in place of any field, reading must not panic, and a mount's volume must be the pod's.
func TestOddShapes(t *testing.T) {
	documents := strings.Split(readFile(t, "testdata/kinds.yaml"), "---\n")
	rapid.Check(t, func(rt *rapid.T) {
		root := yaml.MustParse(rapid.SampledFrom(documents).Draw(rt, "document"))
		odd := yaml.MustParse(rapid.SampledFrom([]string{"null", "text", "7", "[]", "{}", "[null, [a], b]", "{a: {b: c}}"}).Draw(rt, "odd"))
		*rapid.SampledFrom(valuesOf(root.Field("spec").Value.YNode())).Draw(rt, "field") = *odd.YNode()
		resources := parse(t, root.MustString())
		x := NewKinds(nil, true)
		for _, p := range x.Pods(resources[0]) {
			p.Nodes(cluster.Cluster{})
			for _, c := range p.Containers {
				for _, m := range c.Mounts {
					if m.Volume != p.Volume(m.Name) {
						rt.Errorf("mount %q has another volume", m.Name)
					}
				}
			}
		}
	})
}

func valuesOf(n *yaml.Node) []*yaml.Node {
	values := []*yaml.Node{n}
	for i, child := range n.Content {
		if n.Kind == yaml.SequenceNode || i%2 == 1 {
			values = append(values, valuesOf(child)...)
		}
	}
	return values
}
