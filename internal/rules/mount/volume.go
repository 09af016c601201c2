package mount

import (
	"slices"

	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
)

// useCount counts the uses of a volume in its pod.
func useCount(pod *workload.Pod, v *workload.Volume) int {
	count := len(pod.MountsOf(v))
	for _, c := range pod.Containers {
		for _, device := range c.Field.Get("volumeDevices").Items() {
			if device.TextOf("name") == v.Name {
				count++
			}
		}
	}
	return count
}

// mayGuessKey reports whether a repair may name a file of a volume without seeing it.
func mayGuessKey(v *startup.Volume) bool {
	return v.IsProjection() && !holdsSecret(v)
}

// holdsSecret reports whether a volume shows a Secret, among whose keys no repair may guess.
func holdsSecret(v *startup.Volume) bool {
	return slices.ContainsFunc(v.DataRefs(), func(ref workload.DataRef) bool { return ref.Kind == "Secret" })
}

// hasOpenVolumes reports whether a later substitution writes the list of volumes, or a name that no mount spells alike.
func hasOpenVolumes(pod *workload.Pod) bool {
	return workload.IsPlaceholder(pod.VolumeList.Text()) || slices.ContainsFunc(pod.Volumes, func(v *workload.Volume) bool {
		return workload.IsPlaceholder(v.Name) && useCount(pod, v) == 0
	})
}
