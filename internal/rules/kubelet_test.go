package rules_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/rules/finding"
)

var kubeletComment = regexp.MustCompile(`(?m)^# (kubelet|found|says|repaired): (.+)$`)

// TestKubeletPods holds podmend to the pods on which a real kubelet once
// disagreed with it (docs/kubelet.md). Comments on top of each give the verdict:
//
//	# kubelet: works, or fails, and what it showed
//	# found: SEVERITY RULE, for each warning and error
//	# says: words of a finding's message
//	# repaired: words that only the output of fix: unsafe has
func TestKubeletPods(t *testing.T) {
	files, err := filepath.Glob(filepath.Join("testdata", "kubelet", "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no pods: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			t.Parallel()
			testKubeletPod(t, file)
		})
	}
}

func testKubeletPod(t *testing.T, file string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string][]string{}
	for _, match := range kubeletComment.FindAllStringSubmatch(string(text), -1) {
		want[match[1]] = append(want[match[1]], match[2])
	}
	// Blanked, so that the output cannot meet an expectation by repeating it.
	input := kubeletComment.ReplaceAll(text, nil)

	findings, _ := mend(t, file, input, config.FixNone)
	var found []string
	var messages strings.Builder
	for _, f := range findings {
		if f.Severity > finding.Info {
			found = append(found, fmt.Sprintf("%s %s", f.Severity, f.Rule))
			fmt.Fprintln(&messages, f.Message())
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(want["found"]))) {
		t.Errorf("found %q, want %q\n%s", found, want["found"], &messages)
	}
	for _, words := range want["says"] {
		if !strings.Contains(messages.String(), words) {
			t.Errorf("no message says %q:\n%s", words, &messages)
		}
	}
	_, repaired := mend(t, file, input, config.FixUnsafe)
	for _, words := range want["repaired"] {
		if bytes.Contains(input, []byte(words)) || !bytes.Contains(repaired, []byte(words)) {
			t.Errorf("the repair does not bring %q:\n%s", words, udiff.Unified("input", "repaired", string(input), string(repaired)))
		}
	}

	switch verdict := strings.Join(want["kubelet"], " "); {
	case strings.HasPrefix(verdict, "works"):
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error }) {
			t.Errorf("a pod that works gets an error:\n%s", &messages)
		}
		if _, safe := mend(t, file, input, config.FixSafe); !bytes.Equal(safe, input) {
			t.Errorf("a safe repair changes a pod that works:\n%s", udiff.Unified("input", "repaired", string(input), string(safe)))
		}
	case strings.HasPrefix(verdict, "fails"):
		if len(found) == 0 {
			t.Error("a pod that fails gets no error or warning")
		}
	default:
		t.Error("no comment tells whether the pod works or fails")
	}
}
