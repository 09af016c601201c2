package trial

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
)

// tried returns a trial with a finding of that severity, in which every repair changed the pod.
func tried(severity string, original, safe, unsafe bool) Trial {
	outcome := node.Outcome{Works: true}
	if !original {
		outcome = node.Outcome{Account: []string{"cp: not a directory"}, Symptoms: []node.Symptom{{Reason: "Error", Container: "app"}}}
	}
	return Trial{
		name:     "pod",
		findings: []finding{{Rule: "copy-source", Severity: severity, Container: "app", Message: "not a directory"}},
		original: version{"a: 1\n", outcome},
		safe:     version{"a: 2\n", node.Outcome{Works: safe}},
		unsafe:   version{"a: 3\n", node.Outcome{Works: unsafe}},
	}
}

func TestShort(t *testing.T) {
	t.Parallel()
	found, silent := []Trial{tried("warning", false, false, true)}, []Trial{tried("info", false, false, false)}
	elsewhere := []Trial{tried("error", false, false, true)}
	elsewhere[0].findings[0].Container = "helper"
	for name, test := range map[string]struct {
		reported, generated []Trial
		want                bool
	}{
		"19 in 20 found":                 {generated: slices.Concat(slices.Repeat(found, 19), silent)},
		"18 in 19 found":                 {generated: slices.Concat(slices.Repeat(found, 18), silent), want: true},
		"a finding elsewhere":            {generated: slices.Concat(slices.Repeat(found, 18), elsewhere), want: true},
		"warning on a working pod":       {generated: []Trial{tried("warning", true, true, true)}},
		"error on a working pod":         {generated: []Trial{tried("error", true, true, true)}, want: true},
		"unsafe repair stops a pod":      {generated: []Trial{tried("info", true, true, false)}},
		"safe repair stops a pod":        {generated: []Trial{tried("info", true, false, false)}, want: true},
		"reported failure mended":        {reported: found},
		"reported failure does not fail": {reported: []Trial{tried("error", true, true, true)}, want: true},
		"reported failure unpredicted":   {reported: []Trial{tried("info", false, true, true)}, want: true},
		"reported failure unrepaired":    {reported: []Trial{tried("error", false, false, false)}, want: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := NewReport(test.reported, test.generated)
			if report.Short() != test.want || strings.Contains(report.String(), "SHORT") != test.want {
				t.Errorf("want short to be %t:\n%s", test.want, report)
			}
		})
	}
}

func TestSaveReplacesTheLastRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, trial := range []Trial{tried("info", false, false, true), tried("error", true, true, true)} {
		if err := NewReport(nil, []Trial{trial}).Save(dir); err != nil {
			t.Fatal(err)
		}
	}
	want := filepath.Join(dir, "error-on-working", "pod.yaml")
	if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); !slices.Equal(files, []string{want}) {
		t.Fatalf("got %q, want only %s", files, want)
	}
	text, err := os.ReadFile(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, fragment := range []string{"#   error copy-source", "# kubelet: works", "# +a: 3", "\n---\na: 1\n"} {
		if !strings.Contains(string(text), fragment) {
			t.Errorf("no %q in:\n%s", fragment, text)
		}
	}
}
