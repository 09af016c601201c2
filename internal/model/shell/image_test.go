package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/model/vfs"
)

// runEntrypoint follows the image's /app/tool, with that text, on a manifest's args. Any variable may be set.
func (c container) runEntrypoint(tb testing.TB, text string, args ...string) *Result {
	tb.Helper()
	facts := c.facts()
	facts.Files.PutScript("/app/tool", "#!/bin/sh\n"+text)
	p := c.processOf(facts)
	p.Env.MayBeSet = func(name string) bool { return strings.HasPrefix(name, "MAYBE") }
	argv := commandLine(tb, append([]string{"/app/tool"}, args...)...)
	argv[0] = FromImage(argv[0].Text, argv[0].At.Value)
	return Run(p, argv)
}

func TestEntrypoints(t *testing.T) {
	var questions strings.Builder
	for i := range 200 {
		fmt.Fprintf(&questions, "if [ -n \"$MAYBE%d\" ]; then X%d=a; touch a%d; fi\n", i, i, i)
	}
	const refused = "fails; Unprivileged gosu, fatal"
	for _, test := range []struct{ name, script, want string }{
		{"many unknown conditions", questions.String() + "exec gosu app true", refused},
		{"a wait for someone else", "until grep -q a old; do :; done; exec gosu app true", refused},
		{"a watch over the server", "while grep -q a old; do :; done; exec gosu app true", "endless; Unprivileged gosu, uncertain"},
		{"a child that is abandoned", "(alias a=b); exec gosu app true", refused},
		{"a handler for errors", "set -e; trap 'echo failed' ERR; exec gosu app true", refused},
		{"a way out", `[ -z "$MAYBE" ] || exit 0; exec gosu app true`, "unknown; Unprivileged gosu, uncertain"},
		{"itself again, after an unknown program", `[ $# = 0 ] || exec gosu app true; /app/lib/one.so; exec "$0" again`, refused},
		{"itself again, once changed", `[ $# = 0 ] || exec gosu app true; echo exit > "$0"; exec "$0" again`, "unknown"},
		{"a refusal among guesses", `[ -z "$MAYBE" ] || exit 1; [ -n "$NAME" ] || exit 2`, "fails; Refused exit, fatal, uncertain"},
	} {
		if got := summary(fedora.with(0).runEntrypoint(t, test.script)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestARefusalNamesItsLineAndInputs(t *testing.T) {
	r := fedora.runEntrypoint(t, `for name in OLD DEST; do [ -z "${!name}" ] || found=1; done
		if [ -n "$found" ]; then
			echo >&2 "***"; echo >&2 "do not set that"
			exit 1
		fi`)
	f := r.Faults[0]
	line, _ := f.Call.ImageLine()
	if line != (ImageLine{"/app/tool", 5, "exit 1"}) || f.Detail != "do not set that" || !slices.Equal(f.Inputs, []Input{{Name: "DEST"}}) {
		t.Errorf("got %+v, %q, %+v", line, f.Detail, f.Inputs)
	}
}

func TestLaunches(t *testing.T) {
	r := fedora.runEntrypoint(t, `export A=a; B=b; [ -z "$MAYBE" ] || export C=c; exec gosu app "$@"`, "/app/lib/one.so", "serve")
	server := r.Launches[len(r.Launches)-1]
	if !server.Certain || server.User.UID != appUser || server.Call.InImage() || !r.ChangesUser {
		t.Errorf("got %+v", server)
	}
	for name, want := range map[string]vfs.Truth{"A": vfs.Yes, "B": vfs.No, "C": vfs.Maybe, "DEST": vfs.Yes} {
		if _, set := server.Getenv(name); set != want {
			t.Errorf("%s is set: %v, want %v", name, set, want)
		}
	}
}

func TestBashMayFirstReadAnUnknownFile(t *testing.T) {
	p, argv := fedora.process(), commandLine(t, "bash", "-c", `[ -n "$NAME" ] || exit 1`)
	argv[2] = FromImage(argv[2].Text, argv[2].At.Value)
	for file, want := range map[string]string{"": "fails; Refused exit, fatal", "/app/conf": "unknown"} {
		p.Env.Vars = map[string]string{"PATH": "/bin", "BASH_ENV": file}
		if got := summary(Run(p, argv)); got != want {
			t.Errorf("with BASH_ENV=%s: got %s, want %s", file, got, want)
		}
	}
}
