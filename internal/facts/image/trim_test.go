package image

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checkSeeded tries the same cases on every run, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

func answer(facts *Facts, q question) string {
	switch q.ask {
	case askStat:
		return fmt.Sprint(facts.Stat(q.about))
	case askList:
		return fmt.Sprint(facts.List(q.about))
	case askScript:
		return fmt.Sprint(facts.Script(q.about))
	default:
		return fmt.Sprint(facts.Named(q.about))
	}
}

var (
	someName = rapid.SampledFrom([]string{"a", "b", "bin", "big", "7", "x y:\n\"\xff"})
	somePath = rapid.Map(rapid.SliceOfN(someName, 0, 4), func(names []string) string { return "/" + strings.Join(names, "/") })
	someFile = rapid.OneOf(
		rapid.SampledFrom([]File{{Mode: 0o644}, {Type: Directory, Mode: 0o700, UID: 7}, {Mode: 0o755, Program: Program{Capabilities: FileCapabilities{0x2400, true}}}, {Type: Symlink, Mode: 0o777, Target: "../a"}}),
		rapid.Map(somePath, func(p string) File { return File{Type: Symlink, Mode: 0o777, Target: p} }),
		rapid.Map(somePath, func(p string) File { return File{Mode: 0o755, Program: Program{ELF: true, Loader: p}} }))
	someQuestion = rapid.OneOf(
		rapid.Map(somePath, func(p string) question { return question{askStat, p} }),
		rapid.Map(somePath, func(p string) question { return question{askList, p} }),
		rapid.Map(somePath, func(p string) question { return question{askScript, strings.ToValidUTF8(p, "")} }),
		rapid.Map(someName, func(name string) question { return question{askNamed, name} }))
)

func someImage(t *rapid.T) Entry {
	tree := NewWholeTree()
	for i := range largeDir + 1 {
		tree.Put("/big/"+strconv.Itoa(i), File{Mode: 0o644})
	}
	for _, p := range rapid.SliceOfN(somePath, 0, 30).Draw(t, "paths") {
		file := someFile.Draw(t, "file")
		if tree.Put(p, file); p != "/" && file == (File{Mode: 0o644}) {
			tree.PutScript(p, "echo "+strconv.Quote(p)+"\n")
		}
	}
	return Entry{Ref: Ref{Registry: dockerHub, Repository: "team/app", Tag: "1"}, Platforms: []*Facts{{Arch: "amd64", Files: tree, Detailed: true}}}
}

// saved watches e while it is asked, and returns it trimmed, written and read back.
func saved(t *rapid.T, e Entry, asked []question) Entry {
	e.Watch()
	for _, q := range asked {
		answer(e.Platforms[0], q)
	}
	text, err := Lock{Images: []Entry{e.Trim()}}.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	lock, err := readLockText(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return lock.Images[0]
}

func TestTrimmedLocksAnswerAsTheImageDid(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		whole := someImage(t)
		first, second := rapid.SliceOf(someQuestion).Draw(t, "first"), rapid.SliceOf(someQuestion).Draw(t, "second")
		merged, ok := Lock{Images: []Entry{saved(t, whole, first), saved(t, whole, second)}}.Entry(whole.Ref)
		if !ok {
			t.Fatal("two locks of one image conflict")
		}
		merged.Watch()
		for _, q := range append(first, second...) {
			if got, want := answer(merged.Platforms[0], q), answer(whole.Platforms[0], q); got != want {
				t.Fatalf("%+v: got %s, want %s", q, got, want)
			}
		}
		if !merged.Sufficient() {
			t.Fatal("the lock is not sufficient for what it was made for")
		}
	})
}

func TestWhatWasLeftOutIsUnknownAndNoticed(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		whole := someImage(t)
		trimmed := saved(t, whole, rapid.SliceOf(someQuestion).Draw(t, "asked"))
		for _, q := range rapid.SliceOfN(someQuestion, 20, 20).Draw(t, "later") {
			trimmed.Watch()
			got, want := answer(trimmed.Platforms[0], q), answer(whole.Platforms[0], q)
			if got == want {
				continue
			}
			if trimmed.Sufficient() {
				t.Fatalf("%+v: got %s for %s, unnoticed", q, got, want)
			}
			_, presence := trimmed.Platforms[0].Stat(q.about)
			_, complete := trimmed.Platforms[0].List(q.about)
			if q.ask == askStat && presence != Unknown || q.ask == askList && complete {
				t.Fatalf("%+v: claimed %s, but it is %s", q, got, want)
			}
		}
	})
}

func TestTrimKeepsWhatAnyPodMayReach(t *testing.T) {
	tree := NewWholeTree()
	for _, p := range []string{"/app/data", "/lib/ld", "/lib/other", "/usr/share/doc/x"} {
		tree.Put(p, File{Mode: 0o644})
	}
	tree.Put("/bin", File{Type: Symlink, Mode: 0o777, Target: "usr/bin"})
	tree.Put("/usr/bin/tool", File{Type: Symlink, Mode: 0o777, Target: "/opt/tool"})
	tree.Put("/opt/tool", File{Mode: 0o755, Program: Program{ELF: true, Loader: "/lib/ld"}})
	tree.Put("/app/run/start", File{Mode: 0o755})
	config := &Config{Env: []string{"PATH=/bin:relative"}, WorkingDir: "/app", Entrypoint: []string{"./run/start"}}

	const want = `/ complete
  dir: app lib opt usr
  link to=usr/bin: bin
/app complete
  dir: run
  file: data
/app/run
  exec: start
/lib
  file: ld
/opt
  elf loader=/lib/ld: tool
/usr
  dir: bin
/usr/bin complete
  link to=/opt/tool: tool
`
	trimmed := Entry{Platforms: []*Facts{{Config: config, Files: tree}}}.Trim()
	if got := listing(trimmed.Platforms[0].Files.statements()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAForkLeavesItsBaseAlone(t *testing.T) {
	describe := func(tree *Tree) string { return listing(tree.statements()) + fmt.Sprint(tree.scripts()) }
	checkSeeded(t, func(t *rapid.T) {
		base, plain := NewWholeTree(), NewWholeTree()
		for range 3 {
			before, fork := describe(base), base.Fork()
			for _, p := range rapid.SliceOfN(somePath, 0, 12).Draw(t, "paths") {
				file, remove := someFile.Draw(t, "file"), rapid.IntRange(0, 3).Draw(t, "remove") == 0
				for _, tree := range []*Tree{fork, plain} {
					if remove {
						tree.Remove(p)
					} else if tree.Put(p, file); p != "/" && file.Type == Regular {
						tree.PutScript(p, strconv.Itoa(len(before)))
					}
				}
			}
			if describe(base) != before || describe(fork) != describe(plain) {
				t.Fatalf("the base\n%s\nbecame\n%s\nand the fork is\n%s\nfor\n%s", before, describe(base), describe(fork), describe(plain))
			}
			base = fork
		}
	})
}
