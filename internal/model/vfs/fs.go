package vfs

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
)

// FS is a set of trees, called stores, and the mounts that show them.
// The first store is the container's image, and the pod's volumes follow.
type FS struct {
	stores []*Node
	// mounts are in the order of comparePaths.
	mounts []*Mount
}

// Image is the store of the container's image, with what the container has written over it.
const Image = 0

// Location names a file apart from where any container mounts it.
type Location struct {
	Store int
	// Path is absolute within the store.
	Path string
}

// InImage reports whether l lies in the container's image, and not in anything mounted over it.
func (l Location) InImage() bool {
	return l.Store == Image
}

// Contains reports whether other is l or lies below it.
func (l Location) Contains(other Location) bool {
	return l.Store == other.Store && linux.Within(other.Path, l.Path)
}

// New returns a file system with nothing mounted. The volumes become stores 1 and up.
func New(root *Node, readOnly bool, volumes []*Node) FS {
	return FS{
		stores: append([]*Node{root}, volumes...),
		mounts: []*Mount{{Path: "/", Source: Location{Path: "/"}, ReadOnly: readOnly}},
	}
}

// Holds is [Node.Holds] for all stores.
func (fs FS) Holds(match func(*Origin) bool) bool {
	return slices.ContainsFunc(fs.stores, func(n *Node) bool { return n.Holds(match) })
}

// Store returns the top of a store.
func (fs FS) Store(store int) *Node {
	return fs.stores[store]
}

// At returns the file at a location, following no link.
func (fs FS) At(l Location) *Node {
	n := fs.stores[l.Store]
	for name := range strings.SplitSeq(l.Path, "/") {
		if n != nil && name != "" {
			n = n.Child(name)
		}
	}
	return n
}

func (fs FS) top(m *Mount) *Node {
	return fs.At(m.Source)
}

// Put returns the file system with node at a place; nil removes what is there.
func (fs FS) Put(place Place, node *Node) FS {
	if node == place.Node {
		return fs
	}
	if place.Anywhere {
		return fs.Disturb("/", Anyone, nil)
	}
	fs.stores = slices.Clone(fs.stores)
	fs.put(place.Location(), node)
	return fs
}

// put changes a file system whose list of stores nobody shares.
func (fs FS) put(l Location, node *Node) {
	fs.stores[l.Store] = fs.stores[l.Store].Put(linux.Split(l.Path), node)
}

// List returns the entries of the directory at a place, mount points included.
func (fs FS) List(dir Place) (names []string, complete bool) {
	names, complete = dir.Node.Names()
	for _, m := range fs.MountsWithin(dir.Path) {
		if m.Path != dir.Path {
			names = append(names, linux.Split(strings.TrimPrefix(m.Path, dir.Path))[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names), complete
}

// Place is where a path leads.
type Place struct {
	// Path is absolute and has no links in it, as far as they are known.
	Path string
	// Node is nil when there is no file, or the way to it is barred.
	Node *Node
	// Parent is nil when the directory for the file is missing too.
	Parent *Node
	Mount  *Mount
	// Barred says that the user may not enter a directory on the way.
	Barred bool
	// Unsure says that a directory on the way may be missing or barred.
	Unsure bool
	// ThroughUnknown says that the way led through something unknown, which could be a link.
	ThroughUnknown bool
	// Anywhere says that the path could not be followed at all. Path is then the root.
	Anywhere bool
	// Via is the last link that was followed, if any.
	Via *Node
}

// Exists reports whether there is a file at the place.
func (p Place) Exists() Truth {
	switch {
	case p.Node == nil:
		return No
	case p.Node.Maybe || p.Unsure:
		return Maybe
	default:
		return Yes
	}
}

// Is reports whether there is a file of a kind at the place.
func (p Place) Is(kind Kind) Truth {
	if p.Node != nil && p.Node.Kind != Anything {
		return p.Exists().And(Is(p.Node.Kind == kind))
	}
	return p.Exists().And(Maybe)
}

// HasKind reports whether the node at the place has a kind. Unlike Is, it passes over any doubt that the file is there.
func (p Place) HasKind(kind Kind) bool {
	return p.Node != nil && p.Node.Kind == kind
}

// InImage reports whether the place lies in the container's image, and not in anything mounted over it.
func (p Place) InImage() bool {
	return p.Mount.Source.InImage()
}

// Location returns the place within its store.
func (p Place) Location() Location {
	if p.Mount.Path == "/" && p.Mount.Source.Path == "/" && p.Path != "" {
		return Location{Store: p.Mount.Source.Store, Path: p.Path}
	}
	if p.Path == p.Mount.Path {
		return p.Mount.Source
	}
	return Location{Store: p.Mount.Source.Store, Path: path.Join(p.Mount.Source.Path, strings.TrimPrefix(p.Path, p.Mount.Path))}
}
