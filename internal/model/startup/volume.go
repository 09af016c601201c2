package startup

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// Volume is a volume as the kubelet prepares it.
type Volume struct {
	*workload.Volume
	// Store is its number in each container's file system.
	Store int
	// Files are what the kubelet writes into a ConfigMap, Secret, downward API or projected volume.
	Files []File
	// Complete says that there are no other such files.
	Complete bool

	// created finds the mount for which the kubelet made a directory, while nothing has changed it.
	created map[*vfs.Node]*Mount
}

// File is a file that the kubelet projects into a volume.
type File struct {
	// Path is relative. It is empty for the files of an object that is not in the input.
	Path string
	Node *vfs.Node
	// Mode is the field that sets its mode, which may be absent.
	Mode manifest.Value
	// From and Key say which ConfigMap or Secret holds it, if one does.
	From workload.DataRef
	Key  string
}

// IsProjection reports whether the kubelet writes the volume's files, and keeps it read-only.
func (v *Volume) IsProjection() bool {
	return slices.Contains([]workload.VolumeKind{workload.ConfigMap, workload.Secret, workload.Projected, workload.DownwardAPI}, v.Kind)
}

// Filling says whether a pod of the input adds files to a volume, by adding keys to its ConfigMaps or Secrets.
func (s *Start) Filling(v *Volume) (filling inventory.Filling) {
	for _, ref := range v.DataRefs() {
		if data := s.data(ref.Kind, ref.Name); data != nil && ref.Field.Get("items").Len() == 0 {
			filling = max(filling, s.inventory.Filling(data.Resource))
		}
	}
	return filling
}

// Storage follows a claim of the pod as far as the input goes.
func (s *Start) Storage(v *Volume) inventory.Storage {
	return s.inventory.Storage(s.Pod, v.Volume)
}

func (v *Volume) isReadOnly() bool {
	return v.IsProjection() || v.Kind == workload.Image || v.Source.IsTrue("readOnly")
}

// MaxMode is the greatest mode that the API server accepts for a projected file.
const MaxMode = 0o777

const defaultMode = 0o644

func (w *Walk) makeVolume(spec *workload.Volume) (*Volume, *vfs.Node) {
	v := &Volume{Volume: spec, Store: len(w.Volumes) + 1, Complete: true, created: map[*vfs.Node]*Mount{}}
	switch {
	case v.IsProjection():
		return v, w.project(v)
	case v.Kind == workload.EmptyDir:
		return v, w.emptyDir(v)
	case w.newVolumes && v.mayBeNew():
		return v, w.newDirectory(v)
	case v.Kind != workload.HostPath:
		return v, vfs.UnseenDir()
	}
	kind := map[string]vfs.Kind{
		"Directory": vfs.Dir, "DirectoryOrCreate": vfs.Dir, "File": vfs.File, "FileOrCreate": vfs.File,
		"Socket": vfs.Special, "CharDevice": vfs.Special, "BlockDevice": vfs.Special,
	}[v.Source.TextOf("type")]
	return v, vfs.Something(kind, nil)
}

// fsGroup returns the group that volumes get, and whether they get one.
func (w *Walk) fsGroup() (int64, vfs.Truth) {
	field := w.Pod.SecurityContext.Unplaced().Get("fsGroup")
	if gid, ok := field.Int(); ok {
		return gid, vfs.Yes
	}
	if field.Exists() || w.AssignsIDs() {
		return vfs.Unknown, vfs.Maybe
	}
	return 0, vfs.No
}

func (w *Walk) emptyDir(v *Volume) *vfs.Node {
	gid, grouped := w.fsGroup()
	dir := &vfs.Node{Kind: vfs.Dir, Mode: 0o777, GID: gid}
	if grouped != vfs.No {
		dir.Mode |= linux.Setgid
	}
	if v.Source.TextOf("medium") != "" {
		dir.Mode |= linux.Sticky
	}
	// An operator or injector may fill a volume, unless the user's own init container is there to do it.
	filledByUser := slices.ContainsFunc(w.Pod.Containers, func(c *workload.Container) bool {
		return !c.Omits(workload.Additions) && c.Role == workload.Init && slices.ContainsFunc(c.Mounts, func(m workload.Mount) bool { return m.Volume == v.Volume })
	})
	if w.Pod.Omits(workload.Additions) && !filledByUser || w.Injection.AddsVolume(v.Name) {
		return dir.Opened(nil)
	}
	return dir
}
