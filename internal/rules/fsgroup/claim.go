package fsgroup

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var claimRule = &rule.Rule{
	Name:   "fs-group-claim",
	Family: "fs-group",
	Step:   finding.Run,
	Start:  checkClaim,
	Doc: rule.Doc{
		Finds: "A non-root user that writes to a new claim, or to a new directory on its node, which belongs to root.",
		Why: "The top directory of a new disk belongs to root with mode 0755, whoever owns that path in the image. " +
			"Only `fsGroup`, or a root container that runs `chown` with the right uid, lets another user write there. " +
			"The kubelet makes a missing hostPath in the same way, and there only `chown` helps.",
		Repair: "Sets `fsGroup` on the pod, with `fsGroupChangePolicy: OnRootMismatch` so that a large volume is changed only once. " +
			"It is never safe: it makes existing data group-writable, which PostgreSQL refuses.",
		Limits: "It is a warning, since the volume may have been prepared. It is silent for shared (`ReadWriteMany`, NFS), cloned and " +
			"world-writable storage, when a container or another pod may change its owner, " +
			"when a script only writes to files that it finds there, on OpenShift, and in operators' templates.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: db
spec:
  securityContext:
    runAsUser: 999
  containers:
    - name: db
      image: registry.example.com/db:1.0
      volumeMounts:
        - name: data
          mountPath: /var/lib/db
  volumes:
    - name: data
      persistentVolumeClaim:
        claimName: db
`,
	},
}

func checkClaim(p *rule.Pass, c *startup.Container) {
	checkStepDown(p, c)
	if c.Pod.Omits(workload.Additions) || !lacksGroup(c.Walk) {
		return
	}
	checkHostPaths(p, c)
	for _, v := range c.Walk.Volumes {
		if v.Kind != workload.Claim {
			continue
		}
		switch m, user := writer(c, v); {
		case m == nil || !needsGroup(p.Inventory.Storage(c.Pod, v.Volume), c.Pod):
		case belongsToOther(user, m):
			p.Report(wrongOwner(c, user, m))
		default:
			who := describeWriter(c, user)
			if user != c.User {
				who += ","
			}
			p.Report(finding.Finding{
				Severity: finding.Warning, At: rule.At(m.Field), Subject: v.Name,
				Problem: fmt.Sprintf("Container %s runs as %s and the pod has no fsGroup, but the claim at %s belongs to root when it is new.",
					c.Name, who, m.Path),
				Symptom: `The first write there fails with "Permission denied", usually ending in CrashLoopBackOff.`,
				Repair:  setGroup(c.Walk),
			})
		}
	}
}

// needsGroup reports whether storage is likely to be root's alone, and to heed fsGroup.
func needsGroup(s inventory.Storage, pod *workload.Pod) bool {
	// Further groups are how a pod joins storage that an admin has prepared.
	joined := s.IsPrepared() && pod.SecurityContext.Get("supplementalGroups").Len() > 0
	return s.IsDisk() && !s.IsCloned() && !joined && !slices.ContainsFunc(s.Sharers, mayPrepare)
}

// mayPrepare reports whether another pod may open a claim to others: by its fsGroup, or as root.
func mayPrepare(pod *workload.Pod) bool {
	return pod.SecurityContext.Has(groupKey) || mayRunAsRoot(pod)
}

func mayRunAsRoot(pod *workload.Pod) bool {
	return pod.Omits(workload.Additions) || slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool { return !startup.DeclaresNonRoot(c) })
}
