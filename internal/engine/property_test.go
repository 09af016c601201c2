package engine_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/rules/finding"
)

// TestMain fixes the seed, which -rapid.seed overrides.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestFixNoneReturnsTheInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawApp(t)
		if _, output := run(t, a.spec("none"), a.stream()); output != a.stream() {
			t.Fatalf("changed:\n%s", output)
		}
	})
}

func TestSecondRunChangesNothing(t *testing.T) {
	repaired := 0
	rapid.Check(t, func(t *rapid.T) {
		a := drawApp(t)
		spec := a.spec(pick(t, "unsafe", "safe")) + ", annotate: " + pick(t, "false", "true")
		findings, first := run(t, spec, a.stream())
		if _, second := run(t, spec, first); second != first {
			t.Fatalf("first:\n%s\nsecond:\n%s", first, second)
		}
		for _, f := range findings {
			if f.Applied {
				repaired++
			}
			if f.Rule == "not-analysed" || strings.Contains(f.Message(), "hunter2") {
				t.Fatalf("%s\n%s", f.Message(), a.stream())
			}
		}
	})
	if repaired < 100 {
		t.Errorf("only %d repairs were tried", repaired)
	}
}

// statements gives findings in terms that neither order nor style can change.
func statements(findings []finding.Finding) []string {
	var all []string
	for _, f := range findings {
		all = append(all, strings.Join([]string{f.Owner.Name, f.Severity.String(), f.Rule, f.Status(), f.At.Path(), f.Message()}, " "))
	}
	slices.Sort(all)
	return all
}

func restyle(t *rapid.T, document string) string {
	asJSON, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	block, err := yaml.JSONToYAML(asJSON)
	if err != nil {
		t.Fatal(err)
	}
	return pick(t, string(block), string(asJSON)+"\n", strings.ReplaceAll(document, "\n", "\r\n"), "# on top\n\n"+document+"...\n")
}

func TestOrderAndStyleDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawApp(t)
		// Workloads that share a script report it once, under the first of them.
		a.workloads = a.workloads[:1]
		var other app
		for _, document := range rapid.Permutation(slices.Concat(a.workloads, a.objects)).Draw(t, "order") {
			other.objects = append(other.objects, restyle(t, document))
		}
		spec := a.spec(pick(t, "none", "safe", "unsafe"))
		want, _ := run(t, spec, a.stream())
		if got, _ := run(t, spec, other.stream()); !slices.Equal(statements(got), statements(want)) {
			t.Fatalf("got\n%s\nwant\n%s\nfor\n%s", strings.Join(statements(got), "\n"), strings.Join(statements(want), "\n"), other.stream())
		}
	})
}

func TestOrderDoesNotChangeTheRepairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawApp(t)
		other := a
		other.workloads = rapid.Permutation(a.workloads).Draw(t, "order")
		documents := func(a app) []string {
			_, output := run(t, a.spec("unsafe"), a.stream())
			return slices.Sorted(strings.SplitSeq(output, "---\n"))
		}
		if got, want := documents(other), documents(a); !slices.Equal(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", strings.Join(got, "---\n"), strings.Join(want, "---\n"))
		}
	})
}

func TestFewerFactsAddNoError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := drawApp(t)
		a.workloads = a.workloads[:1]
		less := app{workloads: a.workloads, objects: someOf(t, a.objects), cluster: someOf(t, a.cluster)}
		isError := func(f finding.Finding) bool { return f.Severity == finding.Error }
		before, _ := run(t, a.spec("none"), a.stream())
		after, _ := run(t, less.spec("none"), less.stream())
		// With fewer facts the walk may get further, or blame another step: what counts is the pod's verdict.
		if slices.ContainsFunc(after, isError) && !slices.ContainsFunc(before, isError) {
			t.Fatalf("%s\nfor %s and\n%s", strings.Join(statements(after), "\n"), less.spec("none"), less.stream())
		}
	})
}
