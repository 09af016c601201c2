package rules_test

import (
	"bytes"
	"iter"
	"slices"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// This file holds the promises that every fixture must keep, whatever its rule.

func testSecondRunChangesNothing(t *testing.T, name string, input []byte) {
	t.Helper()
	for _, fix := range []config.Fix{config.FixSafe, config.FixUnsafe} {
		_, first := mend(t, name, input, fix)
		if bytes.Equal(first, input) {
			continue
		}
		if _, second := mend(t, name, first, fix); !bytes.Equal(second, first) {
			t.Errorf("%s: a second run changes the output:\n%s", name, udiff.Unified("first", "second", string(first), string(second)))
		}
	}
}

// With fewer facts the walk may get further, or blame another step, so what counts is whether a resource has any error.
// A fact that is the very cure, such as the Job that fills a Secret, must be named in a comment: `# excused by Job setup`.
func testFewerFactsAddNoError(t *testing.T, name string, input []byte) {
	t.Helper()
	resources := parse(t, name, input).Resources()
	failing := map[*manifest.Resource]bool{}
	for _, f := range run(t, name, resources, config.FixNone).Findings {
		failing[f.Owner] = failing[f.Owner] || f.Severity == finding.Error
	}
	for fact, fewer := range withOneFactLess(t, resources) {
		findings := run(t, name, fewer, config.FixNone).Findings
		i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error && !failing[f.Owner] })
		switch isExcuse := bytes.Contains(input, []byte("# excused by "+fact+"\n")); {
		case i >= 0 && !isExcuse:
			t.Errorf("%s: without %s, %s gets an error: %s", name, fact, findings[i].Owner.Name, findings[i].Problem)
		case i < 0 && isExcuse:
			t.Errorf("%s: %s excuses nothing", name, fact)
		}
	}
}

// withOneFactLess yields the resources without each object, lock and snapshot, and without each setting of a config's cluster and images.
func withOneFactLess(t *testing.T, resources []*manifest.Resource) iter.Seq2[string, []*manifest.Resource] {
	t.Helper()
	return func(yield func(string, []*manifest.Resource) bool) {
		for i, r := range resources {
			if r.Kind != "PodMend" {
				if !yield(r.Kind+" "+r.Name, slices.Delete(slices.Clone(resources), i, i+1)) {
					return
				}
				continue
			}
			spec := r.Root().Get("spec")
			for _, setting := range append(slices.Collect(spec.Get("cluster").Children()), spec.Get("images")) {
				if !setting.Exists() {
					continue
				}
				less, err := r.Apply(manifest.Delete(setting))
				if err != nil {
					t.Fatal(err)
				}
				if !yield(setting.Path(), slices.Replace(slices.Clone(resources), i, i+1, less)) {
					return
				}
			}
		}
	}
}
