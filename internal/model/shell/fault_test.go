package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

var kindNames = map[FaultKind]string{
	NotFound: "NotFound", NotExecutable: "NotExecutable", NoInterpreter: "NoInterpreter", NoLoader: "NoLoader", WrongArch: "WrongArch",
	Unsupported: "Unsupported", Syntax: "Syntax", UnsetVariable: "UnsetVariable", NoSource: "NoSource", NoDirectory: "NoDirectory",
	Unreadable: "Unreadable", Denied: "Denied", ReadOnly: "ReadOnly", Exists: "Exists", IsDirectory: "IsDirectory", BadData: "BadData",
	SameFile: "SameFile", Unprivileged: "Unprivileged", Refused: "Refused",
}

// summary gives the status, and then each fault with its word and what is set of it.
func summary(r *Result) string {
	parts := []string{map[vfs.Truth]string{vfs.Yes: "succeeds", vfs.No: "fails", vfs.Maybe: "unknown"}[r.Succeeds]}
	if r.Endless {
		parts[0] = "endless"
	}
	for _, f := range r.Faults {
		part := []string{kindNames[f.Kind] + " " + f.Word.Text}
		for _, flag := range []struct {
			set  bool
			name string
		}{{f.Fatal, "fatal"}, {!f.Certain, "uncertain"}, {f.Guarded, "guarded"}, {f.Removing, "removing"}} {
			if flag.set {
				part = append(part, flag.name)
			}
		}
		if f.Cause != nil {
			part = append(part, "after "+f.Root().Word.Text)
		}
		parts = append(parts, strings.Join(part, ", "))
	}
	return strings.Join(parts, "; ")
}

