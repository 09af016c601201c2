package diagnosis

import (
	"path"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// MountFault is what is wrong with a mount. Each mount has at most one, so that it gets one finding.
type MountFault uint8

// The faults of a mount's source, which the kubelet meets first.
const (
	// NoMountFault is a mount that works, or one whose trouble follows from another mount or a failed step.
	NoMountFault MountFault = iota
	// UndefinedInSubPath is a variable in subPathExpr that the container lacks.
	UndefinedInSubPath
	// SubPathOutside is a subPath that is absolute, or has "..".
	SubPathOutside
	// SubPathDangles is a link at the subPath that leads nowhere in the volume.
	SubPathDangles
	// SubPathNotProjected is a subPath that names no file of a ConfigMap or Secret.
	SubPathNotProjected
	// SubPathUnwritten is a subPath that should be a file, and that no container writes.
	SubPathUnwritten
	// SubPathOmitted is a whole volume in the place of a file that a container left in it.
	SubPathOmitted
	// WrongHostPathType is a hostPath whose type does not fit the path.
	WrongHostPathType
)

// The faults of a mount point, which the runtime meets.
const (
	// BelowFile is a mount point whose directory is a file.
	BelowFile MountFault = iota + WrongHostPathType + 1
	// InReadOnlyMount is a mount point that cannot be made.
	InReadOnlyMount
	// FileInProjection is a file whose mount point the kubelet has made a directory.
	FileInProjection
	// FileOverDirectory is a file that is mounted over a directory.
	FileOverDirectory
	// DirectoryOverFile is a directory that is mounted over a file.
	DirectoryOverFile
)

// FaultOf says what is wrong with one of a container's mounts.
func FaultOf(c *startup.Container, m *startup.Mount) MountFault {
	if fault, inDoubt := sourceFault(c, m); inDoubt {
		return fault
	}
	if fault := mountPointFault(c, m); fault != NoMountFault {
		return fault
	}
	if lacksSubPath(c, m) {
		return SubPathOmitted
	}
	return NoMountFault
}

// sourceFault judges what is mounted. inDoubt says that it may not be what was meant, so that its mount point is not to be judged.
func sourceFault(c *startup.Container, m *startup.Mount) (fault MountFault, inDoubt bool) {
	switch {
	case m.Undefined != "":
		return UndefinedInSubPath, true
	case LeavesVolume(m.SubPath) || LeavesVolume(m.ExpandedSubPath):
		return SubPathOutside, true
	case m.Escape != nil:
		return SubPathDangles, true
	case m.Created && m.IsProjection():
		return SubPathNotProjected, true
	case m.Created && !stepExplains(c, m) && expectsFile(c, m):
		return SubPathUnwritten, true
	case m.HasKind(workload.HostPath) && hasWrongType(m.Volume.Source):
		return WrongHostPathType, true
	default:
		return NoMountFault, m.Created
	}
}

// LeavesVolume reports whether a subPath is absolute, or has "..".
func LeavesVolume(subPath string) bool {
	return path.IsAbs(subPath) || slices.Contains(linux.Split(subPath), "..")
}

// stepExplains reports whether an earlier container failed to write the subPath, or wrote it elsewhere.
func stepExplains(c *startup.Container, m *startup.Mount) bool {
	return m.Cause != nil || misdirectedTo(c, m.Made.Source)
}

func hasWrongType(hostPath manifest.Value) bool {
	given := hostPath.TextOf("type")
	if given == "" {
		return false
	}
	known := cluster.Describe(cluster.HostPath(hostPath.TextOf("path"))).Type
	return known != "" && cluster.PathKind(given) != cluster.PathKind(known)
}

func mountPointFault(c *startup.Container, m *startup.Mount) MountFault {
	if m.Inside != nil {
		if _, inDoubt := sourceFault(c, m.Inside); inDoubt {
			return NoMountFault
		}
	}
	switch {
	case m.Obstacle != "" && !m.IsToken() && !m.ThroughLink():
		return BelowFile
	case m.Over.Node == nil && m.Inside != nil && m.Over.Mount.ReadOnly:
		if m.Inside.Volume == nil || m.Inside.IsFile() || isFilledBeside(c, m.Inside.Volume) {
			return NoMountFault
		}
		return InReadOnlyMount
	case m.Volume == nil:
		return NoMountFault
	case m.IsFile() && m.InProjection():
		return FileInProjection
	case m.IsFile() && m.Over.Is(vfs.Dir) == vfs.Yes:
		return FileOverDirectory
	case IsDirectory(m) && m.Over.Is(vfs.File) == vfs.Yes:
		return DirectoryOverFile
	default:
		return NoMountFault
	}
}

// IsDirectory reports whether a mount is known to show a directory.
func IsDirectory(m *startup.Mount) bool {
	return m.Source.Kind == vfs.Dir && !m.Source.Maybe
}

// isFilledBeside reports whether another container, which does not end before c starts, may write to the volume.
func isFilledBeside(c *startup.Container, v *startup.Volume) bool {
	return c.Role != workload.Init && slices.ContainsFunc(c.Walk.Containers, func(other *startup.Container) bool {
		return other != c && other.Role != workload.Init && other.WritableMount(v) != nil
	})
}

// lacksSubPath reports whether a whole volume is mounted in the place of a file that it holds.
func lacksSubPath(c *startup.Container, m *startup.Mount) bool {
	if isWhole := m.IsShareable() && m.SubPath == ""; !isWhole || m.Source.Kind != vfs.Dir || m.Over.Exists() == vfs.Yes {
		return false
	}
	file := m.Source.Child(path.Base(m.Path))
	if !isFile(file) || c.Executes(file) {
		return false
	}
	if fault := WantedFrom(c, m); fault != nil {
		return fault.Place.Path == m.Made.Path
	}
	return HoldsPrograms(c, path.Dir(m.Path)) && !HoldsPrograms(c, m.Path)
}

func isFile(n *vfs.Node) bool {
	return n != nil && n.Kind == vfs.File && !n.Maybe
}
