package vfs

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
)

// Disturb returns the file system after an unknown program, run by user, did
// whatever it could at and below dir. New files there have the given origin.
func (fs FS) Disturb(dir string, user *User, origin *Origin) FS {
	if place := fs.Resolve(dir, nil); place.Anywhere {
		return fs.Disturb("/", user, origin)
	} else if place.Node != nil && !place.Mount.ReadOnly {
		fs = fs.Put(place, place.Node.disturbed(user, origin))
		dir = place.Path
	}
	shared := true
	for _, m := range fs.MountsWithin(dir) {
		top := fs.top(m)
		if m.Path == dir || m.ReadOnly || top == nil {
			continue
		}
		if changed := top.disturbed(user, origin); changed != top {
			// One copy serves all the mounts, of which there may be a thousand.
			if shared {
				fs.stores, shared = slices.Clone(fs.stores), false
			}
			fs.put(m.Source, changed)
		}
	}
	return fs
}

// DisturbMount is Disturb for one mount, without those that lie inside it.
func (fs FS) DisturbMount(m *Mount, user *User, origin *Origin) FS {
	if top := fs.top(m); top != nil {
		return fs.Put(Place{Path: m.Path, Node: top, Mount: m}, top.disturbed(user, origin))
	}
	return fs
}

// disturbed returns n, which stays where it is, after user did what it could to it.
// It returns n itself when nothing more is in doubt, so that loops can see a fixed point.
func (n *Node) disturbed(user *User, origin *Origin) *Node {
	controls := user.Controls(n) != No || user.mayGainAccess()
	writable := controls || user.Can(Write, n) != No
	next := *n
	if controls && n.Kind != Link {
		next.Mode = Unknown
		if user.Has(linux.CapChown) != No {
			next.UID, next.GID = Unknown, Unknown
		}
	}
	switch {
	case n.Kind == File && writable:
		next.Content, next.program = nil, nil
	case n.Kind != Dir && n.Kind != Anything:
	case writable:
		next.rest = rest{open: true, origin: cmp.Or(origin, n.rest.origin)}
	case n.rest.image != nil:
		next.rest.disturbedBy, next.rest.origin = user, cmp.Or(origin, n.rest.origin)
	}
	next.children = n.changeChildren(!writable, func(child *Node) *Node {
		if writable {
			return child.forgotten()
		}
		return child.disturbed(user, origin)
	})
	return n.unlessChanged(next)
}

// forgotten returns a file of which only the origin is still known. That is kept because the file is probably still there.
func (n *Node) forgotten() *Node {
	next := *Unseen(n.Origin)
	next.rest.origin = cmp.Or(n.rest.origin, n.Origin)
	next.children = n.changeChildren(false, (*Node).forgotten)
	return n.unlessChanged(next)
}

// changeChildren returns n's children after a change to each, and n's own if that changes none.
func (n *Node) changeChildren(keepRemoved bool, change func(*Node) *Node) entries {
	var changed entries
	for i, e := range n.children {
		old := e.node
		if old != nil {
			e.node = change(old)
		}
		isKept := old != nil || keepRemoved
		if changed == nil && (e.node != old || !isKept) {
			changed = append(make(entries, 0, len(n.children)), n.children[:i]...)
		}
		if changed != nil && isKept {
			changed = append(changed, e)
		}
	}
	if changed == nil {
		return n.children
	}
	return changed
}

// unlessChanged returns n itself if next says the same of the file, and else next.
func (n *Node) unlessChanged(next Node) *Node {
	if n.attributes() == next.attributes() && n.Content == next.Content && slices.Equal(n.children, next.children) {
		return n
	}
	return new(next)
}

// attributes holds what doubt can change in a node, besides its content and children.
type attributes struct {
	kind             Kind
	maybe, maySetgid bool
	mode, uid, gid   int64
	program          *image.Program
	rest             rest
}

func (n *Node) attributes() attributes {
	return attributes{n.Kind, n.Maybe, n.MaySetgid, n.Mode, n.UID, n.GID, n.program, n.rest}
}

// Join returns what holds whichever of two versions of a file system is the true one.
func (fs FS) Join(other FS) FS {
	if fs.Same(other) {
		return fs
	}
	fs.stores = slices.Clone(fs.stores)
	for i := range fs.stores {
		fs.stores[i] = join(fs.stores[i], other.stores[i])
	}
	return fs
}

// Same reports whether nothing was changed between two versions of a file system.
func (fs FS) Same(other FS) bool {
	return slices.Equal(fs.stores, other.stores)
}

func join(a, b *Node) *Node {
	switch {
	case a == b:
		return a
	case a == nil || b == nil:
		return cmp.Or(a, b).With(func(n *Node) { n.Maybe = true })
	case a.Kind != b.Kind || a.Target != b.Target:
		either := cmp.Or(b.Origin, a.Origin)
		return Unseen(either).With(func(n *Node) { n.Maybe = a.Maybe || b.Maybe })
	}
	n := Node{
		Kind: a.Kind, Maybe: a.Maybe || b.Maybe, MaySetgid: a.MaySetgid || b.MaySetgid, Target: a.Target, Origin: cmp.Or(b.Origin, a.Origin),
		Mode: agreed(a.Mode, b.Mode, Unknown), UID: agreed(a.UID, b.UID, Unknown), GID: agreed(a.GID, b.GID, Unknown),
		rest: agreed(a.rest, b.rest, rest{open: true, origin: cmp.Or(b.rest.origin, a.rest.origin)}),
	}
	if a.Content != nil && b.Content != nil && a.Content.Text == b.Content.Text {
		n.Content = a.Content
	}
	if a.Program() == b.Program() {
		n.program = a.program
	}
	n.children = a.children.over(b.children)
	for i, e := range n.children {
		n.children[i].node = join(a.Child(e.name), b.Child(e.name))
	}
	return a.unlessChanged(n)
}

func agreed[T comparable](a, b, otherwise T) T {
	if a == b {
		return a
	}
	return otherwise
}
