package vfs

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
)

// Mount shows a store, or a part of it, at a path.
type Mount struct {
	// Path has no links in it.
	Path string
	// Source is the part of the store that is shown.
	Source   Location
	ReadOnly bool
}

// Mount adds a mount, which hides what was at and below its path. As append does with
// a slice, it reuses fs, which must not be used again: mounts are made before all else.
func (fs FS) Mount(m *Mount) FS {
	// The root stays, whatever is mounted over it.
	first := max(1, fs.firstMountFrom(m.Path))
	hidden := len(leading(fs.mounts[first:], m.Path))
	fs.mounts = slices.Replace(fs.mounts, first, first+hidden, m)
	return fs
}

// MountNode is Mount for a tree that is no volume of the pod, and becomes a store of its own.
func (fs FS) MountNode(at string, n *Node) (FS, *Mount) {
	m := &Mount{Path: at, Source: Location{Store: len(fs.stores), Path: "/"}}
	fs.stores = append(fs.stores, n)
	return fs.Mount(m), m
}

// Mounts lists the mounts by their paths, the root first.
func (fs FS) Mounts() []*Mount {
	return fs.mounts
}

// MountsWithin lists the mounts at and below a path.
func (fs FS) MountsWithin(name string) []*Mount {
	return leading(fs.mounts[fs.firstMountFrom(name):], name)
}

// mountWithin returns the first of MountsWithin, or nil. If there is a mount at the path itself, it is that one.
func (fs FS) mountWithin(name string) *Mount {
	if i := fs.firstMountFrom(name); i < len(fs.mounts) && linux.Within(fs.mounts[i].Path, name) {
		return fs.mounts[i]
	}
	return nil
}

func (fs FS) firstMountFrom(name string) int {
	i, _ := slices.BinarySearchFunc(fs.mounts, name, func(m *Mount, name string) int { return comparePaths(m.Path, name) })
	return i
}

// leading returns the first mounts, as far as they lie at or below a path.
func leading(mounts []*Mount, name string) []*Mount {
	if end := slices.IndexFunc(mounts, func(m *Mount) bool { return !linux.Within(m.Path, name) }); end >= 0 {
		return mounts[:end]
	}
	return mounts
}

// comparePaths puts all that lies below a directory right after it: /a, /a/b, /a-b.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
