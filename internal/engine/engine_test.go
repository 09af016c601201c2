package engine_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// fataler is what testing and rapid have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// run mends a stream with the given spec of a PodMend.
func run(t fataler, spec, input string) ([]finding.Finding, string) {
	t.Helper()
	return runRules(t, rules.All(), spec, input)
}

func runRules(t fataler, set rule.Set, spec, input string) ([]finding.Finding, string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\n%s", err, input)
		}
	}
	settings, err := manifest.Parse("podmend.yaml", "{apiVersion: podmend.dev/v1alpha1, kind: PodMend, metadata: {name: t}, spec: {"+spec+"}}")
	must(err)
	layer, err := config.FromResource(settings.Resources()[0])
	must(err)
	stream, err := manifest.Parse("input.yaml", input)
	must(err)
	outcome, err := engine.Run(set, engine.Input{Resources: stream.Resources(), Config: config.Merge(layer)})
	must(err)
	var output bytes.Buffer
	must(stream.Write(&output, outcome.Resources, manifest.Literal{}))
	return outcome.Findings, output.String()
}

func summary(findings []finding.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s %s", f.Level(), f.Rule, f.Status()))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// installer has a safe repair and, behind it, an unsafe one.
const installer = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: repo
  namespace: cd
  annotations: {}
spec:
  selector: {matchLabels: {app: repo}}
  template:
    metadata: {labels: {app: repo}}
    spec:
      initContainers:
        - name: install
          image: viaductoss/ksops:v4.3.2
          command: [sh, -ec, 'cp /bin/ksops /out/; mkdir /out/cache']
          volumeMounts: [{name: v, mountPath: /out}]
      containers:
        - name: main
          image: example.com/main:1
          volumeMounts: [{name: v, mountPath: /out}]
      volumes: [{name: v, emptyDir: {}}]
`

func TestSettings(t *testing.T) {
	annotated := func(value string) string {
		return strings.Replace(installer, "annotations: {}", "annotations: {podmend.dev/ignore: '"+value+"'}", 1)
	}
	const untouched, safe, unsafe = "error copy-source proposed",
		"info copy-source applied; warning script-rerun proposed", "info copy-source applied; info script-rerun applied"
	for _, test := range []struct{ name, spec, input, want string }{
		{"safe by default", "", installer, safe},
		{"none", "fix: none", installer, untouched},
		{"unsafe", "fix: unsafe", installer, unsafe},
		{"a rule's level", "rules: {script-rerun: {fix: unsafe}}", installer, unsafe},
		{"none beats a rule's level", "fix: none, rules: {copy-source: {fix: unsafe}}", installer, untouched},
		{"a rule's severity", "fix: none, rules: {copy-source: {severity: warning}}", installer, "warning copy-source proposed"},
		{"off", `rules: {copy-source: {severity: "off"}}`, installer, ""},
		{"ignored", `ignore: [{rule: copy-source, namespace: cd, name: "re*", container: install}]`, installer, ""},
		{"another is ignored", "ignore: [{rule: copy-source, kind: Job}]", installer, safe},
		{"ignored by annotation", "", annotated("lock-stale, copy-source:install"), ""},
		{"another container by annotation", "", annotated("copy-source:main"), safe},
		{"all by annotation", "", annotated("all"), ""},
		{"misspelt rule", "fix: none, rules: {copy-sorce: {fix: none}}", installer, untouched + "; warning unknown-rule none"},
	} {
		t.Run(test.name, func(t *testing.T) {
			findings, output := run(t, test.spec, test.input)
			if got := summary(findings); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if changed := output != test.input; changed != strings.Contains(test.want, "applied") {
				t.Errorf("changed = %v:\n%s", changed, output)
			}
		})
	}
}

func TestRepairThatBringsAnErrorIsDropped(t *testing.T) {
	// With -e the failing mkdir would end the script.
	input := strings.Replace(installer, "-ec, 'cp /bin/ksops /out/; mkdir /out/cache'",
		"-c, 'mkdir /tmp; wget -O /out/a https://example.com/a; echo done'", 1)
	input = strings.Replace(input, "viaductoss/ksops:v4.3.2", "alpine:3.22", 1)
	findings, output := run(t, "fix: unsafe", input)
	if got, want := summary(findings), "warning download-unchecked none"; got != want || output != input {
		t.Fatalf("got %q, want %q and no change:\n%s", got, want, output)
	}
	if !strings.Contains(findings[0].Message(), "Check the download's status") {
		t.Errorf("no manual step in %q", findings[0].Message())
	}
}

func TestErrorThatWasUnreachedIsNotNew(t *testing.T) {
	findings, _ := run(t, "", strings.Replace(installer, "mkdir /out/cache", "cp /bin/nothing /out/", 1))
	if got, want := summary(findings), "error copy-source none; info copy-source applied"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJobIsSparedForAWarning(t *testing.T) {
	job := strings.NewReplacer("apps/v1", "batch/v1", "Deployment", "Job", "  selector: {matchLabels: {app: repo}}\n", "",
		"      volumes:", "      restartPolicy: Never\n      volumes:", "-ec", "-c", "mkdir /out/cache", "true").Replace(installer)
	hook := strings.Replace(job, "annotations: {}", "annotations: {helm.sh/hook: pre-install}", 1)
	for input, want := range map[string]string{job: "warning copy-source proposed", hook: "info copy-source applied"} {
		if findings, _ := run(t, "", input); summary(findings) != want {
			t.Errorf("got %q, want %q for\n%s", summary(findings), want, input)
		}
	}
}

func TestAnnotate(t *testing.T) {
	_, output := run(t, "annotate: true", installer)
	head, template, _ := strings.Cut(output, "template:")
	if !strings.Contains(head, "repaired copy-source") || !strings.Contains(head, "warning script-rerun") || strings.Contains(template, "podmend.dev") {
		t.Errorf("the findings are not on the resource alone:\n%s", output)
	}
	if _, again := run(t, "annotate: true", output); again != output {
		t.Errorf("a second run changes the output:\n%s", again)
	}
}

// A stack overflow would end the process, since it cannot be recovered from.
func TestDeepCommandLinesPassThrough(t *testing.T) {
	for _, items := range []string{"'a " + strings.Repeat("$(", 1e6) + "'", "sh, -c, 'cat <<A; " + strings.Repeat("if ", 1e6) + "'"} {
		input := "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: alpine:3.22, command: [" + items + "]}]}\n"
		if findings, output := run(t, "", input); output != input || strings.Contains(summary(findings), "not-analysed") {
			t.Errorf("%.20s: changed, or found %q", items, summary(findings))
		}
	}
}

func TestOperatorsContainerThatFitsNoNode(t *testing.T) {
	const input = `{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: p}, spec: {image: "prom/prometheus:v2.50.0"}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 64}}]}}
---
apiVersion: podmend.dev/v1alpha1
kind: ClusterSnapshot
metadata: {name: prod}
spec:
  complete: [Node]
  objects: [{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}}}]
`
	if findings, _ := run(t, "", input); summary(findings) != "warning node-unfit none" {
		t.Errorf("got %q", summary(findings))
	}
}
