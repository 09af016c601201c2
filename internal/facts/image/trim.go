package image

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
)

// largeDir is the number of names past which a listing keeps only the names.
const largeDir = 32

// Trim returns e with only the files worth keeping in a lock: enough to answer
// alike all that was asked since Watch, and what any pod is likely to reach.
func (e Entry) Trim() Entry {
	e.Platforms = slices.Clone(e.Platforms)
	for i, facts := range e.Platforms {
		if facts.Files == nil || !facts.Files.whole {
			continue
		}
		t := trimmer{whole: facts.Files, kept: new(Tree), followed: map[string]bool{}}
		t.keepUsual(cmp.Or(facts.Config, new(Config)))
		for _, q := range facts.Files.asked.all() {
			t.keepAnswer(q)
		}
		trimmed := *facts
		trimmed.Files = t.kept
		e.Platforms[i] = &trimmed
	}
	return e
}

// trimmer copies parts of a whole tree. It only ever adds, so the order of its calls does not matter.
type trimmer struct {
	whole, kept *Tree
	followed    map[string]bool
}

func (t trimmer) keepUsual(config *Config) {
	t.list("/", true)
	t.list(t.follow(path.Join("/", config.WorkingDir)), false)
	t.follow("/bin/sh")
	for _, dir := range config.SearchPath() {
		dir = t.follow(dir)
		t.list(dir, true)
		names, _ := t.kept.List(dir)
		for _, name := range names {
			t.follow(path.Join(dir, name))
		}
	}
	for _, p := range config.CommandPaths() {
		t.follow(p)
	}
}

func (t trimmer) keepAnswer(q question) {
	switch q.ask {
	case askStat:
		t.follow(q.about)
	case askList:
		t.follow(q.about)
		t.list(q.about, false)
	case askScript:
		t.follow(q.about)
		if n, _ := t.whole.find(q.about); n != nil && n.is(Regular) {
			t.kept.PutScript(q.about, n.text())
		}
	case askNamed:
		if isName(q.about) {
			t.kept.markSearched(slices.Values([]string{q.about}))
		}
		for _, p := range t.whole.named(q.about) {
			t.follow(p)
		}
	}
}

// follow keeps p, the links on its way and what running it takes, and returns where it leads.
func (t trimmer) follow(p string) string {
	end, ok := t.whole.resolve(p, t.keep)
	if !ok {
		return p
	}
	if t.followed[end] {
		return end
	}
	t.followed[end] = true
	t.keep(end)
	if n, _ := t.whole.find(end); n != nil && n.is(Regular) {
		program := n.file.Value().Program
		interpreter, _, _ := strings.Cut(program.Interpreter, " ")
		if needed := cmp.Or(program.Loader, interpreter); path.IsAbs(needed) {
			t.follow(needed)
		}
	}
	return end
}

// keep copies p and its ancestors or, when p is absent, the listing that proves it.
func (t trimmer) keep(p string) {
	from, to, at := &t.whole.root, &t.kept.root, "/"
	for _, name := range linux.Split(p) {
		if from = from.children[name]; from == nil {
			t.list(at, false)
			return
		}
		to, at = t.kept.child(to, name), path.Join(at, name)
		to.file = from.file
	}
}

// list makes a kept directory complete. A large one keeps only names, unless inFull.
func (t trimmer) list(dir string, inFull bool) {
	from, _ := t.whole.find(dir)
	if from == nil || from.known() && !from.is(Directory) {
		return
	}
	to := t.kept.directory(dir)
	if to.complete && !inFull {
		return
	}
	to.complete = true
	for name, child := range from.children {
		if copied := t.kept.child(to, name); inFull || len(from.children) <= largeDir {
			copied.file = child.file
		}
	}
}
