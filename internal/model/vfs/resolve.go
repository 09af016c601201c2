package vfs

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
)

// maxElements bounds the work on one path. Past it the place may be anywhere.
const maxElements = 128

// Resolve follows an absolute path as the kernel would for user, which may be nil.
func (fs FS) Resolve(name string, user *User) Place {
	return fs.resolve(name, user, true)
}

// ResolveLink is Resolve, but stops at a link in the last element.
func (fs FS) ResolveLink(name string, user *User) Place {
	return fs.resolve(name, user, strings.HasSuffix(name, "/"))
}

func (fs FS) resolve(name string, user *User, followLast bool) Place {
	if len(name) >= linux.PathMax {
		return fs.anywhere()
	}
	// Most paths are short enough for this to stay on the stack.
	trail := append(make([]Place, 0, 8), Place{Path: "/", Node: fs.stores[Image], Parent: fs.stores[Image], Mount: fs.mounts[0]})
	var via *Node
	links, unsure := 0, false
	// No mount lies below the place at this index of the trail, which spares the search for one.
	const unknown = maxElements + 1
	unmounted := unknown
	for todo, walked := strings.Trim(name, "/"), 0; todo != ""; walked++ {
		dir := trail[len(trail)-1]
		element, rest, _ := strings.Cut(todo, "/")
		entry := enter(dir, user)
		if entry == No {
			return Place{Path: path.Clean(below(dir.Path, todo, name)), Mount: dir.Mount, Barred: dir.Is(Dir) != No, Via: via}
		}
		todo = strings.TrimLeft(rest, "/")
		switch {
		case walked == maxElements || leadsAnywhere(dir, element):
			return fs.anywhere()
		case element == ".":
			continue
		case element == "..":
			trail, unsure = trail[:max(1, len(trail)-1)], unsure || entry == Maybe
			continue
		}
		to := below(dir.Path, element, name)
		var m *Mount
		if len(trail) <= unmounted {
			if m, unmounted = fs.mountWithin(to), unknown; m == nil {
				unmounted = len(trail)
			}
		}
		next := fs.step(dir, to, entry, m)
		if !next.HasKind(Link) || todo == "" && !followLast {
			trail = append(trail, next)
			continue
		}
		links++
		if links > linux.MaxLinks {
			return Place{Path: next.Path, Mount: next.Mount, Via: next.Node}
		}
		via, unsure = next.Node, unsure || next.Exists() == Maybe
		if path.IsAbs(via.Target) {
			trail = trail[:1]
		}
		todo = strings.Trim(via.Target+"/"+todo, "/")
	}
	return trail[len(trail)-1].reached(name, via, unsure)
}

// reached completes the last place of a walk. A name that ends in a slash leads only to a directory.
func (p Place) reached(name string, via *Node, unsure bool) Place {
	p.Via, p.Unsure = via, p.Unsure || unsure
	if strings.HasSuffix(name, "/") && p.Node != nil && p.Is(Dir) == No {
		p.Node, p.Parent = nil, nil
	}
	return p
}

// enter reports whether user can look up a name in dir.
func enter(dir Place, user *User) Truth {
	isDir := dir.Is(Dir)
	if user == nil || isDir == No {
		return isDir
	}
	return isDir.And(user.Can(Execute, dir.Node))
}

// leadsAnywhere reports whether the next element cannot be followed: it is too long, or leaves what may be a link.
func leadsAnywhere(dir Place, element string) bool {
	return len(element) > linux.NameMax || element == ".." && dir.HasKind(Anything)
}

// anywhere is a place that may be anywhere, such as the one above what may be a link.
func (fs FS) anywhere() Place {
	writable := &Mount{Path: "/", Source: fs.mounts[0].Source}
	return Place{Path: "/", Node: Unseen(nil), Parent: Unseen(nil), Mount: writable, Unsure: true, ThroughUnknown: true, Anywhere: true}
}

// below joins a directory and an element. That is mostly the start of the name being resolved, which saves a copy.
func below(dir, element, name string) string {
	dir = strings.TrimSuffix(dir, "/")
	if rest, ok := strings.CutPrefix(name, dir); ok && strings.HasPrefix(rest, "/") && strings.HasPrefix(rest[1:], element) {
		return name[:len(dir)+1+len(element)]
	}
	return dir + "/" + element
}

// step goes from a directory to the entry at the path to, or into what is mounted there.
// entry says whether the user may enter dir. m is the first mount at or below the entry, if any.
func (fs FS) step(dir Place, to string, entry Truth, m *Mount) Place {
	next := Place{
		Path: to, Parent: dir.Node, Mount: dir.Mount,
		Unsure: entry == Maybe, ThroughUnknown: dir.ThroughUnknown || dir.Node.Kind == Anything,
	}
	if m != nil && m.Path == to {
		return Place{Path: to, Node: fs.top(m), Parent: dir.Node, Mount: m}
	}
	next.Node = dir.Node.Child(to[strings.LastIndexByte(to, '/')+1:])
	// The runtime makes the directories that lead to a mount point.
	if m != nil {
		switch {
		case next.Node == nil:
			next.Node = madeDir
		case next.Node == unseen:
			next.Node = unseenDir
		case next.Node.Kind == Anything:
			next.Node = next.Node.With(func(n *Node) { n.Kind, n.Maybe = Dir, false })
		}
	}
	return next
}
