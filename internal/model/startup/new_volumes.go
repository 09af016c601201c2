package startup

import (
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// OnNewVolumes returns the same container in a second walk, in which each claim
// is a new disk and each hostPath that may be missing is a new directory.
func (c *Container) OnNewVolumes() *Container {
	w := c.Walk
	if w.newVolumes {
		return c
	}
	if w.onNewVolumes == nil {
		w.onNewVolumes = w.follow(&Walk{Start: w.Start, Arch: w.Arch, platform: w.platform, newVolumes: true})
	}
	return w.onNewVolumes.Containers[len(c.Earlier())]
}

func (v *Volume) mayBeNew() bool {
	pathType := v.Source.TextOf("type")
	return v.Kind == workload.Claim || v.Kind == workload.HostPath && (pathType == "" || pathType == cluster.Directory+cluster.OrCreate)
}

// newDirectory returns the top of a volume that nobody has written to. It belongs to root.
func (w *Walk) newDirectory(v *Volume) *vfs.Node {
	top := &vfs.Node{Kind: vfs.Dir, Mode: 0o755}
	if v.Kind != workload.Claim {
		return top
	}
	if gid, grouped := w.fsGroup(); grouped != vfs.No {
		top.Mode, top.GID = 0o775|linux.Setgid, gid
	}
	return top.WithChildren(map[string]*vfs.Node{"lost+found": vfs.Unseen(nil)})
}
