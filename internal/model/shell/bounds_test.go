package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/model/vfs"
)

// filled repeats a piece of script up to about the size limit.
func filled(piece string) string {
	return strings.Repeat(piece, (maxScript-1024)/len(piece))
}

// nest is filled for a piece that needs closing.
func nest(opening, closing string) string {
	n := (maxScript - 1024) / len(opening+closing)
	return strings.Repeat(opening, n) + " : " + strings.Repeat(closing, n)
}

func numbered(n int, piece string) string {
	var script strings.Builder
	for i := range n {
		script.WriteString(strings.ReplaceAll(piece, "#", strconv.Itoa(i)))
	}
	return script.String()
}

// forever runs a body a billion times.
func forever(body string) string {
	return strings.Repeat("for i in 0 1 2 3 4 5 6 7 8 9; do ", 9) + body + strings.Repeat("\ndone", 9)
}

// large sets X to 32 KiB of a two-letter text.
func large(text string) string {
	return "X='" + text + "'; " + strings.Repeat("X=$X$X; ", 14)
}

// excessive holds scripts that no bounded model can follow to their end.
func excessive() map[string]string {
	return map[string]string{
		"too long":             strings.Repeat(":\n", maxScript),
		"open brackets":        strings.Repeat("(", 200_000),
		"subshells":            nest("( ", " )"),
		"hidden brackets":      nest(`(:")";`, ")"),
		"ifs":                  filled("if "),
		"whiles":               nest("while ", ";do :;done"),
		"substitutions":        nest(`"$(`, `)"`),
		"defaults":             nest("${a:-", "}"),
		"negations":            "[[ " + filled("! ") + "a ]]",
		"signs":                "echo $((" + filled("- ") + "1))",
		"sums":                 "echo $((" + filled("1+") + "1))",
		"ands":                 filled(":&&") + ":",
		"pipes":                filled(":|") + ":",
		"functions":            filled("f()"),
		"an error at the end":  filled(":;") + ")",
		"recursion":            "f() { f; f; }; f",
		"fork bomb":            "f() { f | f; }; f",
		"eval":                 `X='eval "$X"; eval "$X"'; eval "$X"`,
		"source":               "echo '. ./a; . ./a' > a; . ./a",
		"shells":               "echo 'sh a; sh a' > a; sh a",
		"traps":                `X='trap "$X" EXIT; (eval "$X")'; eval "$X"`,
		"loops":                forever(":"),
		"branches":             numbered(5000, "if grep -q a old; then touch #; fi\n"),
		"doubled text":         "X=a; " + forever("X=$X$X"),
		"doubled file":         forever("cat old old > a; mv a old"),
		"doubled parameters":   "set -- a; " + forever(`set -- "$@" "$@"`),
		"doubled tree":         "mkdir a; " + forever("cp -r a b; mv b a/$N; N=$((N+1))"),
		"repeated text":        large("a ") + "echo " + strings.Repeat("$X", 100_000),
		"split text":           large("a ") + forever(": $X"),
		"printed text":         large("ab") + "Y=$(" + forever("echo $X") + ")",
		"small prints":         large("ab") + "Y=$(echo $X; " + forever("echo") + ")",
		"appended text":        large("ab") + "echo $X > a; " + forever("echo >> a"),
		"braces":               forever("echo " + strings.Repeat("{a,b}", 15)),
		"nested braces":        forever("echo " + strings.Repeat("{a,", 40_000) + strings.Repeat("}", 40_000)),
		"sequence":             forever("echo {1..99999999999}"),
		"patterns":             large("ab") + forever("case $X in "+strings.Repeat("*a", 500)+") ;; esac"),
		"trimming":             "X=" + strings.Repeat("a", 1000) + "; " + forever(": ${X##"+strings.Repeat("*a", 400)+"b}"),
		"globs":                numbered(50, "ln -s . l#; ") + forever(": */*/*/*/*/*"),
		"many files":           numbered(10_000, "touch #;") + forever("missing"),
		"many files at once":   "touch " + numbered(30_000, "# ") + "; " + forever(":"),
		"many forgotten files": numbered(300, "touch #;") + forever("/app/tool"),
		"many variables":       numbered(5000, "V#=;") + forever("(:); sh -c :"),
		"many faults":          "cat " + numbered(30_000, "# ") + "; " + forever(":"),
		"many downloads":       forever("N=$((N+1)); wget -qO a http://host/$N"),
		"many redirections":    forever(":" + strings.Repeat(" >a", 50_000)),
		"deep path":            large("a/") + "/app/tool; " + forever("mkdir -p $X; touch $X/a"),
		"deep directory":       forever("mkdir a; cd a"),
		"deep tree":            "mkdir a; " + forever("mkdir b; mv a b; mv b a"),
		"long links":           large("./") + "ln -s ${X}a a; " + forever("cat a"),
		"long search path":     large("a:") + "PATH=$X; " + forever("missing"),
		"wrappers":             forever(strings.Repeat("env ", 50_000) + "true"),
		"options":              large("vv") + forever("rm -f -$X a"),
		"sed":                  forever("echo a | sed '" + strings.Repeat("s/a/a/;", 30_000) + "s/a/b/'"),
		"merged branches":      forever(`N=$((N+1)); grep -q a old && eval "V$N=$N"; echo $N; ` + strings.Repeat("echo $DEST; grep -q a old && X=a; ", 500)),
		"find":                 forever("mkdir -p a/b; find . -exec find . -exec touch {} + \\;"),
		"here-documents":       forever("cat > a <<-E\n" + strings.Repeat("\ta\n", 50_000) + "E"),
	}
}