// examples are also run for real, by TestExamplesAgainstRealShells.
var examples = []struct {
	in           container
	script, want string
}{
	// Each kind of fault, and what looks like it.
	{debian, "helm version", "fails; NotFound helm, fatal"},
	{debian, "/app/dangling", "fails; NotFound /app/dangling, fatal"},
	{debian, "sh /config/gone.sh", "fails; NotFound /config/gone.sh, fatal"},
	{debian, "/app/conf", "fails; NotExecutable /app/conf, fatal"},
	{debian, "/config/env.sh", "fails; NotExecutable /config/env.sh, fatal"},
	{debian, "sh /config/env.sh", "succeeds"},
	{debian, "echo '#!/bin/bash' > a; chmod +x a; ./a", "fails; NoInterpreter ./a, fatal"},
	{debian, "echo '#!/usr/bin/env python' > a; chmod +x a; ./a", "fails; NoInterpreter ./a, fatal"},
	{debian, "echo '#!/usr/bin/env sh' > a; chmod +x a; ./a", "succeeds"},
	{debian, "set -u; echo $NAME", "fails; UnsetVariable $NAME, fatal"},
	{debian, `set -u; echo "${NAME:-}" "$EMPTY" "$@"`, "succeeds"},
	{debian, ": ${EMPTY:?}", "fails; UnsetVariable ${EMPTY:?}, fatal"},
	{debian, "cp /app/gone .", "fails; NoSource /app/gone, fatal"},
	{debian, "cp /app/*.jar .", "fails; NoSource /app/*.jar, fatal"},
	{debian, "cp /app/lib/*.so .", "succeeds"},
	{debian, "cp -P /app/link . && cat link", "fails; NoSource link, fatal"},
	{debian, "cp /app/link . && cat link", "succeeds"},
	{debian, "cp /app/tool bin/tool", "fails; NoDirectory bin/tool, fatal"},
	{debian, "cp /app/tool bin/", "fails; NoDirectory bin/, fatal"},
	{debian, "install -D /app/tool bin/tool", "succeeds"},
	{debian, "cd bin", "fails; NoDirectory bin, fatal"},
	{debian, "cp old .", "fails; SameFile old, fatal"},
	{busybox, "cp -f old ./old", "fails; SameFile old, fatal"},
	{debian, "cp -n old .", "unknown"},
	{debian, "install old .", "fails; SameFile old, fatal"},
	{debian, "mv old .", "fails; SameFile old, fatal"},
	{busybox, "mv old .", "succeeds"},
	{debian, "cp /app/lib .", "fails; IsDirectory /app/lib, fatal"},
	{debian, "echo > dir", "fails; IsDirectory dir, fatal"},
	{debian, "rm dir", "fails; IsDirectory dir, fatal"},
	{debian, "mkdir dir", "fails; Exists dir, fatal"},
	{debian, "mkdir -p dir", "succeeds"},
	{debian, "ln -s /app/tool old", "fails; Exists old, fatal"},
	{debian, "ln -sf /app/tool old", "succeeds"},
	{debian, "mktemp -p /config", "fails; ReadOnly /config/tmp.XXXXXX1, fatal"},
	{debian, "touch /config/a", "fails; ReadOnly /config/a, fatal"},
	{debian, "chmod +x /config/env.sh", "fails; ReadOnly /config/env.sh, fatal"},
	{debian, "cat /app/secret", "succeeds"},
	{debian.asApp(), "cat /app/secret", "fails; Unreadable /app/secret, fatal"},
	{debian.asApp(), "cp /app/private/key .", "fails; Unreadable /app/private/key, fatal"},
	{debian.asApp(), "touch /app/a", "fails; Denied /app/a, fatal"},
	{debian.asApp(), "touch /tmp/a shared/a", "succeeds"},
	{debian.asApp(), "chmod +x /app/conf", "fails; Denied /app/conf, fatal"},
	{debian.asApp(), "chown root old", "fails; Denied old, fatal"},
	{debian.asApp(), "chown app:app old", "succeeds"},
	{debian.asApp(), "mv /app/tool .; test -x tool", "succeeds; Denied /app/tool, removing"},
	{debian.asApp(), "cp -a /app/lib/. .", "fails; Denied ./., fatal"},
	{debian.asApp(), "cp -r /app/lib/. .", "succeeds"},
	{debian, "sed s/a/b/ gone > a", "fails; NoSource gone, fatal"},
	{debian, "cp old $DIR", "fails; NoDirectory , fatal"},
	{debian, "cp $FILE dir", "fails; NoSource , fatal"},
	{debian, "chown -R 1000 $DIR", "fails; NoSource , fatal"},
	{debian, "cp $OPTIONS old a", "succeeds"},
	{debian, `sh -c 'exec "$0" "$@"' helm version`, "fails; NotFound helm, fatal"},

	// Scripts that work, though a part of them looks like a fault.
	{debian, "cp /config/setup.sh /home; PATH=$PATH:~/bin:~/; setup.sh", "succeeds"},
	{debian, `A="a:~/b"; [ "$A" = 'a:~/b' ]`, "succeeds"},
	{debian, "echo /data | grep -m 1 /data", "unknown"},
	{debian, "echo /data | grep -e a -e /data", "unknown"},
	{debian, "echo /data | grep $(echo -q | grep q) /data", "unknown"},
	{debian, "echo /data | grep --max-count 1 /data", "unknown"},
	{debian, "grep --quiet a /data", "fails; NoSource /data, fatal"},
	{debian, "grep -qe a /data", "fails; NoSource /data, fatal"},
	{debian, "wget -q " + downloads + "/kit.tgz && tar xzfC kit.tgz dir", "unknown"},
	{debian, "wget -q " + downloads + "/kit.zip && unzip -q '*.zip'", "unknown"},
	{debian, "unzip -q *.zip", "fails; NoSource *.zip, fatal"},
	{debian, "env node.name=a cat old", "succeeds"},
	{debian, "sort -uo new old; cat new", "unknown"},
	{debian, "for i in 1; do while break; do :; done; touch a; done; cat a", "unknown"},
	{debian, "PWD=$(pwd); cd dir; cat $PWD/inner", "succeeds"},
	{debian, "CDPATH=/app; cd lib", "unknown"},
	{debian, "A=old; export A=gone B=$A; cat $B", "unknown"},
	{debian, "wget -q -O z.gz " + downloads + "/kit.tgz && gunzip -c z >plain", "unknown"},
	{debian, "sed -ie s/a/b/ old; cat olde", "unknown"},
	{debian, `echo a | { read A 3<old; [ "$A" = a ]; }`, "succeeds"},

	// Which faults end the script.
	{debian, "cat gone; true", "succeeds; NoSource gone"},
	{debian, "set -e; cat gone; true", "fails; NoSource gone, fatal"},
	{debian, "set -e; cat gone && true; true", "succeeds; NoSource gone"},
	{debian, "set -e; cat gone | cat", "succeeds; NoSource gone"},
	{fedora, "set -o pipefail; cat gone | cat", "fails; NoSource gone, fatal"},
	{debian, "set -e; X=$(cat gone); true", "fails; NoSource gone, fatal"},
	{debian, "set -e; export X=$(cat gone)", "succeeds; NoSource gone"},
	{debian, "set -e; f() { cat gone; true; }; f", "fails; NoSource gone, fatal"},
	{debian, "exec cat gone; true", "fails; NoSource gone, fatal"},
	{debian, "trap 'exit 0' EXIT; cat gone", "succeeds; NoSource gone"},
	{debian, "until helm version; do :; done", "endless; NotFound helm, guarded"},

	// Which faults the script expects.
	{debian, "cat gone || true", "succeeds; NoSource gone, guarded"},
	{debian, "cat gone 2>/dev/null; true", "succeeds; NoSource gone, guarded"},
	{debian, "cat gone; [ $? = 0 ] || true", "succeeds; NoSource gone, guarded"},
	{debian, "if [ -f gone ]; then cat gone; fi", "succeeds; NoSource gone, guarded"},
	{debian, "[ -f gone ] || exit 1", "fails; NoSource gone, fatal, guarded"},
	{debian, "command -v helm || true", "succeeds; NotFound helm, guarded"},

	// Which faults happen on every path.
	{debian, "if grep -q a old; then cat gone; fi; true", "succeeds; NoSource gone, uncertain"},
	{debian, "if grep -q a old; then touch a; fi; cat gone", "fails; NoSource gone, fatal"},
	{debian, "grep -q a old || exit 1; cat gone; true", "unknown; NoSource gone"},
	{debian, "cat gone; " + strings.Repeat("grep -q a old && touch a; ", 12), "unknown; NoSource gone"},
	{debian, "/app/tool; cat gone", "unknown"},
	{debian.asApp(), "/app/tool; cat /app/gone", "fails; NoSource /app/gone, fatal"},

	// Which fault explains another.
	{debian, "cp /app/gone a; chmod +x a", "fails; NoSource /app/gone; NoSource a, fatal, after /app/gone"},
	{debian, "cp /app/gone a; chmod +x b", "fails; NoSource /app/gone; NoSource b, fatal"},
	{debian, "cp gone /mnt/d/ || true; cp old /mnt/d", "fails; NoSource gone, guarded; NoDirectory /mnt/d, fatal"},
	{debian, "cp -r gone d; cp old d/a", "fails; NoSource gone; NoDirectory d/a, fatal, after gone"},
	{debian, "cp old /mnt/d/a || true; cp old /mnt/d", "fails; NoDirectory /mnt/d/a, guarded; NoDirectory /mnt/d, fatal"},
	{debian, "cd bin; cat tool", "fails; NoDirectory bin; NoSource tool, fatal, after bin"},
	{busybox, "curl " + downloads + "/kit.tgz | tar xz", "fails; NotFound curl; BadData tar, fatal, after curl"},

	// Users and capabilities.
	{debian.with(setIDs), "gosu app touch a", "succeeds"},
	{debian, "gosu app touch /app/a", "fails; Denied /app/a, fatal"},
	{debian.with(linux.CapSetuid), "gosu app touch a", "fails; Unprivileged gosu, fatal"},
	{debian.with(linux.CapSetgid), "gosu root touch a", "succeeds"},
	{debian.asApp(), "gosu app touch a", "fails; Unprivileged gosu, fatal"},
	{busybox.asApp(), "su -c 'touch a' app", "fails; Unprivileged su, fatal"},
	{busybox, "exec su -c 'cat gone' app", "fails; NoSource gone, fatal"},
	{debian, "exec runuser -u app -- cat /app/secret", "fails; Unreadable /app/secret, fatal"},
	{debian.with(0), "setpriv --reuid=app --regid=app --clear-groups touch a", "fails; Unprivileged setpriv, fatal"},
	{debian.with(setIDs), "chroot --userspec=app / touch /tmp/a", "fails; Unprivileged chroot, fatal"},
	{debian.asApp(), "useradd other", "fails; Unprivileged useradd, fatal"},
	{debian.asApp(), "id other >/dev/null 2>&1 || useradd other", "fails; Unprivileged useradd, fatal"},
	{debian.asApp(), "getent passwd other || useradd other", "fails; Unprivileged useradd, fatal"},
	{debian.asApp(), "id app >/dev/null || useradd app", "succeeds"},
	{debian.asApp(), "usermod -o -u 1000 app", "unknown"},
	{debian.with(0), "install -d -o app new", "fails; Denied new, fatal"},
	{debian.with(0), "touch /home/a", "fails; Denied /home/a, fatal"},
	{debian.with(linux.CapChown), "chown app /tmp/roots; chmod 600 /tmp/roots", "fails; Denied /tmp/roots, fatal"},
	{debian.with(0), `find dir ! -user app -exec chown app {} +`, "succeeds"},
	{debian.with(0), `find /tmp -type f ! -user app -exec chown app {} +`, "fails; Denied /tmp/roots, fatal"},
	{debian.with(0), `find /tmp -type f -exec chown app {} \;`, "succeeds; Denied /tmp/roots"},
	{debian.with(0), "/app/tool; gosu app true", "fails; Unprivileged gosu, fatal"},

	// Scripts that give up.
	{debian, `[ -n "$NAME" ] || exit 1`, "fails; Refused exit, fatal"},
	{debian, `f() { [ -n "$NAME" ] || return 3; }; set -e; f; true`, "fails; Refused return, fatal"},
	{debian, "grep -q a old || exit 1", "unknown"},
	{debian, "/app/tool; exit 1", "fails"},
	{debian, "set -- a b; while [ $# -gt 0 ]; do shift; done", "succeeds"},

	// Dialects.
	{debian, "if true; then", "fails; Syntax t, fatal"},
	{debian, "(true) é", "fails; Syntax é, fatal"},
	{debian, "exit 0\nfi", "succeeds"},
	{debian, "exit 0; fi", "fails; Syntax f, fatal"},
	{debian, "set -o pipefail", "fails; Unsupported pipefail, fatal"},
	{busybox, "set -o pipefail", "succeeds"},
	{debian, "source /config/env.sh", "fails; Unsupported source, fatal"},
	{busybox, "source /config/env.sh", "succeeds"},
	{debian, "[[ -f old ]]", "fails; Unsupported [[, fatal"},
	{fedora, "[[ -f old && $DEST == /vol/* ]]", "succeeds"},
	{debian, "[ a == a ]", "fails; Unsupported ==, fatal"},
	{busybox, "[ a == a ]", "succeeds"},
	{busybox, "A=(a b)", "fails; Unsupported (a b), fatal"},
	{busybox, "echo > /dev/tcp/127.0.0.1/0", "fails; Unsupported /dev/tcp/127.0.0.1/0, fatal"},
	{busybox, "cat <<< a", "fails; Unsupported <<< a, fatal"},
	{debian, "echo ${DEST/a/b}", "fails; Unsupported ${DEST/a/b}, fatal"},
	{debian, "false && echo ${DEST/a/b}; true", "succeeds"},
	{busybox, "echo ${DEST/a/b}", "succeeds"},
	{busybox, "echo ${DEST^^}", "fails; Unsupported ${DEST^^}, fatal"},
	{debian, "function f { true; }", "fails; Unsupported f, fatal"},
	{debian, "function f {\nexit 0\n}", "unknown; Unsupported f"},
	{busybox, "function f { true; }; f", "succeeds"},
	{busybox, "mkdir -p d/{a,b}", "succeeds; Unsupported d/{a,b}"},
	{fedora, "mkdir -p d/{a,b} && cd d/b", "succeeds"},
	{busybox, "cp --update=none old a", "fails; Unsupported --update=none, fatal"},
	{busybox, "rm --force old", "fails; Unsupported --force, fatal"},
	{debian, "rm --force old", "succeeds"},
	{busybox, "touch kit; wget -q " + downloads + "/kit", "fails; Exists " + downloads + "/kit, fatal"},
	{busybox, "wget -qP d " + downloads + "/kit", "fails; NoDirectory d/kit, fatal"},
	{debian, "wget -qP d " + downloads + "/kit && test -f d/kit", "succeeds"},
}

