package gate_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// repairs returns the findings with a repair, but for those that only add protocol: TCP.
func repairs(t *testing.T, set rule.Set, text string) []finding.Finding {
	t.Helper()
	return slices.DeleteFunc(run(t, set, text), func(f finding.Finding) bool { return f.Repair == nil || f.Rule == "protocol-missing" })
}

func run(t *testing.T, set rule.Set, text string) []finding.Finding {
	t.Helper()
	stream, err := manifest.Parse("input.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	var layers []config.Layer
	for _, r := range stream.Resources() {
		if r.Kind == "PodMend" {
			layer, err := config.FromResource(r)
			if err != nil {
				t.Fatal(err)
			}
			layers = append(layers, layer)
		}
	}
	outcome, err := engine.Run(set, engine.Input{Resources: stream.Resources(), Config: config.Merge(layers...)})
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Findings
}

// TestUnproven runs the real rules on pods that may work, and on look-alikes that cannot.
// A section's first line gives the worst finding's severity, and some words of its message.
func TestUnproven(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/unproven.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			head, _, _ := strings.Cut(string(file.Data), "\n")
			severity, words, _ := strings.Cut(strings.TrimPrefix(head, "# "), ": ")
			findings := run(t, rules.All(), string(file.Data))
			if len(findings) == 0 {
				t.Fatal("no finding")
			}
			worst := slices.MaxFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
			if worst.Severity.String() != severity || worst.Applied || !strings.Contains(worst.Message(), words) {
				t.Errorf("want %s, got %s: %s", head, worst.Severity, worst.Message())
			}
		})
	}
}

// TestVerdicts runs the real rules on each section of the archive. Its first line
// says "# safe", or "# unsafe: " and some words of the reason that the gate must give.
func TestVerdicts(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/verdicts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			head, _, _ := strings.Cut(string(file.Data), "\n")
			reason, unsafe := strings.CutPrefix(head, "# unsafe: ")
			findings := repairs(t, rules.All(), string(file.Data))
			if len(findings) == 0 {
				t.Fatal("nothing has a repair")
			}
			for _, f := range findings {
				if f.Applied == unsafe || unsafe && !strings.Contains(f.Message(), reason) {
					t.Errorf("want %s, got: %s", head, f.Message())
				}
			}
		})
	}
}

func TestNoRuleMakesARepairSafe(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: a}]}}"
	for name, test := range map[string]struct {
		finding finding.Finding
		safe    bool
	}{
		"a warning":                        {finding.Finding{Severity: finding.Warning, NeverReady: true}, false},
		"an error in a pod that runs":      {finding.Finding{Severity: finding.Error}, false},
		"an error in a pod that never can": {finding.Finding{Severity: finding.Error, NeverReady: true}, true},
	} {
		bold := &rule.Rule{Name: "bold", Resource: func(p *rule.Pass) {
			if f, field := test.finding, p.Resource.Root().Get("spec", "hostNetwork"); !field.Exists() {
				f.At = rule.At(field)
				f.Repair = &finding.Repair{AsksSafe: true, Safe: true, Edits: []manifest.Edit{manifest.Set(field, manifest.Bool(true))}}
				p.Report(f)
			}
		}}
		if got := repairs(t, rule.Set{bold}, pod); len(got) != 1 || got[0].Applied != test.safe {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
