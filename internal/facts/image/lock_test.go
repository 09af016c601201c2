package image

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/podmend/podmend/internal/manifest"
)

func readLockText(text []byte) (Lock, error) {
	stream, err := manifest.Parse("lock.yaml", string(text))
	if err != nil {
		return Lock{}, err
	}
	if len(stream.Resources()) != 1 {
		return Lock{}, errors.New("not one document")
	}
	return ReadLock(stream.Resources()[0])
}

const lockStart = "apiVersion: podmend.dev/v1alpha1\nkind: ImageLock\nspec:\n  images:\n"

// lockOf reads a lock with the given entries, each a flow mapping less its braces.
func lockOf(t *testing.T, entries ...string) Lock {
	t.Helper()
	lock, err := readLockText([]byte(lockStart + "  - {" + strings.Join(entries, "}\n  - {") + "}\n"))
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

// released returns a lock in a format that users have. The file must never change.
func released(tb testing.TB) []byte {
	tb.Helper()
	text, err := os.ReadFile("testdata/v1alpha1.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func TestTheReleasedFormatKeepsItsMeaning(t *testing.T) {
	lock, err := readLockText(released(t))
	if err != nil {
		t.Fatal(err)
	}
	facts := lock.Images[0].Platforms[1]
	program := func(p Program) File { return File{Mode: 0o755, Program: p} }
	for path, want := range map[string]File{
		"/":                        {Type: Directory, Mode: 0o755},
		"/tmp":                     {Type: Directory, Mode: 0o1777},
		"/opt/app":                 {Type: Directory, Mode: 0o755, UID: 1000, GID: 100},
		"/bin/sh":                  {Type: Symlink, Mode: 0o777, Target: "busybox"},
		"/opt/app/pipe":            {Type: Special, Mode: 0o644},
		"/opt/app/$(a b)\n\x1b[0m": {Mode: 0o600},
		"/opt/app/é":               {Mode: 0o600},
		"/opt/app/opaque":          program(Program{}),
		"/opt/app/start":           program(Program{Interpreter: "/bin/sh -e\r"}),
		"/bin/[":                   program(Program{ELF: true, BusyBox: true}),
		"/bin/unread":              program(Program{ELF: true, LoaderUnknown: true}),
		"/bin/old":                 program(Program{ELF: true, Arch: "386"}),
		"/bin/curl":                program(Program{ELF: true, Loader: "/lib/ld-musl-aarch64.so.1"}),
	} {
		if got, presence := facts.Stat(path); got != want || presence != Present {
			t.Errorf("%q is %+v, want %+v", path, got, want)
		}
	}
	for path, want := range map[string]Presence{
		"/usr/bin/env": Absent, "/bin/bash": Absent, "/bin/curl/x": Absent,
		"/srv": Unknown, "/srv/x": Unknown, "/tmp/x": Unknown, "/opt/other": Unknown, "/bin/sh/x": Unknown,
	} {
		if _, got := facts.Stat(path); got != want {
			t.Errorf("the presence of %s is %d, want %d", path, got, want)
		}
	}
	if names, complete := facts.List("/"); !complete || !slices.Equal(names, []string{"bin", "opt", "srv", "tmp"}) {
		t.Errorf("/ lists %v, complete %v", names, complete)
	}
	if got := slices.Concat(facts.Named("start"), facts.Named("srv")); !slices.Equal(got, []string{"/opt/app/start"}) {
		t.Errorf("found by name: %v", got)
	}
	user, _ := facts.User("1000")
	gid, _ := facts.Group("wheel")
	if _, nobody := facts.User("nobody"); user.Name != "app" || gid != 10 || nobody != Absent {
		t.Errorf("got the user %+v, the group %d and a nobody of presence %d", user, gid, nobody)
	}
	config := Config{
		Entrypoint: []string{"/opt/app/start"}, Cmd: []string{"serve", "8080", "yes"}, Env: []string{"PATH=/bin"},
		User: "1000", WorkingDir: "/opt/app", Volumes: []string{"/srv"},
	}
	if facts.Arch != "arm64" || !reflect.DeepEqual(*facts.Config, config) || facts.Tools != (Tools{"dash", true, "1.36.1", true, "9.1"}) {
		t.Errorf("got %+v with %+v", facts, facts.Config)
	}
}

func TestALockIsWrittenAlikeHoweverItWasSaved(t *testing.T) {
	want := released(t)
	for name, text := range map[string][]byte{
		"as written":     want,
		"CRLF and a BOM": append([]byte("\ufeff"), bytes.ReplaceAll(want, []byte("\n"), []byte("\r\n"))...),
	} {
		lock, err := readLockText(text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, err := lock.Marshal(); err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\n\n"), []byte("\n")), want) {
			t.Errorf("%s: got (%v)\n%s", name, err, got)
		}
	}
}

func TestBadLocksAreRefusedWithTheirLine(t *testing.T) {
	entry := func(lines string) string { return lockStart + "  - name: app:1\n    " + lines + "\n" }
	files := func(line string) string { return entry("files: |\n      /bin\n        " + line) }
	for _, test := range []struct {
		text  string
		line  int
		cause string
	}{
		{"apiVersion: podmend.dev/v2\nkind: ImageLock\n", 1, "podmend.dev/v1alpha1"},
		{"apiVersion: podmend.dev/v1alpha1\nkind: ImageLock\nimages: []\n", 3, `"images"`},
		{"apiVersion: podmend.dev/v1alpha1\nkind: ImageLock\nspec: []\n", 3, "mapping"},
		{lockStart + "  - digest: " + digest1 + "\n", 5, "needs a name"},
		{lockStart + "  - name: App\n", 5, "not an image name"},
		{lockStart + "  - name: app@" + digest1 + "\n    digest: " + digest2 + "\n", 6, "differs"},
		{entry("digest: abc"), 6, "not a digest"},
		{entry("confg: {}"), 6, "config"},
		{entry("config: {env: [PATH]}"), 6, "NAME=value"},
		{entry("tools: {shell: zsh}"), 6, "ash, bash or dash"},
		{entry("platforms: [{arch: x86_64}]"), 6, "amd64"},
		{entry("platforms: [{arch: arm64}, {arch: arm64}]"), 6, "twice"},
		{entry("absent: image"), 6, "repository, tag, digest"},
		{entry("nearest: a b"), 6, "not a tag"},
		{entry("builds: [amd64]"), 6, "linux/amd64"},
		{entry("config: {ports: [http]}"), 6, "not a port"},
		{entry("scripts: {start.sh: x}"), 6, "clean absolute"},
		{entry("scripts: {/: x}"), 6, "not a regular file"},
		{files("elf caps=cap_chown: a"), 8, "not a value for caps"},
		{entry(`files: "exec: a"`), 6, "their directory"},
		{files("/usr/../bin"), 8, "clean absolute"},
		{files("/usr whole"), 8, "only the word complete"},
		{files("exec a"), 8, "colon"},
		{files("binary: a"), 8, "not a kind"},
		{files("exec to=b: a"), 8, "no attribute"},
		{files("maybe uid=1: a"), 8, "no attributes"},
		{files("exec mode=999: a"), 8, "not a value for mode"},
		{files("link: a"), 8, "needs its target"},
		{files("exec: a/b"), 8, "not a name"},
		{files("exec: a=b"), 8, "quote"},
		{files(`exec: "a`), 8, "quotes"},
	} {
		_, err := readLockText([]byte(test.text))
		fault, ok := errors.AsType[*manifest.Error](err)
		if !ok || fault.File != "lock.yaml" || fault.Line != test.line || !strings.Contains(fault.Message, test.cause) {
			t.Errorf("%s\ngave %v, want %q on line %d", test.text, err, test.cause, test.line)
		}
	}
}

func TestALockThatImpliesTooManyNamesIsRefused(t *testing.T) {
	entry := func(directories int) string {
		var text strings.Builder
		text.WriteString("  - name: app\n    platforms: [{arch: amd64}, {arch: arm64}]\n    files: |\n")
		for i := range directories {
			text.WriteString("      /" + strconv.Itoa(i) + strings.Repeat("/d", 1999) + "\n")
		}
		return text.String()
	}
	if _, err := readLockText([]byte(lockStart + entry(100) + entry(maxNames/4000))); err == nil || !strings.Contains(err.Error(), "names") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestAnImagesTextStaysText(t *testing.T) {
	odd := []string{"", " ", "\n", "\t", "\r", "<<", "~", "yes", "1e3", "0o7", "1:2", "---", "#", ": ", "- ", "users", "\x1b[2J", "\u0085", "\u2028", "\ufeff", "a"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(odd), 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	checkSeeded(t, func(t *rapid.T) {
		s := text.Draw(t, "text")
		want := &Facts{
			Config:   &Config{Cmd: []string{s}, Env: []string{s + "=" + s}, User: s, WorkingDir: s},
			Accounts: Accounts{Users: []User{{Name: s, Home: s}}, Groups: map[string]int64{s: 1}},
		}
		got := saved(t, Entry{Ref: Ref{Registry: dockerHub, Repository: "team/app", Tag: "1"}, Platforms: []*Facts{want}}, nil).Platforms[0]
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v with %+q", got, got.Config)
		}
	})
}

func TestAScriptReadsBackExactly(t *testing.T) {
	odd := []string{"\n", "\n", "\n", "a", "a", " ", "\t", "\r", "#", "---", "é", "\x1b", "\u0085", "\u2028", "\ufeff", "😀", `"`, `\`}
	checkSeeded(t, func(t *rapid.T) {
		want := strings.Join(rapid.SliceOfN(rapid.SampledFrom(odd), 0, 8).Draw(t, "text"), "")
		if rapid.Bool().Draw(t, "usual") {
			want = "#!/bin/sh\n" + want + "exit\n"
		}
		tree := NewWholeTree()
		tree.Put("/start", File{Mode: 0o755})
		tree.PutScript("/start", want)
		whole := Entry{Ref: Ref{Registry: dockerHub, Repository: "team/app", Tag: "1"}, Platforms: []*Facts{{Files: tree}}}
		if got, _ := saved(t, whole, []question{{askScript, "/start"}}).Platforms[0].Script("/start"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestALockHoldsWhatTheRegistryToldAndTheDetails(t *testing.T) {
	want, err := os.ReadFile("testdata/detailed.yaml")
	if err != nil {
		t.Fatal(err)
	}
	lock, err := readLockText(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := lock.Marshal(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got (%v)\n%s", err, got)
	}
	store := NewStore(nil, []Lock{lock}, nil)
	app, gone := store.Lookup("registry.example.com/app:1"), store.Lookup("registry.example.com/gone:2.6.0")
	facts := app.Platforms[1]
	server, _ := facts.Stat("/bin/server")
	own, _ := facts.Script("/bin/env.sh")
	if !app.Private || !app.BuiltFor("s390x") || !facts.Detailed || own != "ARCH=arm64\n" ||
		server.Program.Capabilities != (FileCapabilities{0x2400, true}) || !slices.Equal(facts.Config.Ports, []Port{{53, "UDP"}, {80, "TCP"}}) {
		t.Errorf("got %+v, with %+v, %+v and the script %q", app, facts.Config, server, own)
	}
	if gone.Absent != Tag || gone.Nearest != "v2.6.0" || gone.Platforms != nil || store.Lookup("registry.example.com/gone:v2.6.0").Stale {
		t.Errorf("an absent image is %+v", gone)
	}
}

// FuzzReadLock checks that whatever is read can be looked up, written, and read back to the same facts.
func FuzzReadLock(f *testing.F) {
	f.Add(released(f))
	f.Add([]byte(lockStart + "  - {name: a, config: {cmd: [b]}, files: \"/c complete\\nlink to=c: d\"}\n  - {name: a, platforms: [{arch: arm}]}\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		lock, err := readLockText(text)
		if err != nil {
			return
		}
		store := NewStore(nil, []Lock{lock, lock}, nil)
		for _, e := range lock.Images {
			store.Lookup(e.Ref.String())
		}
		written, err := lock.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		back, err := readLockText(written)
		if err != nil {
			t.Fatalf("%v in\n%s", err, written)
		}
		if again, _ := back.Marshal(); !bytes.Equal(again, written) {
			t.Fatalf("wrote\n%s\nand then\n%s", written, again)
		}
	})
}
