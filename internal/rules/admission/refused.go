package admission

import (
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var refusedRule = &rule.Rule{
	Name:   "admission-refused",
	Family: "admission",
	Step:   finding.Admit,
	Pod:    checkRefused,
	Doc: rule.Doc{
		Finds: "A pod that breaks a ResourceQuota or LimitRange, fixes its ids on OpenShift, or sets a sysctl that kubelets refuse.",
		Why: "A LimitRange fills in requests and limits, and bounds them. A quota refuses a pod that alone asks for more than it allows, " +
			"or that leaves out the CPU or memory which it counts. OpenShift gives each namespace a range of ids, and refuses a `runAsUser` or `fsGroup` outside it " +
			"unless the account is granted another SCC. A kubelet rejects a pod with a sysctl outside the safe set.",
		Repair: "On OpenShift it removes the ids. That is unsafe, since the image must then work with any uid.",
		Limits: "Quotas and limit ranges must be in the input or a [snapshot](cluster.md). It does not add up pods, and skips a quota whose scopes may leave the pod out. " +
			"The rest are warnings: a LimitRange that is not known may fill in what is left out, an SCC may be granted in the cluster, " +
			"and a kubelet may have `allowedUnsafeSysctls`. Ids are not judged in a user namespace, or for an account that the input names but does not bring.",
		Example: `apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard:
    requests.memory: 4Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  containers:
    - name: db
      image: registry.example.com/db:1.0
      resources:
        requests:
          memory: 8Gi
`,
	},
}

func checkRefused(p *rule.Pass, pod *workload.Pod) {
	if pod.Omits(workload.Base | workload.Schema) {
		return
	}
	checkSysctls(p, pod)
	if !pod.Omits(workload.Additions) {
		checkIDs(p, pod)
		checkResources(p, pod)
	}
}
