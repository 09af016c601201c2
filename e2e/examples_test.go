package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

// reportedExamples gives, for each example, the rules that fire and what only its repaired form holds.
var reportedExamples = []struct {
	name           string
	rules, repairs []string
}{
	{"ksops", []string{"copy-source"}, []string{`(mv|cp)\s+/usr/local/bin/kustomize\s+/custom-tools/`}},
	{
		"sops-operator",
		[]string{"command-missing", "protocol-missing", "fs-group-unreadable"},
		[]string{`- /usr/local/bin/manager`, `protocol: TCP`, `fsGroup: \d+`},
	},
	{"kbld", []string{"download-tls", "tool-unrunnable"}, []string{`image: \S*alpine`, `kbld-linux-arm64|uname -m`}},
	{"solr-zookeeper", []string{"pull-secret-dropped"}, []string{`serviceAccountName: \w`}},
	{"host-ca-bundle", []string{"host-path-absent"}, []string{`path: /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem`, `type: File`}},
}

// exampleRun is a scratch copy of an example.
type exampleRun struct {
	*testing.T
	dir string
}

// run runs a command there, and wants it to exit with code.
func (e exampleRun) run(code int, program string, args ...string) (stdout, stderr string) {
	e.Helper()
	var out, diagnostics bytes.Buffer
	cmd := exec.Command(testenv.Program(e, program), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = e.dir, &out, &diagnostics
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		e.Fatalf("%s: %v, want exit code %d\n%s%s", cmd, err, code, &out, &diagnostics)
	}
	return out.String(), diagnostics.String()
}

func (e exampleRun) wantAll(text string, patterns []string) {
	e.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			e.Errorf("no match for %s in:\n%s", pattern, text)
		}
	}
}

func forEachReportedExample(t *testing.T, test func(e exampleRun, rules, repairs []string)) {
	t.Helper()
	for _, example := range reportedExamples {
		t.Run(example.name, func(t *testing.T) {
			t.Parallel()
			e := exampleRun{t, t.TempDir()}
			if err := os.CopyFS(e.dir, os.DirFS(filepath.Join(root, "examples", example.name))); err != nil {
				t.Fatal(err)
			}
			test(e, example.rules, example.repairs)
		})
	}
}

func TestExamplesUnderKustomize(t *testing.T) {
	forEachReportedExample(t, func(e exampleRun, rules, repairs []string) {
		broken, _ := e.run(0, "kustomize", "build", "base")
		for _, pattern := range repairs {
			if regexp.MustCompile(pattern).MatchString(broken) {
				e.Errorf("the broken input matches %s already", pattern)
			}
		}
		repaired, findings := e.run(0, "kustomize", "build", "--enable-alpha-plugins", "--enable-exec", ".")
		e.wantAll(repaired, repairs)
		e.wantAll(findings, rules)
		if strings.Contains(repaired, "config.kubernetes.io") || strings.Contains(repaired, "PodMend") {
			e.Errorf("the build leaks the function's own text:\n%s", repaired)
		}
	})
}

func TestExamplesUnderKpt(t *testing.T) {
	forEachReportedExample(t, func(e exampleRun, rules, repairs []string) {
		rendered, _ := e.run(0, "kpt", "fn", "render", "--allow-exec", "--output", "unwrap")
		e.wantAll(rendered, repairs)

		results := e.TempDir()
		e.run(0, "kpt", "fn", "eval", "--exec", "podmend", "--fn-config", "podmend.yaml", "--results-dir", results)
		e.wantAll(readFile(e, filepath.Join(results, "results.yaml")), rules)
		e.run(0, "podmend", "check", "--fail-on", "warning", ".")
	})
}

func TestExamplesUnderCheckAndFix(t *testing.T) {
	forEachReportedExample(t, func(e exampleRun, rules, repairs []string) {
		findings, _ := e.run(1, "podmend", "check", "--fail-on", "warning", ".")
		e.wantAll(findings, append([]string{`(?m)^base/\S+\.yaml:\d+:\d+: `}, rules...))
		e.run(1, "podmend", "fix", "--diff", ".")
		e.run(0, "podmend", "fix", "--fail-on", "warning", ".")
		e.run(0, "podmend", "fix", "--diff", ".")

		// Without --enable-exec kustomize skips the function, so the patches alone repair this.
		patched, _ := e.run(0, "kustomize", "build", "--enable-alpha-plugins", ".")
		e.wantAll(patched, repairs)
	})
}
