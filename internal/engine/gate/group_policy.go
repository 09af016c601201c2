package gate

import (
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

func setsGroupPolicy(e manifest.Edit, pod *workload.Pod) bool {
	return e.At().Key() == "fsGroupChangePolicy" && setsPodField(e, pod)
}

func hasNoLastingData(_ *review, pod *workload.Pod) string {
	if !pod.HasLastingData() {
		return ""
	}
	return "The policy decides whether the kubelet still hands over files that others have written to the pod's volumes."
}
