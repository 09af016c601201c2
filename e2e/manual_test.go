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

	// The other commands need a container engine, a registry, a cluster or the user's own files. Other tests have those.
	runnable = regexp.MustCompile(`^(podmend|kustomize|kpt) .*\bexamples(/(ksops|host-ca-bundle|argocd|ci)| )|^podmend (explain|version)|^printf `)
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

// examplesCopy returns a folder with a copy of the examples, as the repository's root has them.
func examplesCopy(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// runFromManual runs a command line in dir, and returns its output and its exit code.
func runFromManual(t *testing.T, dir, line string) (string, int) {
	t.Helper()
	program, _, _ := strings.Cut(line, " ")
	testenv.Program(t, program)
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-o", "pipefail", "-c", line)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// mustRunFromManual takes exit code 1 from podmend, which is how it tells of a finding.
func mustRunFromManual(t *testing.T, dir, line string) {
	t.Helper()
	if out, code := runFromManual(t, dir, line); code != 0 && (code != 1 || !strings.HasPrefix(line, "podmend")) {
		t.Errorf("%s: exit code %d\n%s", line, code, out)
	}
}

func TestManualCommandsRun(t *testing.T) {
	var shown int
	for name, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			language, lines := block[1], strings.Split(block[2], "\n")
			if command, ok := strings.CutPrefix(lines[0], "$ "); ok && runnable.MatchString(command) {
				shown++
				want := strings.Join(lines[1:], "\n")
				if got, _ := runFromManual(t, examplesCopy(t), command); got != want {
					t.Errorf("%s shows\n%s\nbut %s prints\n%s", name, want, command, got)
				}
			}
			for _, line := range lines {
				if language == "sh" && runnable.MatchString(line) {
					t.Run(name, func(t *testing.T) { mustRunFromManual(t, examplesCopy(t), line) })
				}
			}
		}
	}
	if shown == 0 {
		t.Error("no page shows a command with its output")
	}
}

func TestExamplesRunAsTheirPagesSay(t *testing.T) {
	// Other tests have these: the first needs a container engine, and the others a program called helm.
	others := []string{"container", "helm", "argocd-repository"}
	for name, text := range pages(t) {
		if dir := path.Dir(name); path.Dir(dir) == "examples" && !slices.Contains(others, path.Base(dir)) {
			t.Run(name, func(t *testing.T) {
				example := filepath.Join(examplesCopy(t), dir)
				for line := range strings.Lines(codeBlock.FindStringSubmatch(text)[2]) {
					mustRunFromManual(t, example, line)
				}
			})
		}
	}
}

func TestEachRuleHasASymptom(t *testing.T) {
	texts := pages(t)
	for _, match := range regexp.MustCompile(`(?m)^## ([a-z-]+)$`).FindAllStringSubmatch(texts["docs/rules.md"], -1) {
		if !strings.Contains(texts["docs/symptoms.md"], "(rules.md#"+match[1]+")") {
			t.Errorf("docs/symptoms.md does not lead to %s", match[1])
		}
	}
}