func TestExcessiveScriptsBecomeUnknown(t *testing.T) {
	for name, script := range excessive() {
		t.Run(name, func(t *testing.T) {
			if r := fedora.run(t, script); r.Succeeds == vfs.Yes || r.Succeeds == vfs.Maybe && !r.RanUnknown {
				t.Errorf("the model claims to have followed it, with the answer %d", r.Succeeds)
			}
		})
	}
}

func TestLongPlainScriptsAreFollowed(t *testing.T) {
	for _, script := range []string{
		numbered(100, "cp /app/tool /vol/tool# && ") + "true",
		numbered(2000, "echo step # of many\n"),
		"for i in " + numbered(100, "# ") + "; do mkdir -p d/$i; echo $i > d/$i/id; done",
	} {
		if r := debian.run(t, script); r.Succeeds != vfs.Yes || r.RanUnknown {
			t.Errorf("gave up on %.40q", script)
		}
	}
}

func BenchmarkExcessiveScripts(b *testing.B) {
	all := excessive()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			argv := commandLine(b, "sh", "-c", all[name])
			for b.Loop() {
				Run(fedora.process(), argv)
			}
		})
		b.Run(name+" in the image", func(b *testing.B) {
			argv := commandLine(b, "sh", "-c", all[name])
			argv[2] = FromImage(all[name], argv[2].At.Value)
			for b.Loop() {
				Run(fedora.process(), argv)
			}
		})
	}
}

func BenchmarkInstallScript(b *testing.B) {
	argv := commandLine(b, "sh", "-ec", `
		case "$(uname -m)" in x86_64) arch=amd64 ;; *) arch=arm64 ;; esac
		for tool in helm sops kbld; do
			[ -x "bin/$tool" ] && continue
			mkdir -p bin
			wget -qO "bin/$tool" "https://downloads.example.com/$tool-linux-$arch"
			chmod +x "bin/$tool"
		done`)
	b.ReportAllocs()
	for b.Loop() {
		if r := Run(debian.process(), argv); len(r.Downloads) == 0 {
			b.Fatal("the script was not followed")
		}
	}
}
