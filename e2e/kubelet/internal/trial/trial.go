// Package trial has podmend and the kubelet judge the same pods, and tells
// where they disagree. It knows podmend only as a program on PATH.
package trial

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/generate"
	"github.com/podmend/podmend/e2e/kubelet/internal/node"
	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// Runner tells what becomes of a manifest's pod.
type Runner func(ctx context.Context, manifest string) (node.Outcome, error)

// Trial is all that podmend and the kubelet said about one case.
type Trial struct {
	name, config, lock     string
	scripted               bool
	findings               []finding
	original, safe, unsafe version
	// snapshot is empty for most cases.
	snapshot string
}

// version is a manifest before or after a repair, and what became of it.
type version struct {
	manifest string
	node.Outcome
}

// Try locks a case, judges it and runs it, and runs it again after each repair that changes it.
func Try(ctx context.Context, c generate.Case, run Runner) (Trial, error) {
	return try(ctx, c, true, run)
}

func try(ctx context.Context, c generate.Case, locked bool, run Runner) (Trial, error) {
	t := Trial{name: c.Name, scripted: c.Scripted, config: config(c), original: version{manifest: c.Manifest}, snapshot: c.Snapshot}
	if err := t.judge(ctx, locked); err != nil {
		return t, err
	}
	outcomes := map[string]node.Outcome{}
	for _, v := range []*version{&t.original, &t.safe, &t.unsafe} {
		if _, known := outcomes[v.manifest]; !known {
			manifest, err := reconcile(v.manifest)
			if err != nil {
				return t, fmt.Errorf("%w in\n%s", err, v.manifest)
			}
			if outcomes[v.manifest], err = run(ctx, c.Elsewhere+"---\n"+manifest); err != nil {
				return t, err
			}
		}
		v.Outcome = outcomes[v.manifest]
	}
	return t, nil
}

// config tells podmend what a team would know of its cluster.
func config(c generate.Case) string {
	text := fmt.Sprintf(`apiVersion: podmend.dev/v1alpha1
kind: PodMend
metadata: {name: podmend}
spec:
  failOn: never
  cluster: {kubernetesVersion: %q, nodeOS: [%s], nodeArch: [%s]}
`, node.Version, node.OS, runtime.GOARCH)
	if c.PullSecret != "" {
		text += fmt.Sprintf("  registries: [{match: %s, secret: %s}]\n", standin.PrivateRegistry, c.PullSecret)
	}
	return text
}

const emptyLock = "apiVersion: podmend.dev/v1alpha1\nkind: ImageLock\nmetadata: {name: empty}\nspec: {images: []}\n"

// judge asks podmend for the lock, the findings and the repairs.
func (t *Trial) judge(ctx context.Context, locked bool) (err error) {
	dir, err := os.MkdirTemp("", t.name)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	configFile, lockFile := filepath.Join(dir, "config.yaml"), filepath.Join(dir, "lock.yaml")
	if err := os.WriteFile(configFile, []byte(t.config), 0o644); err != nil {
		return err
	}
	flags := []string{"--config", configFile}
	if t.snapshot != "" {
		flags = append(flags, "--cluster", filepath.Join(dir, "cluster.yaml"))
		if err := os.WriteFile(filepath.Join(dir, "cluster.yaml"), []byte(t.snapshot), 0o644); err != nil {
			return err
		}
	}
	ask := func(args ...string) (string, error) {
		return podmend(ctx, t.original.manifest, append(args, flags...))
	}
	if t.lock = emptyLock; locked {
		if t.lock, err = ask("lock", "-"); err != nil {
			return err
		}
	}
	if err := os.WriteFile(lockFile, []byte(t.lock), 0o644); err != nil {
		return err
	}
	checked, err := ask("check", "-", "--lock", lockFile, "--format", "json")
	if err != nil {
		return err
	}
	var report struct{ Findings []finding }
	if err := json.Unmarshal([]byte(checked), &report); err != nil {
		return fmt.Errorf("podmend check: %w", err)
	}
	t.findings = report.Findings
	if t.safe.manifest, err = ask("--lock", lockFile, "--fix", "safe"); err != nil {
		return err
	}
	t.unsafe.manifest, err = ask("--lock", lockFile, "--fix", "unsafe")
	return err
}

func podmend(ctx context.Context, input string, args []string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "podmend", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	output, err := cmd.Output()
	// lock exits with 1 when an image is absent, and still prints the lock. The config keeps the others from it.
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return "", fmt.Errorf("podmend %s: %w\n%son this input:\n%s", strings.Join(args, " "), err, &stderr, input)
	}
	return string(output), nil
}

func (t *Trial) has(severity string) bool {
	return slices.ContainsFunc(t.findings, func(f finding) bool { return f.Severity == severity })
}

// finders returns the rules whose findings are about a failure of the pod as it was written.
func (t *Trial) finders() []string {
	var rules []string
	for _, f := range t.findings {
		if slices.ContainsFunc(t.original.Symptoms, f.explains) && !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

func (t *Trial) found() bool { return len(t.finders()) > 0 }
