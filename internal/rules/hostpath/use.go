package hostpath

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// pathUse is a pod's use of one path on its node.
type pathUse struct {
	volume *workload.Volume
	mounts []workload.Mount
	// path includes subPath, where the pod takes only that from the volume.
	path, subPath string
	known         cluster.KnownPath
}

// usesOf lists the paths that a pod takes from its node: each volume's own,
// and each well-known file that a subPath picks from one.
func usesOf(pod *workload.Pod) []pathUse {
	var uses []pathUse
	for _, v := range pod.Volumes {
		root := v.Source.TextOf("path")
		if v.Kind != workload.HostPath || workload.IsPlaceholder(root) {
			continue
		}
		mounts := pod.MountsOf(v)
		if name := cluster.HostPath(root); len(mounts) > 0 {
			uses = append(uses, pathUse{volume: v, mounts: mounts, path: name, known: cluster.Describe(name)})
		}
		for _, m := range mounts {
			name := cluster.HostPath(root, m.SubPath)
			if known := cluster.Describe(name); m.SubPath != "" && known.Varies {
				uses = append(uses, pathUse{v, []workload.Mount{m}, name, m.SubPath, known})
			}
		}
	}
	return uses
}

// finding starts a finding at the field that names the path.
func (u pathUse) finding(severity finding.Severity) finding.Finding {
	field := u.volume.Source.Get("path")
	if u.subPath != "" {
		field = u.mounts[0].Field.Get("subPath")
	}
	return finding.Finding{Severity: severity, At: rule.At(field), Subject: u.path}
}

// pathType is the type that the kubelet checks the path against, if any.
func (u pathUse) pathType() string {
	if u.subPath != "" {
		return ""
	}
	return u.volume.Source.TextOf("type")
}

// mustExist reports that the kubelet will not create the path.
func (u pathUse) mustExist() bool {
	return u.pathType() != "" && !strings.HasSuffix(u.pathType(), cluster.OrCreate)
}

func (u pathUse) anyMount(test func(workload.Mount) bool) bool {
	return slices.ContainsFunc(u.mounts, test)
}

// ownsVolume reports that no other mount needs the volume as it is.
func (u pathUse) ownsVolume() bool {
	return len(u.mounts) == len(u.mounts[0].Container.Pod.MountsOf(u.volume))
}

// takeFile points the volume at a file of the node.
func (u pathUse) takeFile(name string) []manifest.Edit {
	edits := []manifest.Edit{manifest.Set(u.volume.Source.Get("path"), manifest.String(name))}
	if field := u.volume.Source.Get("type"); field.Text() != cluster.File {
		edits = append(edits, manifest.Set(field, manifest.String(cluster.File)))
	}
	if u.subPath != "" {
		edits = append(edits, manifest.Delete(u.mounts[0].Field.Get("subPath")))
	}
	return edits
}

// drop removes the mounts, and the volume with them. An operator may mount it
// where the manifest does not show, so a partial pod gets no such repair.
func (u pathUse) drop() *finding.Repair {
	if u.mounts[0].Container.Pod.Omits(workload.Additions) {
		return nil
	}
	var edits []manifest.Edit
	if u.ownsVolume() {
		edits = append(edits, deleteItem(u.volume.Field))
	}
	for _, m := range u.mounts {
		edits = append(edits, deleteItem(m.Field))
	}
	return rule.UnsafeRepair("remove the mount of "+u.path, edits...)
}

// imageShows reports whether a container's image is known to hold, or to lack, a path on every platform.
func imageShows(images *image.Store, c *workload.Container, name string, want image.Presence) bool {
	platforms := images.Lookup(c.Image).Platforms
	return len(platforms) > 0 && !slices.ContainsFunc(platforms, func(facts *image.Facts) bool {
		_, presence := facts.Stat(name)
		return presence != want
	})
}

// deleteItem removes an item, or the whole list if it has no other.
func deleteItem(item manifest.Value) manifest.Edit {
	if list := item.Parent(); list.Len() == 1 {
		return manifest.Delete(list)
	}
	return manifest.Delete(item)
}
