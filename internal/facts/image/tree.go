package image

import (
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"unique"

	"github.com/podmend/podmend/internal/lib/linux"
)

// impliedDir describes a directory that is only known from a path through it.
var impliedDir = File{Type: Directory, Mode: 0o755}

// Tree is what is known of an image's files. A nil or zero Tree knows only that / is a directory.
type Tree struct {
	root     node
	whole    bool            // nothing is left out, so every directory is complete
	size     int             // the nodes ever made
	searched map[string]bool // the names for which Named misses nothing
	asked    *questions      // nil unless the tree is watched
	forks    uint32          // how many calls of Fork led to it
}

// node is a name in a directory. Most files of an image are described alike, so descriptions are interned.
type node struct {
	file     unique.Handle[File] // zero for a name that only may be there
	children map[string]*node
	script   script
	complete bool
	forks    uint32 // of the tree that made it; a later fork copies it before a change
}

// ownedByNone marks a node that stands for several names, so that every tree copies it before a change.
const ownedByNone = math.MaxUint32

// nothing stands for a name that is not there, and is never changed.
var nothing = new(node)

func (n *node) known() bool { return n.file != unique.Handle[File]{} }

func (n *node) is(t FileType) bool { return n.known() && n.file.Value().Type == t }

// NewWholeTree returns an empty file system, in which whatever is not put is absent.
func NewWholeTree() *Tree { return &Tree{whole: true} }

// Fork returns a copy of t that shares with it all that is not changed, so that images
// share the files of their base. From then on t itself must not be changed.
func (t *Tree) Fork() *Tree {
	fork := &Tree{whole: t.whole, size: t.size, searched: maps.Clone(t.searched), forks: t.forks + 1}
	fork.root = *fork.own(&t.root)
	return fork
}

// own returns n, or a copy if another tree shares it.
func (t *Tree) own(n *node) *node {
	if n.forks == t.forks {
		return n
	}
	own := *n
	own.children, own.forks = maps.Clone(n.children), t.forks
	return &own
}

// Size counts the names ever put into t, implied directories included.
func (t *Tree) Size() int {
	if t == nil {
		return 0
	}
	return t.size
}

// find returns the node at p when it is present.
func (t *Tree) find(p string) (*node, Presence) {
	n := &t.root
	for name := range strings.SplitSeq(p, "/") {
		if name == "" {
			continue
		}
		child := n.children[name]
		switch {
		case n.is(Symlink):
			return nil, Unknown
		case n.is(Regular), n.is(Special):
			return nil, Absent
		case child == nil:
			return nil, missing(t.whole || n.complete)
		case !child.known():
			return nil, Unknown
		}
		n = child
	}
	return n, Present
}

// Stat is [Facts.Stat].
func (t *Tree) Stat(p string) (File, Presence) {
	if t == nil {
		t = new(Tree)
	}
	t.asked.note(question{askStat, p})
	n, presence := t.find(p)
	switch {
	case presence != Present:
		return File{}, presence
	case !n.known(): // only the root is present without a description
		return impliedDir, Present
	}
	return n.file.Value(), Present
}

// List is [Facts.List].
func (t *Tree) List(dir string) (names []string, complete bool) {
	if t == nil {
		return nil, false
	}
	t.asked.note(question{askList, dir})
	n, presence := t.find(dir)
	if presence != Present || n.known() && !n.is(Directory) {
		return nil, false
	}
	return slices.Sorted(maps.Keys(n.children)), t.whole || n.complete
}

// Named is [Facts.Named].
func (t *Tree) Named(base string) []string {
	if t == nil {
		return nil
	}
	t.asked.note(question{askNamed, base})
	return t.named(base)
}

func (t *Tree) named(base string) []string {
	paths := t.root.appendNamed(nil, make([]byte, 0, 256), base)
	slices.Sort(paths)
	return paths
}

