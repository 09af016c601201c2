package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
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
		f = n.finding(fmt.Sprintf("The pod needs %s, which is not in the input. %s, %s.", n, meant.Name, sign))
		f.Related = []finding.Related{{At: rule.At(meant.Root().Get("metadata", "name")), Note: "probably meant"}}
		f.Repair, f.Otherwise = rule.UnsafeRepair("name "+meant.Name), "Correct the name, or add the object."
		for _, u := range n.uses() {
			f.Repair.Edits = append(f.Repair.Edits, manifest.Set(u.field(), manifest.String(meant.Name)))
		}
	case presence == inventory.Absent:
		f = n.finding(fmt.Sprintf("The pod needs %s, which is in neither the input nor the snapshot.", n))
		f.Advice = "Add it, or correct the name. If it was made since, take a new snapshot."
	case n.kind == cluster.KindConfigMap && isLeftOut(x, n):
		f = n.finding(fmt.Sprintf("The pod needs %s, which is named like a workload of the input but is not in it.", n))
		f.Advice = "Add it, or remove the reference."
	default:
		return f, false
	}
	return f, !x.Expected(n.kind, n.namespace, n.name) && (cluster.IsGlobal(n.kind) || !mayBeMade(x, n.pod, n.kind, n.name))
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

// checkPullSecrets reports a pod whose images may need a login, and whose pull secrets are all absent.
func checkPullSecrets(p *rule.Pass, workloadPod *workload.Pod) {
	x, namespace := p.Inventory, p.Inventory.Namespace(p.Resource)
	if !x.ListsAll(cluster.KindSecret, namespace) {
		return
	}
	pod := pullsecret.Of(x, workloadPod)
	mayExist := func(name string) bool {
		_, presence := x.Lookup(cluster.KindSecret, namespace, name)
		return presence != inventory.Absent || !workload.IsName(name) || mayBeMade(x, workloadPod, cluster.KindSecret, name)
	}
	field := slices.IndexFunc(pod.PullSecrets, func(f workload.PullSecretField) bool { return len(pullsecret.NamesIn(f.Field)) > 0 })
	if origins := pod.Unserved(); field >= 0 && len(origins) > 0 && !slices.ContainsFunc(pod.Own, mayExist) {
		p.Report(finding.Finding{
			Severity: finding.Warning, Step: finding.Pull, At: rule.At(pod.PullSecrets[field].Field),
			Problem: fmt.Sprintf("The pod pulls from %s, but neither the input nor the snapshot has its pull secret %s.", origins[0].Name, rule.AndList(pod.Own)),
			Symptom: "Unless the image is public, the pod stays in ImagePullBackOff with FailedToRetrieveImagePullSecret.",
			Advice:  fmt.Sprintf("Create it in %s, or correct the name.", cmp.Or(namespace, "the pod's namespace")),
		})
	}
}

// checkContainerNames judges the containers whose resources the downward API is asked for.
func checkContainerNames(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		checkSelectors(p, pod, c.Env.Each("valueFrom"), c.Name, "The container stays in CreateContainerConfigError.")
	}
	for _, v := range pod.Volumes {
		if v.Kind != workload.DownwardAPI && v.Kind != workload.Projected || len(pod.MountsOf(v)) == 0 {
			continue
		}
		for _, source := range append(v.Source.Get("sources").Each("downwardAPI"), v.Source) {
			checkSelectors(p, pod, source.Get("items").Items(), "", "The pod stays in ContainerCreating with FailedMount.")
		}
	}
}

func checkSelectors(p *rule.Pass, pod *workload.Pod, sources []manifest.Value, container, symptom string) {
	for _, source := range sources {
		name := source.TextOf("resourceFieldRef", "containerName")
		if name == "" || workload.IsPlaceholder(name) || pod.Omits(workload.Additions) {
			continue
		}
		var names []string
		for _, c := range pod.Containers {
			names = append(names, c.Name)
		}
		if slices.Contains(names, name) || p.Inventory.Injection(pod, p.Cluster).AddsContainers() {
			continue
		}
		field := source.Get("resourceFieldRef", "containerName")
		f := finding.Finding{
			Severity: finding.Error, Container: container, At: rule.At(field), Subject: name, Stops: true,
			Problem: fmt.Sprintf("The resourceFieldRef names container %s, but the pod has only %s.", name, rule.Choices(names)),
			Symptom: symptom, Otherwise: "Name one of those.",
		}
		meant, _ := suggest.Nearest(name, names)
		if meant = cmp.Or(meant, container); meant != "" {
			f.Repair = rule.UnsafeRepair("name "+meant, manifest.Set(field, manifest.String(meant)))
		}
		p.Report(f)
	}
}
