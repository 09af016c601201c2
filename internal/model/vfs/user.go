package vfs

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
)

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
	// Bounding holds the container's capabilities. Only root can use them.
	Bounding Capabilities
	// NoNewPrivileges says that a set-user-ID program gains nothing, as under allowPrivilegeEscalation: false.
	NoNewPrivileges Truth
}

// Capabilities is a set that may be only partly known.
type Capabilities struct {
	// Held are surely in the set. Possible may be, and includes Held.
	Held, Possible linux.Capabilities
}

// Has reports whether the set holds all of the wanted capabilities.
func (c Capabilities) Has(wanted linux.Capabilities) Truth {
	switch {
	case c.Held&wanted == wanted:
		return Yes
	case c.Possible&wanted == wanted:
		return Maybe
	}
	return No
}

// Anyone is a user of whom nothing is known.
var Anyone = &User{UID: Unknown, GID: Unknown, MoreGroups: true, Bounding: Capabilities{Possible: linux.AllCapabilities}}

// Has reports whether the user can use all of the wanted capabilities.
func (u *User) Has(wanted linux.Capabilities) Truth {
	return u.Root.And(u.Bounding.Has(wanted))
}

// Privileged reports whether the user passes over all modes and owners.
func (u *User) Privileged() Truth {
	return u.Has(linux.CapChown | linux.CapDACOverride | linux.CapFowner)
}

// mayGainAccess reports whether the user may get at any file, by taking it over or by becoming someone else.
func (u *User) mayGainAccess() bool {
	return u.Has(linux.CapChown).Or(u.Has(linux.CapSetuid)).Or(u.Has(linux.CapSetgid)) != No
}

// Can reports whether the mode and owner of n allow an access.
func (u *User) Can(access Access, n *Node) Truth {
	overrides := u.overrides(access, n)
	if overrides == Yes || n.Mode == Unknown {
		return overrides.Or(Maybe)
	}
	allows := func(shift int) Truth { return Is(n.Mode>>shift&int64(access) != 0) }
	return overrides.Or(pick(u.Owns(n), allows(6), pick(u.InGroup(n.GID), allows(3), allows(0))))
}

// overrides reports whether a capability grants an access. Even root executes only a file that someone may execute.
func (u *User) overrides(access Access, n *Node) Truth {
	overrides := u.Has(linux.CapDACOverride)
	switch {
	case access == Write:
		return overrides
	case access == Read || n.Kind == Dir:
		return overrides.Or(u.Has(linux.CapDACReadSearch))
	case n.Mode == Unknown:
		return overrides.And(Maybe)
	}
	return overrides.And(Is(n.Mode&0o111 != 0))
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
	return u.Has(linux.CapFowner).Or(u.Owns(n))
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
