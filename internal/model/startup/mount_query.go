package startup

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// This file answers what rules ask about the mounts that were made.

// IsReadOnly reports whether the container cannot write through the mount.
func (m *Mount) IsReadOnly() bool {
	return m.ReadOnly || m.Volume != nil && m.Volume.isReadOnly()
}

// IsProjection reports whether the kubelet writes the files that the mount shows. The mount may be nil.
func (m *Mount) IsProjection() bool {
	return m != nil && m.Volume != nil && m.Volume.IsProjection()
}

// IsWholeProjection reports whether the mount, which may be nil, shows all the files of a projection.
func (m *Mount) IsWholeProjection() bool {
	return m.IsProjection() && m.SubPath == ""
}

// IsShareable reports whether containers can hand files to each other through the mount's volume. The mount may be nil.
func (m *Mount) IsShareable() bool {
	return m != nil && m.Volume != nil && !m.Volume.IsProjection()
}

// HasKind reports whether the pod shows the mount's volume, and it is of that kind.
func (m *Mount) HasKind(kind workload.VolumeKind) bool {
	return m != nil && m.Volume != nil && m.Volume.Kind == kind
}

// IsFile reports whether a file is mounted, and not a directory.
func (m *Mount) IsFile() bool {
	return m.Source.Kind == vfs.File || m.Source.Kind == vfs.Special || m.IsOwnMountPoint()
}

// IsOwnMountPoint reports whether a file is mounted where its own volume shows it
// already. The mount point then takes its place in the volume.
func (m *Mount) IsOwnMountPoint() bool {
	if !m.InProjection() || m.Inside.Volume != m.Volume || m.Source.Kind != vfs.Dir {
		return false
	}
	return m.Path == path.Join(m.Inside.Path, m.SubPath) && slices.Contains(m.Volume.FileNames(), path.Clean(m.SubPath))
}

// InProjection reports whether the mount point lies in a projection, where the kubelet makes it a directory.
func (m *Mount) InProjection() bool {
	return m.Inside.IsWholeProjection() && !m.ThroughLink()
}

// ThroughLink reports whether only a symlink puts the mount inside another.
func (m *Mount) ThroughLink() bool {
	return m.Inside != nil && !linux.Within(m.Path, m.Inside.Path)
}

// FileNames returns the known paths of a projection's files, in order.
func (v *Volume) FileNames() []string {
	var names []string
	for _, file := range v.Files {
		if file.Path != "" {
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// MountOf returns the container's mount that a place lies in, or nil.
func (c *Container) MountOf(place vfs.Place) *Mount {
	if i := slices.IndexFunc(c.Mounts, func(m *Mount) bool { return m.Made == place.Mount }); i >= 0 {
		return c.Mounts[i]
	}
	return nil
}

// IsToken reports whether this is the service account token's mount, which no manifest shows.
func (m *Mount) IsToken() bool {
	return !m.Field.Valid()
}

// Files returns the projected files that the mount may show.
func (m *Mount) Files() []File {
	if m.Volume == nil || m.Made.Source.Store != m.Volume.Store {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Volume.Files), func(f File) bool {
		if f.Path == "" {
			return m.SubPath != "" && f.Node != m.Source
		}
		return !linux.Within("/"+f.Path, m.volumePath)
	})
}

// HasMount reports whether the container mounts a volume.
func (c *Container) HasMount(v *Volume) bool {
	return slices.ContainsFunc(c.Mounts, func(m *Mount) bool { return m.Volume == v })
}

// WritesThrough reports whether the container is seen to write through one of its mounts.
func (c *Container) WritesThrough(m *Mount) bool {
	return slices.ContainsFunc(c.Runs, func(run *Run) bool {
		return slices.ContainsFunc(run.Writes, func(w shell.Write) bool { return c.MountOf(w.Place) == m })
	})
}

// WritableMount returns the container's first mount through which it can change a volume, or nil.
func (c *Container) WritableMount(v *Volume) *Mount {
	if i := slices.IndexFunc(c.Mounts, func(m *Mount) bool { return m.Volume == v && !m.IsReadOnly() }); i >= 0 {
		return c.Mounts[i]
	}
	return nil
}

// WritesTo returns the changes that the container's command is seen to make to a volume.
func (c *Container) WritesTo(v *Volume) []shell.Write {
	return slices.DeleteFunc(slices.Clone(c.Main().Writes), func(w shell.Write) bool {
		m := c.MountOf(w.Place)
		return m == nil || m.Volume != v
	})
}

// FaultAt returns the first unexpected fault of one of the kinds that the container meets in a mount, or nil.
func (c *Container) FaultAt(m *Mount, kinds ...shell.FaultKind) *shell.Fault {
	for _, run := range c.Runs {
		for _, f := range run.Faults {
			if f.Place.Mount == m.Made && !f.Guarded && slices.Contains(kinds, f.Kind) {
				return f
			}
		}
	}
	return nil
}
