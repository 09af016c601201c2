package rules_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var update = flag.Bool("update", false, "rewrite the golden sections of testdata")

// TestRules runs testdata/RULE.txtar for every rule. Each NAME.yaml section is
// a stream, which may hold a PodMend. A finding of the rule must be announced
// on its line by `# want SEVERITY`, or on a line above by `# want+N SEVERITY`
// where a comment cannot stand. Any other warning or error needs
// `# want SEVERITY RULE`. NAME.golden holds the messages and the repairs.
// A section is a loose file, and so may be a patch, unless its name starts with built-.
// A section named common.yaml is appended to all the others. Each must also have the properties of property_test.go.
func TestRules(t *testing.T) {
	for _, r := range rules.All() {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			if fired, silent := testArchive(t, r, filepath.Join("testdata", r.Name+".txtar")); !fired || !silent {
				t.Error("it needs a fixture that fires and a look-alike that stays silent")
			}
		})
	}
}

// TestReports runs the archives of pods after public bug reports, in which each want names its rule.
func TestReports(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "reports", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no reports: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			testArchive(t, &rule.Rule{}, path)
		})
	}
}

// testArchive reports whether some section has a finding, and whether some has none.
func testArchive(t *testing.T, r *rule.Rule, path string) (fired, silent bool) {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	old := txtar.Format(archive)
	var files []txtar.File
	var common []byte
	for _, file := range archive.Files {
		name, isInput := strings.CutSuffix(file.Name, ".yaml")
		if !isInput {
			continue
		}
		files = append(files, file)
		if name == "common" {
			common = append([]byte("---\n"), file.Data...)
			continue
		}
		golden := testFixture(t, r, file.Name, append(slices.Clip(file.Data), common...))
		if golden != "" {
			files = append(files, txtar.File{Name: name + ".golden", Data: []byte(golden)})
		}
		fired, silent = fired || golden != "", silent || golden == ""
	}
	archive.Files = files
	switch now := txtar.Format(archive); {
	case *update:
		if err := os.WriteFile(path, now, 0o600); err != nil {
			t.Fatal(err)
		}
	case !bytes.Equal(old, now):
		t.Errorf("golden sections differ; if that is right, run with -update:\n%s", udiff.Unified("want", "got", string(old), string(now)))
	}
	return fired, silent
}

// testFixture checks one stream and returns its golden text.
func testFixture(t *testing.T, r *rule.Rule, name string, input []byte) string {
	t.Helper()
	findings, unchanged := mend(t, name, input, config.FixNone)
	if !bytes.Equal(unchanged, input) {
		t.Errorf("%s: fix: none changed the input", name)
	}
	var got []string
	var golden strings.Builder
	for _, f := range findings {
		if f.Rule == r.Name || f.Severity > finding.Info {
			got = append(got, fmt.Sprintf("%d %s %s", f.At.Position().Line, f.Severity, f.Rule))
			fmt.Fprintf(&golden, "%s: %s\n", f.Severity, f.Message())
			if strings.Contains(f.Advice, "podmend explain") {
				t.Errorf("%s: this does not tell what to do: %s", name, f.Message())
			}
		}
	}
	slices.Sort(got)
	if want := wants(r, input); !slices.Equal(got, want) {
		t.Errorf("%s: found %q, want %q\n%s", name, got, want, &golden)
	}
	testSecondRunChangesNothing(t, name, input)
	testFewerFactsAddNoError(t, name, input)
	if len(got) == 0 {
		return ""
	}
	_, repaired := mend(t, name, input, config.FixUnsafe)
	for i, line := range strings.SplitAfter(udiff.Unified("", "", string(input), string(repaired)), "\n") {
		if i >= 2 && strings.IndexAny(line, "+-") == 0 {
			golden.WriteString(line)
		}
	}
	return golden.String()
}

var wantComment = regexp.MustCompile(`# want(?:\+(\d+))? (info|warning|error)(?: ([a-z][a-z-]+))?`)

func wants(r *rule.Rule, input []byte) []string {
	var want []string
	for i, line := range strings.Split(string(input), "\n") {
		for _, m := range wantComment.FindAllStringSubmatch(line, -1) {
			below, _ := strconv.Atoi(m[1])
			want = append(want, fmt.Sprintf("%d %s %s", i+1+below, m[2], cmp.Or(m[3], r.Name)))
		}
	}
	slices.Sort(want)
	return want
}

func mend(t *testing.T, name string, input []byte, fix config.Fix) ([]finding.Finding, []byte) {
	t.Helper()
	stream := parse(t, name, input)
	outcome := run(t, name, stream.Resources(), fix)
	var output bytes.Buffer
	if err := stream.Write(&output, outcome.Resources, manifest.Literal{}); err != nil {
		t.Fatal(err)
	}
	return outcome.Findings, output.Bytes()
}

func parse(t *testing.T, name string, input []byte) *manifest.Stream {
	t.Helper()
	stream, err := manifest.Parse(name, string(input))
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

func run(t *testing.T, name string, resources []*manifest.Resource, fix config.Fix) *engine.Outcome {
	t.Helper()
	var layers []config.Layer
	for _, r := range resources {
		if r.Kind == "PodMend" {
			layer, err := config.FromResource(r)
			if err != nil {
				t.Fatal(err)
			}
			layers = append(layers, layer)
		}
	}
	slices.Reverse(layers) // The fixture's own config beats the common one.
	cfg := config.Merge(layers...)
	cfg.Fix = fix
	outcome, err := engine.Run(rules.All(), engine.Input{Resources: resources, Loose: !strings.HasPrefix(name, "built-"), Config: cfg})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}
