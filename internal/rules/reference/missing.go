package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var missingRule = &rule.Rule{
	Name:   "reference-missing",
	Family: "reference",
	Step:   finding.Mount,
	Pod:    checkMissing,
	Doc: rule.Doc{
		Finds: "A ConfigMap, Secret, claim, ServiceAccount, class, container or Service that a pod names and that is not there.",
		Why: "The pod is refused, stays Pending, or waits for its volume or variable. Absence from the input proves nothing, so one of these must hold too: " +
			"a [snapshot](cluster.md) lacks the object; an object of that kind that nothing uses has a similar name, has the keys asked for, or is the only ServiceAccount; " +
			"the name exists only in another namespace, or cannot be a name; or it is a ConfigMap named like a workload of a build or a stream. " +
			"For a Service in an address, the input must have it under a new prefix, suffix or namespace.",
		Repair: "Writes the name of the one unused object, container or Service that was probably meant. That is unsafe.",
		Limits: "It is a warning, since the object may be made by other means; only an impossible name or a missing container is an error. " +
			"It is silent for what is `optional`, for what another app of the tree brings, and where the input could make the object: " +
			"a known controller, an operator's resource in that namespace, a Job, or a role that may create it.",
		Example: `apiVersion: v1
kind: ConfigMap
metadata:
  name: prod-api
data:
  REGION: north
---
apiVersion: v1
kind: Pod
metadata:
  name: prod-api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      envFrom:
        - configMapRef:
            name: api
`,
	},
}

func checkMissing(p *rule.Pass, pod *workload.Pod) {
	for _, n := range needsOf(p.Inventory, pod) {
		if f, found := missingObject(p.Inventory, n); found {
			p.Report(f)
		}
	}
	if !pod.Omits(workload.Base | workload.Schema) {
		checkPullSecrets(p, pod)
		checkContainerNames(p, pod)
		checkAddresses(p, pod)
	}
}

func missingObject(x *inventory.View, n need) (f finding.Finding, found bool) {
	if !n.isBinding() {
		return f, false
	}
	_, presence := x.Lookup(n.kind, n.namespace, n.name)
	if presence == inventory.Present {
		return f, false
	}
	meant, sign := likeliest(x, n)
	switch other := namesakeOf(x, n); {
	case !workload.IsName(n.name):
		return impossibleName(n)
	case other != nil:
		f = n.finding(fmt.Sprintf("The pod needs %s in its own namespace, %s, but the input has it only in %s.", n, n.namespace, x.Namespace(other)))
		f.Advice = "Give both the same namespace, or make a copy."
		f.Related = []finding.Related{{At: rule.At(other.Root().Get("metadata", "name")), Note: "in another namespace"}}
	case meant != nil:
		f = n.finding(fmt.Sprintf("The pod needs %s, which is not in the input. Did you mean %s, %s?", n, meant.Name, sign))
		f.Related = []finding.Related{{At: rule.At(meant.Root().Get("metadata", "name")), Note: "probably meant"}}
		f.Repair, f.Otherwise = rule.UnsafeRepair("use "+meant.Name), "Correct the name, or add the object."
		for _, u := range n.uses() {
			f.Repair.Edits = append(f.Repair.Edits, manifest.Set(u.field(), manifest.String(meant.Name)))
		}
	case presence == inventory.Absent:
		f = n.finding(fmt.Sprintf("The pod needs %s, which is in neither the input nor the snapshot.", n))
		f.Advice = "Add it, or correct the name. If it was made since, take a new snapshot."
	case n.kind == cluster.KindConfigMap && isLeftOut(x, n):
		f = n.finding(fmt.Sprintf("The pod needs %s, which is not in the input, though a workload of that name is.", n))
		f.Advice = "Add it, or remove the reference."
	default:
		return f, false
	}
	return f, !mayGetName(x, n) && !x.Expected(n.kind, n.namespace, n.name) && (cluster.IsGlobal(n.kind) || !mayBeMade(x, n.pod, n.kind, n.name))
}

// mayGetName reports whether a later substitution may give an object of the input the name and namespace that are needed.
func mayGetName(x *inventory.View, n need) bool {
	for r := range x.Namesakes(n.kind, n.name) {
		if workload.IsPlaceholder(n.namespace + x.Namespace(r)) {
			return true
		}
	}
	return slices.ContainsFunc(x.InInput(n.kind, n.namespace), func(r *manifest.Resource) bool { return workload.IsPlaceholder(r.Name) })
}

// impossibleName leaves to object-invalid the fields in which the API server looks at the name.
func impossibleName(n need) (finding.Finding, bool) {
	f := n.finding(fmt.Sprintf("The pod needs the %s %q, but no object can have that name.", cluster.BareKind(n.kind), n.name))
	f.Advice = "Write the object's name: lower-case letters, digits, dashes and dots."
	// A script may yet replace a word such as SECRET_NAME.
	if n.name != strings.ToUpper(n.name) && !strings.ContainsAny(n.name, "%@_") {
		f.Severity, f.Stops = finding.Error, true
	}
	return f, f.Step != finding.Admit && n.container == ""
}

// namesakeOf returns an object of the input with the name that is needed, which then lies in another namespace.
func namesakeOf(x *inventory.View, n need) *manifest.Resource {
	for r := range x.Namesakes(n.kind, n.name) {
		return r
	}
	return nil
}

// isLeftOut reports whether a workload has the object's name, in an input that brings more than workloads.
// A folder of loose files does not count: people fill in what it lacks with kubectl create.
func isLeftOut(x *inventory.View, n need) bool {
	named := slices.ContainsFunc([]string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "CronJob.batch"}, func(kind string) bool {
		return x.Find(kind, n.namespace, n.name) != nil
	})
	return named && !x.MayBePatch(n.pod.Resource) && surveyOf(x, n.namespace).hasOthers
}
