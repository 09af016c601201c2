// Package vfs is the file system that a container sees: its image, with volumes
// mounted over it. Every file is present, absent or unknown. Values are
// immutable, so a snapshot is free.
package vfs

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

// Unknown stands for a mode, user or group that is not known.
const Unknown = -1

// Kind is the type of a file.
type Kind uint8

// The kinds of file. Anything is a file of unknown kind, and what lies below it is unknown too.
const (
	Anything Kind = iota
	File
	Dir
	Link
	Special
)

// Node is a file. A nil *Node is one that is known to be absent.
type Node struct {
	Kind Kind
	// Maybe is set when the file may also be absent.
	Maybe bool
	// MaySetgid is set for a directory whose set-group-ID bit may be other than Mode says.
	MaySetgid      bool
	Mode, UID, GID int64
	Target         string
	// Content is nil when unknown.
	Content *Content
	// Origin is nil for what was there from the start.
	Origin *Origin

	// program is nil for most files, and is never changed.
	program *image.Program
	// children holds the entries that differ from rest.
	children entries
	rest     rest
}

// Content is the text of a file.
type Content struct {
	Text string
	// Field is the ConfigMap value that holds exactly this text, if one does.
	Field manifest.Value
	// InImage is set for a script that came with the image.
	InImage bool
}

// Origin says how a file came to be.
type Origin struct {
	// At is the word that named its source.
	At        manifest.Span
	Container string
	// URL is set for a download, and for whatever was made from one.
	URL string
	// Broken marks what a failed download left behind.
	Broken bool
}

// Matches reports whether there is an origin, and match accepts it.
func (o *Origin) Matches(match func(*Origin) bool) bool {
	return o != nil && match(o)
}

// rest says what a directory holds besides its children. The zero value is nothing.
type rest struct {
	// open allows any other entry, which then has the given origin.
	open   bool
	origin *Origin
	// typical, if set, is what each such entry is like.
	typical *Node
	// image supplies the entries of an image's directory.
	image *imageDir
	// disturbedBy is a user who may have changed whatever it can, here and below.
	disturbedBy *User
}

// Unseen returns a node that may be anything or nothing.
func Unseen(origin *Origin) *Node {
	return &Node{Maybe: true, Mode: Unknown, UID: Unknown, GID: Unknown, Origin: origin, rest: rest{open: true, origin: origin}}
}

// These are shared, since nodes never change.
var (
	unseen    = Unseen(nil)
	unseenDir = UnseenDir()
	madeDir   = &Node{Kind: Dir, Mode: 0o755}
)

// UnseenDir returns a directory of which nothing else is known.
func UnseenDir() *Node {
	return Something(Dir, nil)
}

// Something returns a file that is there, and of which only the kind may be known.
func Something(kind Kind, origin *Origin) *Node {
	n := Unseen(origin)
	n.Kind, n.Maybe = kind, false
	return n
}

// With returns a changed copy of n.
func (n *Node) With(change func(*Node)) *Node {
	changed := *n
	change(&changed)
	return &changed
}

// Program returns what is known of the file as a program.
func (n *Node) Program() image.Program {
	if n.program == nil {
		return image.Program{}
	}
	return *n.program
}

// SetProgram is for a node that nobody else has seen yet.
func (n *Node) SetProgram(p image.Program) {
	n.program = nil
	if p != (image.Program{}) {
		n.program = new(p)
	}
}

// Opened returns the directory as one that may also hold unknown entries.
func (n *Node) Opened(origin *Origin) *Node {
	return n.With(func(n *Node) { n.rest = rest{open: true, origin: origin} })
}

// OpenedTo is Opened for entries of which only the names are not known.
func (n *Node) OpenedTo(typical *Node) *Node {
	return n.With(func(n *Node) { n.rest = rest{open: true, typical: typical} })
}

// Child returns the entry of a directory.
func (n *Node) Child(name string) *Node {
	if at, found := n.children.find(name); found {
		return n.children[at].node
	}
	switch {
	case n.rest.typical != nil:
		return n.rest.typical
	case n.rest.open && n.rest.origin == nil:
		return unseen
	case n.rest.open:
		return Unseen(n.rest.origin)
	case n.rest.image == nil:
		return nil
	}
	child := n.rest.image.child(name)
	if n.rest.disturbedBy != nil && child != nil {
		return child.disturbed(n.rest.disturbedBy, n.rest.origin)
	}
	return child
}

// Names lists the entries that a directory has or may have, and whether there can be no others.
func (n *Node) Names() (names []string, complete bool) {
	complete = !n.rest.open
	if n.rest.image != nil {
		names, complete = n.rest.image.list()
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, changed := n.children.find(name)
		return changed
	})
	for _, e := range n.children {
		if e.node != nil {
			names = append(names, e.name)
		}
	}
	slices.Sort(names)
	return names, complete
}

// WithChildren returns the directory with these entries set; nil removes one.
func (n *Node) WithChildren(children map[string]*Node) *Node {
	added := make(entries, 0, len(children))
	for name, child := range children {
		added = append(added, entry{name, child})
	}
	return n.With(func(n *Node) { n.children = added.over(n.children) })
}

// Put returns the tree with node at the path of names below it. What leads to
// a file is a directory, so missing and unknown parents become one.
func (n *Node) Put(names []string, node *Node) *Node {
	if len(names) == 0 {
		return node
	}
	parent := &Node{Kind: Dir, Mode: 0o755}
	if n != nil {
		*parent = *n
	}
	parent.children = parent.children.with(names[0], parent.Child(names[0]).Put(names[1:], node))
	if node != nil && !node.Maybe {
		parent.Kind, parent.Maybe = Dir, false
	}
	return parent
}

// Walk calls visit with n and each file below it that was written or mounted,
// by its path from n. What an image holds untouched is left out.
func (n *Node) Walk(name string, visit func(name string, n *Node)) {
	if n == nil {
		return
	}
	visit(name, n)
	for _, e := range n.children {
		e.node.Walk(path.Join(name, e.name), visit)
	}
}

// Holds reports whether n, or anything in it, may have an origin that match accepts.
func (n *Node) Holds(match func(*Origin) bool) bool {
	return n != nil && (n.Origin.Matches(match) || n.Unpacked(match) ||
		slices.ContainsFunc(n.children, func(e entry) bool { return e.node.Holds(match) }))
}

// Unpacked reports whether a directory was filled from an origin that match accepts.
func (n *Node) Unpacked(match func(*Origin) bool) bool {
	return n.rest.origin.Matches(match)
}
