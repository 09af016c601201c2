package fsgroup

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var misplacedRule = &rule.Rule{
	Name:   "fs-group-misplaced",
	Family: "fs-group",
	Step:   finding.Run,
	Start:  checkMisplaced,
	Doc: rule.Doc{
		Finds: "`fsGroup` where it has no effect: on a container, or for a hostPath.",
		Why: "`fsGroup`, `fsGroupChangePolicy` and `supplementalGroups` are fields of the pod's securityContext. " +
			"On a container, kubectl and server-side apply refuse them, and other clients drop them. " +
			"The kubelet never applies `fsGroup` to a hostPath, and creates a missing one for root with mode 0755.",
		Repair: "Moves the fields to the pod, which is safe when `fs-group-unreadable`'s repair would be. " +
			"Where the pod has its own, and on OpenShift, it removes them. A hostPath gets no repair: that takes a root container or a change to the nodes.",
		Limits: "It cannot see who owns a directory on the node, so a hostPath is a warning. " +
			"It judges one only if the kubelet may create it or a script writes to it.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
`,
	},
}

// podFields give volumes and processes their groups. Only a pod has them.
var podFields = []string{groupKey, policyKey, "supplementalGroups"}

func checkMisplaced(p *rule.Pass, c *startup.Container) {
	stray := slices.DeleteFunc(slices.Clone(podFields), func(key string) bool { return !c.SecurityContext.Has(key) })
	if len(stray) > 0 {
		p.Report(onContainer(c, stray, p.Cluster.OpenShift))
	}
	if c.Pod.SecurityContext.Has(groupKey) {
		checkHostPaths(p, c)
	}
}

func onContainer(c *startup.Container, stray []string, openShift bool) finding.Finding {
	own, pod := c.SecurityContext, c.Pod.SecurityContext
	f := finding.Finding{
		Severity: finding.Warning, Step: finding.Admit, At: rule.At(own.Get(stray[0])),
		Problem: fmt.Sprintf("Container %s sets %s, which only the pod's securityContext has.", c.Name, rule.AndList(stray)),
		Symptom: finding.UnknownField,
	}
	if !pod.Valid() {
		f.Advice = "Remove it: this resource has no place for it."
		return f
	}
	f.Repair = &finding.Repair{Summary: "remove it from the container", AsksSafe: true}
	for _, key := range stray {
		if openShift || pod.Has(key) || !c.Pod.Accepts(pod.Get(key)) {
			continue
		}
		f.Repair.Summary = fmt.Sprintf("move it from container %s to the pod's securityContext", c.Name)
		f.Repair.AsksSafe = f.Repair.AsksSafe && allAgree(c, key)
		f.Repair.Edits = append(f.Repair.Edits, manifest.Set(pod.Get(key), manifest.Copy(own.Get(key))))
	}
	f.Repair.Edits = append(f.Repair.Edits, deleteKeys(own, stray)...)
	return f
}

// allAgree reports whether all containers that set a field give it the value that c does.
func allAgree(c *startup.Container, key string) bool {
	own := c.SecurityContext.Get(key)
	return !slices.ContainsFunc(c.Pod.Containers, func(other *workload.Container) bool {
		theirs := other.SecurityContext.Get(key)
		return theirs.Exists() && !own.Equal(theirs)
	})
}

// deleteKeys removes keys, or the whole map if it has no others.
func deleteKeys(object manifest.Value, keys []string) []manifest.Edit {
	var edits []manifest.Edit
	whole := true
	for key, value := range object.Entries() {
		if slices.Contains(keys, key) {
			edits = append(edits, manifest.Delete(value))
		} else {
			whole = false
		}
	}
	if whole {
		return []manifest.Edit{manifest.Delete(object)}
	}
	return edits
}
