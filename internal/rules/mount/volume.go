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

// fileNames returns the known paths of a projection's files.
func fileNames(v *startup.Volume) []string {
	var names []string
	for _, file := range v.Files {
		if file.Path != "" {
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// holdsSecret reports whether a volume shows a Secret, among whose keys no repair may guess.
func holdsSecret(v *startup.Volume) bool {
	return slices.ContainsFunc(v.DataRefs(), func(ref workload.DataRef) bool { return ref.Kind == "Secret" })
}
