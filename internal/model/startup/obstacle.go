package startup

import (
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/model/workload"
)

// Obstacle is the reason why a pod gets no walk. The zero value is none.
type Obstacle uint8

// The reasons for no walk.
const (
	// IsPatch is a pod of which the input shows only a part.
	IsPatch Obstacle = iota + 1
	// OnWindows is a pod for nodes that the model does not know.
	OnWindows
	// TooLarge is a pod past MaxContainers or MaxMounts.
	TooLarge
)

// Limits on one pod. Each container is compared with the others, and so is each mount.
const (
	MaxContainers = 256
	MaxMounts     = 1024
	// maxKeys is for a ConfigMap or Secret that a pod takes whole, since each pod gets a file or a variable for each key.
	maxKeys = 512
)

// ObstacleOf tells what keeps a pod on such nodes from being followed.
func ObstacleOf(pod *workload.Pod, nodes cluster.Nodes) Obstacle {
	mounts := 0
	for _, c := range pod.Containers {
		mounts += len(c.Mounts)
	}
	switch {
	case pod.Omits(workload.Base):
		return IsPatch
	case nodes.Windows:
		return OnWindows
	case len(pod.Containers) > MaxContainers || max(mounts, len(pod.Volumes)) > MaxMounts:
		return TooLarge
	default:
		return 0
	}
}
