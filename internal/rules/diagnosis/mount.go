package diagnosis

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// isBrokenMount reports whether the mount itself gets a finding.
func isBrokenMount(m *startup.Mount) bool {
	clashes := m.Over.Is(vfs.File) == vfs.Yes && m.Source.Kind == vfs.Dir || m.Over.Is(vfs.Dir) == vfs.Yes && m.Source.Kind == vfs.File
	return clashes || m.Escape != nil || m.Created && m.Volume.IsProjection()
}

// IsDanglingCopy reports whether a path ends nowhere by a link that a script made or copied.
func IsDanglingCopy(place vfs.Place) bool {
	return place.Node == nil && !place.Barred && place.Via != nil && place.Via.Origin != nil && place.Via.Origin.At.Valid()
}

func IsExplained(c *startup.Container, m *startup.Mount) bool {
	return m.Cause != nil || misdirectedTo(c, m.Made.Source)
}

// LacksSubPath reports whether a whole volume is mounted in the place of a file that it holds.
func LacksSubPath(c *startup.Container, m *startup.Mount) bool {
	if m.Volume == nil || m.Volume.IsProjection() || m.SubPath != "" || m.Source.Kind != vfs.Dir || m.Over.Exists() == vfs.Yes {
		return false
	}
	file, fault := m.Source.Child(path.Base(m.Path)), WantedFrom(c, m)
	if file == nil || file.Maybe || file.Kind != vfs.File || slices.ContainsFunc(c.Main().Programs, func(p vfs.Place) bool { return p.Node == file }) {
		return false
	}
	return fault != nil && fault.Place.Path == m.Made.Path || fault == nil && HoldsPrograms(c, path.Dir(m.Path)) && !HoldsPrograms(c, m.Path)
}
