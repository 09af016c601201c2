package vfs

import "slices"

// Access is a permission bit.
type Access int64

// The ways to use a file. For a directory, Execute is the right to enter it.
const (
	Execute Access = 1 << iota
	Write
	Read
)

// User is who a process runs as.
type User struct {
	// UID and GID may be Unknown.
	UID, GID int64
	// Root is known more often than UID: runAsNonRoot settles it.
	Root Truth
	// Groups are the further groups. With MoreGroups there may be others.
	Groups     []int64
	MoreGroups bool
	// Privileged is root with the capabilities to pass over modes and owners.
	Privileged Truth
}

// Anyone is a user of whom nothing is known.
var Anyone = &User{UID: Unknown, GID: Unknown, MoreGroups: true}

// Can reports whether the mode and owner of n allow an access.
func (u *User) Can(access Access, n *Node) Truth {
	if n.Mode == Unknown {
		if u.Privileged == Yes && (access != Execute || n.Kind == Dir) {
			return Yes
		}
		return Maybe
	}
	allows := func(shift int) Truth { return Is(n.Mode>>shift&int64(access) != 0) }
	plain := pick(u.Owns(n), allows(6), pick(u.InGroup(n.GID), allows(3), allows(0)))
	// Even root executes only a file that someone may execute.
	return pick(u.Privileged, Is(access != Execute || n.Kind == Dir || n.Mode&0o111 != 0), plain)
}

func pick(condition, then, otherwise Truth) Truth {
	switch condition {
	case Yes:
		return then
	case No:
		return otherwise
	default:
		return then.Either(otherwise)
	}
}

// Owns reports whether n belongs to the user.
func (u *User) Owns(n *Node) Truth {
	switch {
	case n.UID == 0:
		return u.Root
	case n.UID == Unknown || u.UID == Unknown:
		return Maybe
	default:
		return Is(n.UID == u.UID)
	}
}

// Controls reports whether the user may change the mode of n.
func (u *User) Controls(n *Node) Truth {
	return u.Privileged.Or(u.Owns(n))
}

// InGroup reports whether the user is a member of a group.
func (u *User) InGroup(gid int64) Truth {
	switch {
	case gid == Unknown:
		return Maybe
	case gid == u.GID || slices.Contains(u.Groups, gid):
		return Yes
	case u.GID == Unknown || u.MoreGroups:
		return Maybe
	default:
		return No
	}
}