// appendNamed adds the paths of the files of a name below the directory n, which is at dir. It spells out no other path.
func (n *node) appendNamed(paths []string, dir []byte, base string) []string {
	for name, child := range n.children {
		if name == base && child.known() {
			paths = append(paths, string(dir)+"/"+name)
		}
		if len(child.children) > 0 && child.is(Directory) {
			paths = child.appendNamed(paths, append(append(dir, '/'), name...), base)
		}
	}
	return paths
}

// walk visits the directory n and those below it, in no order.
func (n *node) walk(dir string, visit func(dir string, n *node)) {
	visit(dir, n)
	for name, child := range n.children {
		if child.is(Directory) {
			child.walk(path.Join(dir, name), visit)
		}
	}
}

// Resolve follows the symlinks in p, never leaving the root. Elements that are
// not there stay as they are. It reports false for a loop.
func (t *Tree) Resolve(p string) (string, bool) { return t.resolve(p, func(string) {}) }

func (t *Tree) resolve(p string, visit func(link string)) (string, bool) {
	const usualDepth = 8 // which stays on the stack
	done := make([]string, 0, usualDepth)
	nodes := append(make([]*node, 0, usualDepth), &t.root) // of the root and of each element done
	for todo, links := linux.Split(p), 0; len(todo) > 0; {
		name := todo[0]
		todo = todo[1:]
		switch child := nodes[len(done)].children[name]; {
		case name == ".":
		case name == "..":
			done = done[:max(len(done)-1, 0)]
		case child == nil:
			done, nodes = append(done, name), append(nodes, nothing)
		case !child.is(Symlink):
			done, nodes = append(done, name), append(nodes, child)
		case links == linux.MaxLinks:
			return "", false
		default:
			links++
			visit(path.Join("/", strings.Join(done, "/"), name))
			target := child.file.Value().Target
			if path.IsAbs(target) {
				done = done[:0]
			}
			todo = append(linux.Split(target), todo...)
		}
		nodes = nodes[:len(done)+1]
	}
	return "/" + strings.Join(done, "/"), true
}

// Put describes the clean absolute path p, and makes its parents directories.
// A directory put over a directory keeps what is in it. The root stays as it is.
func (t *Tree) Put(p string, file File) {
	if p != "/" {
		// The clone lets go of the whole path.
		t.child(t.directory(path.Dir(p)), strings.Clone(path.Base(p))).describe(unique.Make(file))
	}
}

// putAll describes names alike, in a directory that has its map of children. Unless they are directories, they share one node.
func (t *Tree) putAll(dir *node, names []string, file File) {
	shared := &node{file: unique.Make(file), forks: ownedByNone}
	for _, name := range names {
		if file.Type == Directory {
			t.child(dir, name).describe(shared.file)
			continue
		}
		before := len(dir.children)
		dir.children[name] = shared
		t.size += len(dir.children) - before
	}
}

func (n *node) describe(file unique.Handle[File]) {
	if file.Value().Type != Directory {
		n.children, n.complete = nil, false
	}
	n.file, n.script = file, script{}
}

// directory returns the node at p, having made it and its parents directories.
func (t *Tree) directory(p string) *node {
	n := &t.root
	for name := range strings.SplitSeq(p, "/") {
		if name == "" {
			continue
		}
		if n = t.child(n, name); !n.is(Directory) {
			n.describe(unique.Make(impliedDir))
		}
	}
	return n
}

// child returns a name in dir, to be changed. A new one only may be there.
func (t *Tree) child(dir *node, name string) *node {
	if child := dir.children[name]; child != nil {
		own := t.own(child)
		if own != child {
			dir.children[name] = own
		}
		return own
	}
	if dir.children == nil {
		dir.children = map[string]*node{}
	}
	child := &node{forks: t.forks}
	dir.children[name] = child
	t.size++
	return child
}

// Remove takes away p and all below it.
func (t *Tree) Remove(p string) {
	if _, presence := t.find(p); presence == Present {
		delete(t.directory(path.Dir(p)).children, path.Base(p))
	}
}
