package engine

import (
	"errors"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

var errEncrypted = errors.New("SOPS would no longer decrypt the file; change it with `sops edit`")

func isEncrypted(pod *workload.Pod) bool { return pod.Omits(workload.Plaintext) }

// notDecrypted is all that is said of pods with encrypted values, which any rule would take as they are written.
func notDecrypted(pods []*workload.Pod) []finding.Finding {
	findings := make([]finding.Finding, len(pods))
	for i, pod := range pods {
		name := "this pod"
		if pod.Name != "" {
			name = "the pod " + pod.Name
		}
		findings[i] = finding.Finding{
			Rule: finding.NotAnalysed, Severity: finding.Info, Owner: pod.Resource, At: manifest.Span{Value: pod.Resource.Root()}, Subject: pod.Name,
			Problem: "podmend did not check whether " + name + " starts, since SOPS has encrypted values of its resource.",
			Advice:  "Check the output of `sops decrypt`, or keep those values in a Secret.",
		}
	}
	return findings
}
