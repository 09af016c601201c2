package schedule

import (
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var claimRule = &rule.Rule{
	Name:     "claim-unusable",
	Family:   "schedule",
	Step:     finding.Schedule,
	Resource: checkClaim,
	Pod:      checkClaimsOfPod,
	Doc: rule.Doc{
		Finds: "A claim that gets no volume for want of a StorageClass, or that a container uses in the wrong mode.",
		Why: "A claim whose class does not exist, or that names none where there is no default, stays Pending, and its pod with it. " +
			"A `Block` claim can only be used in `volumeDevices`, and any other only in `volumeMounts`.",
		Repair: "Writes the class whose name is nearly the same. That is unsafe.",
		Limits: "That a class is absent takes a [snapshot](cluster.md), or one of nearly that name in the input, and is a warning. " +
			"It is silent for a claim that is bound already, or that a known PersistentVolume may serve.",
		Example: `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: db
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  containers:
    - name: db
      image: registry.example.com/db:1.0
      volumeMounts:
        - name: data
          mountPath: /data
  volumes:
    - name: data
      persistentVolumeClaim:
        claimName: db
`,
	},
}

func checkClaim(p *rule.Pass) {
	if r := p.Resource; r.Kind == cluster.KindClaim && r.APIVersion == "v1" && workload.IsDeployed(r) && r.Root().Has("spec", "accessModes") {
		checkClass(p, r.Root(), r.Name)
	}
}

func checkClaimsOfPod(p *rule.Pass, pod *workload.Pod) {
	if pod.Omits(workload.Base | workload.Schema) {
		return
	}
	for _, v := range pod.Volumes {
		if v.Kind != workload.Claim {
			continue
		}
		checkMode(p, pod, v)
		switch template := v.Source.Get("volumeClaimTemplate"); {
		case pod.Omits(workload.Additions):
		case template.Exists():
			checkClass(p, template, "")
		case !v.Source.Has("claimName"):
			checkClass(p, v.Field, inventory.FirstClaim(pod, v))
		}
	}
}
