package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

var (
	codeBlock     = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	link          = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.*)`)
	unfitInAnchor = regexp.MustCompile(`[^\w -]`)

	// The other commands need a container engine or the user's own files. Other tests have those.
	runnable = regexp.MustCompile(`^(podmend|kustomize|kpt) .*examples/(ksops|host-ca-bundle|argocd)`)
)

// pages returns the text of the Markdown files, by their paths in the repository.
func pages(t *testing.T) map[string]string {
	t.Helper()
	repository, texts := os.DirFS(root), map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		names, _ := fs.Glob(repository, pattern)
		for _, name := range names {
			text, err := fs.ReadFile(repository, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = string(text)
		}
	}
	return texts
}

func anchors(page string) []string {
	var names []string
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(unfitInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for name, text := range texts {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target, anchor := name, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(name), match[1])
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil || anchor != "" && !slices.Contains(anchors(texts[target]), anchor) {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
	}
}

// runFromManual runs a command line beside a copy of the examples. Exit code 1 is how podmend tells of a finding.
func runFromManual(t *testing.T, line string) string {
	t.Helper()
	program, _, _ := strings.Cut(line, " ")
	testenv.Program(t, program)
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-o", "pipefail", "-c", line)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if foundFault := program == "podmend" && cmd.ProcessState.ExitCode() == 1; err != nil && !foundFault {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func TestManualCommandsRun(t *testing.T) {
	var shown int
	for name, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			language, lines := block[1], strings.Split(block[2], "\n")
			if command, ok := strings.CutPrefix(lines[0], "$ "); ok && runnable.MatchString(command) {
				shown++
				if got, want := runFromManual(t, command), strings.Join(lines[1:], "\n"); !strings.HasPrefix(got, want) {
					t.Errorf("%s shows\n%s\nbut %s prints\n%s", name, want, command, got)
				}
			}
			for _, line := range lines {
				if language == "sh" && runnable.MatchString(line) {
					t.Run(name, func(t *testing.T) { runFromManual(t, line) })
				}
			}
		}
	}
	if shown == 0 {
		t.Error("no page shows a command with its output")
	}
}
