package e2e

// Commit b0c0f07 wrote or accepted all that is in testdata/compatible. Users may rely on it, so those files never change.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/fn"
)

const compatible = "testdata/compatible"

// Each name that fn exported keeps its type, or this file does not compile.
var (
	_ func([]byte, ...fn.Option) (*fn.Function, error)         = fn.New
	_ func([]byte) fn.Option                                   = fn.WithLock
	_ func(*fn.Function, []*yaml.RNode) ([]*yaml.RNode, error) = (*fn.Function).Filter
	_ func(*fn.Function, *framework.ResourceList) error        = (*fn.Function).Process
	_ func(*fn.Function) framework.Results                     = (*fn.Function).Results
	_ func(*fn.Function, resmap.ResMap) error                  = (*fn.Function).Transform
)

func TestOldConfigsLocksAndExitCodes(t *testing.T) { runScripts(t, compatible, "cat") }

// oldMatches returns the matches of a pattern in a file of testdata/compatible.
func oldMatches(t *testing.T, name, pattern string) [][]string {
	t.Helper()
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(readFile(t, filepath.Join(compatible, name)), -1)
	if len(matches) == 0 {
		t.Fatalf("%s has no match for %s", name, pattern)
	}
	return matches
}

func TestOldCommandsTakeTheirFlags(t *testing.T) {
	// The help names each flag's value by one of these words, and a switch has none.
	values := map[string]string{"": "true", "file": "a", "folder": "a", "level": "unsafe", "name": "json", "severity": "warning", "version": "1.33"}
	commands := map[string]string{"podmend": "podmend"}
	for _, match := range oldMatches(t, "help/podmend.txt", `(?m)^  (\w+)  +[A-Z]`) {
		commands[match[1]] = "podmend " + match[1]
	}
	delete(commands, "help")
	p := newProject(t)
	for name, command := range commands {
		line := []string{command}
		for _, flag := range oldMatches(t, "help/"+name+".txt", `(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\w+))?  `) {
			for spelling := range strings.FieldsSeq(flag[1] + " " + flag[2]) {
				line = append(line, spelling+"="+values[flag[3]])
			}
		}
		// The line has --help, which is heeded only once all flags are understood.
		p.expect(0, strings.Join(line, " "), "Usage:\n  "+command)
		p.expect(0, strings.Replace(command, "podmend", "podmend help", 1), "Usage:\n  "+command)
	}
}

func TestOldRulesKeepTheirNames(t *testing.T) {
	p := newProject(t)
	for _, rule := range oldMatches(t, "help/rules.txt", `(?m)^  ([a-z-]+) `) {
		p.expect(0, "podmend explain "+rule[1], "["+rule[1]+"]")
	}
}

func TestOldJSONKeysKeepTheirTypes(t *testing.T) {
	check := exec.CommandContext(t.Context(), podmend, "check", "--format=json", "--fail-on=never", ".")
	check.Dir = filepath.Join(compatible, "report")
	report, err := check.Output()
	if err != nil {
		t.Fatal(err)
	}
	var old, now any
	if err := errors.Join(json.Unmarshal([]byte(readFile(t, check.Dir+".json")), &old), json.Unmarshal(report, &now)); err != nil {
		t.Fatal(err)
	}
	got := typesByPath("", now)
	for path, want := range typesByPath("", old) {
		if got[path] != want {
			t.Errorf("%s was a %s, and is %q in:\n%s", path, want, got[path], report)
		}
	}
}

// typesByPath names the type of each value in decoded JSON. The items of a list share one path.
func typesByPath(path string, value any) map[string]string {
	types := map[string]string{path: fmt.Sprintf("%T", value)}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			maps.Copy(types, typesByPath(path+"."+key, child))
		}
	case []any:
		for _, item := range value {
			maps.Copy(types, typesByPath(path+"[]", item))
		}
	}
	return types
}