func TestExamples(t *testing.T) {
	for _, test := range examples {
		if got := summary(test.in.run(t, test.script)); got != test.want {
			t.Errorf("%q in %v:\n got %s\nwant %s", test.script, test.in, got, test.want)
		}
	}
}

func TestAnUnknownImageHasNoFaults(t *testing.T) {
	for script, want := range map[string]string{
		"helm version":                        "unknown",
		"cp /opt/tool . && ./tool":            "unknown",
		"set -o pipefail; [[ -f /a ]]":        "unknown",
		"cp --update=none /opt/tool .":        "unknown",
		"cd /opt; touch ../vol/a; cat /vol/a": "unknown",
		"cat /vol/gone":                       "fails; NoSource /vol/gone, fatal",
		"cp /opt/tool /config":                "fails; ReadOnly /config/tool, fatal",
	} {
		if got := summary(Run(debian.processOf(nil), commandLine(t, "sh", "-c", script))); got != want {
			t.Errorf("%q:\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestCommandLines(t *testing.T) {
	facts := debian.facts()
	for name, program := range map[string]image.Program{
		"app/musl": {ELF: true, Loader: "/lib/ld-musl-x86_64.so.1"}, "app/arm": {ELF: true, Arch: "arm64"}, "app/386": {ELF: true, Arch: "386"},
		"app/crlf": {Interpreter: "/bin/sh\r"}, "usr/bin/tini": {ELF: true}, "usr/bin/apk": {ELF: true}, "usr/bin/git": {ELF: true},
		"usr/bin/java": {ELF: true}, "usr/bin/python3": {ELF: true}, "usr/bin/test": {ELF: true}, "app/main.py": {},
	} {
		facts.Files.Put("/"+name, image.File{Mode: 0o755, Program: program})
	}
	for _, test := range []struct {
		in   container
		argv []string
		want string
	}{
		{debian, []string{"/app/musl"}, "fails; NoLoader /app/musl, fatal"},
		{debian, []string{"/app/arm"}, "fails; WrongArch /app/arm, fatal"},
		{debian, []string{"/app/386"}, "unknown"},
		{debian, []string{"/app/crlf"}, "fails; NoInterpreter /app/crlf, fatal"},
		{debian, []string{"python3", "-u", "main.py"}, "fails; NotFound main.py, fatal"},
		{debian, []string{"python3", "-u", "/app/main.py"}, "unknown"},
		{debian, []string{"python3", "-m", "main.py"}, "unknown"},
		{debian, []string{"java", "-Xmx1g", "-jar", "app.jar"}, "fails; NotFound app.jar, fatal"},
		{debian, []string{"java", "-cp", "app.jar", "Main"}, "unknown"},
		{debian, []string{"sh", "-c", "/usr/bin/test a == a && env test a == a -a b == b"}, "succeeds"},
		{debian, []string{"cp old a"}, "fails; NotFound cp old a, fatal"},
		{debian, []string{"cp", "$DEST/inner", "a"}, "fails; NoSource $DEST/inner, fatal"},
		{debian, []string{"tini", "--", "env", "A=gone", "sh", "-c", "cat $A"}, "fails; NoSource gone, fatal"},
		{debian, []string{"sh", "-ec", `cat "$1"; true`, "name", "gone"}, "fails; NoSource gone, fatal"},
		{debian, []string{"sh", "-c", "cat " + Unknown}, "unknown"},
		{debian, []string{"/config/setup.sh", "/config/a"}, "fails; ReadOnly /config/a, fatal"},
		{debian, []string{"sh", "-c", "apk add helm && helm version"}, "unknown"},
		{debian, []string{"sh", "-c", "apk add helm && cat /vol/gone"}, "fails; NoSource /vol/gone, fatal"},
		{debian.asApp(), []string{"apk", "add", "helm"}, "fails; Denied apk, fatal"},
		{debian, []string{"git", "clone", "https://git.example/a", "dir"}, "fails; Exists dir, fatal"},
		{debian, []string{"git", "clone", "https://git.example/a", "new"}, "succeeds"},
		{debian, []string{"sh", "-ec", "for i in 1 2; do cd /vol; git clone https://git.example/a.git; cd a; git checkout v1; done"}, "fails; Exists a, fatal"},
	} {
		if got := summary(Run(test.in.processOf(facts), commandLine(t, test.argv...))); got != test.want {
			t.Errorf("%q:\n got %s\nwant %s", test.argv, got, test.want)
		}
	}
}

func TestAnotherProcessMayWriteWhileThisOneWaits(t *testing.T) {
	p, argv := debian.process(), commandLine(t, "sh", "-c", "while [ ! -f ready ]; do :; done")
	if r := Run(p, argv); !r.Endless {
		t.Errorf("alone, got %s", summary(r))
	}
	if p.Concurrent = true; summary(Run(p, argv)) != "unknown" {
		t.Errorf("concurrent, got %s", summary(Run(p, argv)))
	}
}

func TestAnEarlierContainerExplainsOnlyWhatIsShared(t *testing.T) {
	p := debian.process()
	p.Earlier = debian.run(t, "cp /app/gone /vol/a; cp /app/lost /tmp/a").Faults
	want := "fails; NoSource /vol/a, fatal, after /app/gone; NoSource /tmp/a"
	if got := summary(Run(p, commandLine(t, "cat", "/vol/a", "/tmp/a"))); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestValues(t *testing.T) {
	for script, want := range map[string]string{
		`echo "$(uname -m | sed 's/x86_64/amd64/')" $(uname -s) $(id -u) $(which cp)`: "amd64 Linux 0 /usr/bin/cp\n",
		`echo ${DEST##*/} ${DEST%/*} ${#DEST} ${EMPTY:-a} ${EMPTY-b} ${DEST:+c}`:      "dir /vol 8 a c\n",
		`X='a  b'; printf '%s|%s|%s\n' $X "$X"`:                                       "a|b|a  b\n",
		`f() { local X=$1; echo $# $X; }; X=a; f b c; echo $X`:                        "2 b\na\n",
		`case $(uname -m) in aarch64) echo arm;; x86*|amd64) echo intel;; esac`:       "intel\n",
		`N=0; while [ $N -lt 3 ]; do N=$((N+1)); done; echo $N`:                       "3\n",
		`cd /app/lib; echo * "*" $PWD`:                                                "one.so two.so * /app/lib\n",
		". /config/env.sh; cat <<-E\n\t$X \\$X\nE":                                    "sourced $X\n",
		`echo $(cat /app/conf)`:                                                       Unknown,
		`echo 'a\tb'`:                                                                 Unknown,
	} {
		got := Unknown
		if content := inVolume(debian.run(t, fmt.Sprintf("{ %s\n} > /vol/out", script)), "out").Node.Content; content != nil {
			got = content.Text
		}
		if got != want {
			t.Errorf("%q prints %q, want %q", script, got, want)
		}
	}
}

func TestWritesAreListedOnce(t *testing.T) {
	var got []string
	for _, w := range debian.run(t, "cp /app/tool dir; echo > /tmp/a; echo >> /tmp/a; chown app /tmp/a; rm old").Writes {
		got = append(got, fmt.Sprint(w.Place.Path, " ", w.OnlyAttributes))
	}
	if want := []string{"/vol/dir/tool false", "/tmp/a false", "/tmp/a true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCopiesAreListedEvenWhenNotFollowed(t *testing.T) {
	got := debian.run(t, `F=/app/tool; cp "$F" old dir/; install -m 755 gone /tmp/a; cp -u -t /tmp a; mv a "$(cat /app/conf)"`).Copies
	want := []Copy{{"/app/tool", "/vol/dir"}, {"/vol/old", "/vol/dir"}, {"/vol/gone", "/tmp/a"}, {"/vol/a", "/tmp"}, {"/vol/a", Unknown}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBashValues(t *testing.T) {
	for script, want := range map[string]string{
		`N=DEST; echo "${!N} ${DEST:0:4} ${DEST//r/x} ${DEST^^}"`:                            "/vol/dir /vol /vol/dix /VOL/DIR\n",
		`A=(a "b c"); A+=(d); printf '%s|%s|%s|%s\n' "${A[@]}" ${#A[@]}`:                     "a|b c|d|3\n",
		`while IFS== read -r K V; do echo "$V$K"; done < <(echo a=b; echo c=d=e)`:            "ba\nd=ec\n",
		`f() { declare -g "$1=${2:-none}"; echo "${FUNCNAME[0]}"; }; f X; echo $X`:           "f\nnone\n",
		`find /app/lib -name '*.so' -type f; echo $(id -un) $(stat -c %U:%a /home) $(umask)`: "/app/lib/one.so\nroot app:755 0022\n",
	} {
		content := inVolume(fedora.run(t, fmt.Sprintf("{ %s\n} > /vol/out", script)), "out").Node.Content
		if content == nil || content.Text != want {
			t.Errorf("%q prints %+v, want %q", script, content, want)
		}
	}
}
