package need

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// This file holds the steps that work on files and directories.

func (s step) write(dir string) {
	place := s.fs.Resolve(dir, nil)
	u := Unmet{Path: dir, Mount: s.volumeMount(place)}
	switch {
	case place.Anywhere:
		return
	case place.Mount.ReadOnly:
		u.Kind = ReadOnly
	case linux.WithinAny(place.Path, s.given...):
		return
	case u.Mount != nil && u.Mount.Volume.Kind == workload.Claim:
		u.Kind = OnClaim
		if s.user.Root != vfs.No {
			return
		}
	case s.user.Can(vfs.Write, s.nearest(place)) == vfs.No:
		u.Kind = Denied
	default:
		return
	}
	s.fail(u)
}

// nearest returns the directory at a place or, if that is missing, the one in which it would be made.
func (t *trial) nearest(place vfs.Place) *vfs.Node {
	for t.isMissing(place) && place.Path != "/" {
		place = t.fs.Resolve(path.Dir(place.Path), nil)
	}
	return place.Node
}

// isMissing takes an image that only its profile describes to lack what the profile does not list.
func (t *trial) isMissing(place vfs.Place) bool {
	if place.Exists() != vfs.Maybe || place.Path == place.Mount.Path {
		return place.Node == nil
	}
	return place.InImage() && t.c.Facts == nil || t.isNewClaim(t.volumeMount(place))
}

func (s step) writeFile(name string) {
	// The file itself may be mounted, or lead to a device.
	if place := s.fs.Resolve(name, nil); place.Mount == s.fs.Resolve(path.Dir(name), nil).Mount {
		name = path.Dir(name)
	}
	s.write(name)
}

func (s step) makeDir(dir string) {
	if place := s.fs.Resolve(dir, nil); s.isMissing(place) {
		s.made = append(s.made, place.Path)
		s.write(dir)
	}
}

// belongsToRoot reports whether a directory is known to belong to root when a step meets it.
func (t *trial) belongsToRoot(place vfs.Place) bool {
	m := t.volumeMount(place)
	if place.Node == nil || slices.Contains(t.made, place.Path) {
		return t.user.Root == vfs.Yes
	}
	return place.Node.UID == 0 || place.Node.UID == vfs.Unknown && t.isNewClaim(m) && place.Path == m.Made.Path
}

func (s step) chown(dir string) {
	place := s.fs.Resolve(dir, nil)
	if s.user.Root == vfs.No || place.Mount.ReadOnly {
		return
	}
	lacks := s.lacking(linux.CapChown)
	if s.user.Root == vfs.Yes && s.volumeMount(place) != nil || s.belongsToRoot(place) {
		s.Wants |= lacks | s.lacking(s.need.Also.Set)
	}
	// Where root cannot step down either, that is the fault, and its repair brings CHOWN along.
	if lacks != 0 && s.need.Tolerant && s.lacking(linux.CapSetuid) == 0 {
		return
	}
	s.given = append(s.given, place.Path)
	if lacks != 0 && !s.need.Tolerant && s.user.Root == vfs.Yes && s.belongsToRoot(place) {
		s.fail(Unmet{Kind: Unprivileged, Path: dir, Lacks: lacks})
	}
}

func (s step) own(dir string) {
	place := s.fs.Resolve(dir, nil)
	if s.user.Root != vfs.No || s.isMissing(place) || linux.WithinAny(place.Path, s.given...) {
		return
	}
	m := s.volumeMount(place)
	// A file server may show any owner.
	if m != nil && m.Volume.Kind == workload.Claim && s.c.Walk.Storage(m.Volume).IsShared() {
		return
	}
	if s.belongsToRoot(place) || s.user.Owns(place.Node) == vfs.No {
		s.fail(Unmet{Kind: NotOwner, Path: dir, Mount: m})
	}
}

func (s step) findEmpty(dir string) {
	place := s.fs.Resolve(dir, nil)
	m := s.volumeMount(place)
	if s.isNewClaim(m) && place.Path == m.Made.Path && m.SubPath == "" && s.c.Walk.Storage(m.Volume).IsDisk() {
		s.fail(Unmet{Kind: NotEmpty, Path: dir, Mount: m})
	}
}
