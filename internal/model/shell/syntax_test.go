package shell

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the tests that generate scripts")
	scripts = flag.Int("scripts", 300, "how many scripts each of those tests generates")
)

var dialects = []Dialect{Dash, Bash, Ash}

// reallyParses asks a real shell, which runs nothing under -n.
func reallyParses(t *testing.T, d Dialect, script string) bool {
	t.Helper()
	argv := []string{string(d), "-n", "-c", script}
	if d == Ash {
		argv = append([]string{"busybox"}, argv...)
	}
	return exec.Command(testenv.Program(t, argv[0]), argv[1:]...).Run() == nil
}

func TestCommonSyntaxErrorsAreFound(t *testing.T) {
	for _, script := range []string{
		`echo "a`, `echo 'a`, "echo $(a", "echo ${a", "(a", "{ a; ", "{ a }", "a &&", "a ||", "a |", "&& a", "a\n| b", "a; ; b", "a;;", "a >",
		"if a; then b", "if a; b; fi", "if a then b fi", "if a; then b fi", "if a; then fi", "then", "a; fi", "a; done", "a; }", "esac",
		"for a in b c do d; done", "for a in b; do c", "while a; b; done", "while a; do done", "case a b) c;; esac", "case a in b) c;;",
		"echo (a)", "echo a (b)", "a)", "if a; then b; fi c", "if a; then b; fi if c; then d; fi", "cat <<E\na\nE\nif a; then b",
	} {
		if parseScript(script).Invalid == nil {
			t.Errorf("%q is not found invalid", script)
		}
		for _, d := range dialects {
			if reallyParses(t, d, script) {
				t.Errorf("%s parses %q", d, script)
			}
		}
	}
}

// checkRefusals holds what the model says of a script's syntax against the real shells.
func checkRefusals(t *testing.T, script string) (refused bool) {
	t.Helper()
	sc := parseScript(script)
	for _, d := range dialects {
		complaint := sc.rejection(d).feature
		if sc.Invalid != nil {
			complaint = sc.Invalid.Text
		}
		if complaint != "" && reallyParses(t, d, script) {
			t.Errorf("%s parses %q, of which the model says: %s", d, script, complaint)
		}
		refused = refused || complaint != ""
	}
	return refused
}

func TestOddSyntaxRaisesNoFalseAlarm(t *testing.T) {
	for _, script := range []string{
		"cat <<E\n$(if)\nE", "cat <<E\nunclosed", "echo `if a; then b`", "echo `fi`", "echo ${a b}", "echo ${}", "echo ${a", "((a); (b))",
		"echo $((a) )", "echo $((1 +))", "a[b c", "a[", "export a-b=c", "export a.b=(c)", "local", "let a=(", "[[ a", "[[ a b c ]]", "]]",
		"function", "time", "select", "coproc", "echo $[", "echo @(a)", "! ! a", "!", "a && ! b", "f() a", "for a do b; done", "a=b if",
		"echo \"${a:-'}\"", "echo $'a\\'", "echo $'a\\'b'", "case a in esac", "case a in (esac) b;; esac", "echo $(case a in a) b;; esac)",
		"echo $(# )\n)", "{ a; } >b", "if a; then (b) fi", "if a; then { b; } fi", "a &> b c", "a |& b", "echo {{ .Values.a }}", "a\\",
	} {
		checkRefusals(t, script)
	}
}

// TestDamagedScriptsAgainstRealShells damages generated scripts as typing and YAML's folding do.
func TestDamagedScriptsAgainstRealShells(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))
	debris := []string{"", "", " ", "\n", `"`, "'", "`", "(", ")", "{", "}", ";", "&", "|", "$", "\\", "#", "<", ">", "[", "!", " fi ", " do ", "${", "$("}
	refused := 0
	for range *scripts {
		script := derive(random, "compound", 5).String()
		for range 1 + random.IntN(2) {
			at := random.IntN(len(script) + 1)
			script = script[:at] + debris[random.IntN(len(debris))] + script[min(len(script), at+random.IntN(4)):]
		}
		if checkRefusals(t, strings.TrimLeft(script, "-+")) {
			refused++
		}
	}
	if t.Logf("the model refuses %d of %d", refused, *scripts); refused < *scripts/4 {
		t.Error("that is too few to prove anything")
	}
}
