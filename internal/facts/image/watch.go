package image

import (
	"iter"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/podmend/podmend/internal/lib/linux"
)

// question is one call of Stat, List, Named or Script.
type question struct {
	ask   ask
	about string
}

type ask uint8

const (
	askStat ask = iota
	askList
	askNamed
	askScript
)

// questions collects what was asked of a tree. A nil one collects nothing.
type questions struct {
	mu  sync.Mutex
	set map[question]bool
}

func (q *questions) note(asked question) {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.set[asked] = true
}

func (q *questions) all() []question {
	if q == nil {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Collect(maps.Keys(q.set))
}

// Watch makes e remember, from now on, what is asked of its files. Call it before e is shared.
func (e Entry) Watch() {
	for _, facts := range e.Platforms {
		if facts.Files != nil {
			facts.Files.asked = &questions{set: map[question]bool{}}
		}
	}
}

// Sufficient reports whether e could answer all that was asked since Watch as well as the whole image would.
func (e Entry) Sufficient() bool {
	for _, facts := range e.Platforms {
		if facts.Files == nil || facts.Files.whole {
			continue
		}
		for _, q := range facts.Files.asked.all() {
			// An entry that is not detailed has no scripts, and need not have them.
			if facts.Files.leftOut(q) && (facts.Detailed || q.ask != askScript) {
				return false
			}
		}
	}
	return true
}

// leftOut reports whether the whole image would have a better answer than t.
func (t *Tree) leftOut(q question) bool {
	if q.ask == askNamed {
		return isName(q.about) && !t.searched[q.about]
	}
	n, presence := t.find(q.about)
	if presence == Present && q.ask == askScript {
		return n.is(Regular) && !n.hasScript()
	}
	if presence == Present {
		return q.ask == askList && (!n.known() || n.is(Directory)) && !n.complete
	}
	_, last := t.deepest(q.about)
	return presence == Unknown && !last.is(Symlink)
}

// deepest returns the last present node on the way to p, and its path.
func (t *Tree) deepest(p string) (string, *node) {
	at, n := "/", &t.root
	for _, name := range linux.Split(p) {
		child := n.children[name]
		if child == nil || !child.known() {
			break
		}
		at, n = path.Join(at, name), child
	}
	return at, n
}

func (t *Tree) markSearched(names iter.Seq[string]) {
	if t.searched == nil {
		t.searched = map[string]bool{}
	}
	for name := range names {
		t.searched[name] = true
	}
}
