package explain

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/rule"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

const (
	manualPath = "../../../docs/rules.md"
	preface    = "# Rules\n\n" +
		"<!-- Written from the rules' own text by: go test ./internal/output/explain -update -->\n\n" +
		"`podmend explain RULE` prints a rule's section. Under each example stands what `podmend check` says of it.\n" +
		"[Config](config.md) tells how to change a rule's severity or ignore a finding.\n\n" +
		"| Family | Rule | Finds |\n|---|---|---|\n"
	postscript = "\n## Findings about the run\n\n" +
		"The warning `unknown-rule` belongs to no rule. It names a rule in a config or an ignore that this version does not have.\n"
)

// This also proves that every rule fires on its example.
func TestManualIsCurrent(t *testing.T) {
	var table, sections strings.Builder
	for _, r := range rules.All() {
		fmt.Fprintf(&table, "| %s | [%s](#%[2]s) | %s |\n", r.Family, r.Name, strings.ReplaceAll(r.Doc.Finds, "|", `\|`))
		section, err := Rule(r, report.Style{})
		if err != nil {
			t.Error(err)
		}
		sections.WriteString("\n" + section)
	}
	want := preface + table.String() + sections.String() + postscript
	if *update {
		if err := os.WriteFile(manualPath, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified(manualPath, "the rules", string(got), want); diff != "" {
		t.Errorf("the manual is stale; run go test ./internal/output/explain -update\n%s", diff)
	}
}

func TestSilentExampleIsAnError(t *testing.T) {
	r := &rule.Rule{Name: "silent", Doc: rule.Doc{Example: "{apiVersion: v1, kind: Namespace}"}}
	if page, err := Rule(r, report.Style{}); err == nil {
		t.Errorf("got a page:\n%s", page)
	}
}
