package object

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var removedRule = &rule.Rule{
	Name:     "api-removed",
	Family:   "object",
	Step:     finding.Admit,
	Resource: checkServed,
	Doc: rule.Doc{
		Finds: "A workload whose apiVersion the cluster does not serve.",
		Why: "Kubernetes 1.16 removed the workloads of `extensions/v1beta1`, `apps/v1beta1` and `apps/v1beta2`, " +
			"and 1.25 the CronJobs of `batch/v1beta1`. Those of `batch/v1` came with 1.21.",
		Repair: "Writes today's apiVersion, adds the selector that `apps/v1` requires, and removes the fields that it lacks. " +
			"It is unsafe, since defaults differ: a DaemonSet or StatefulSet with no `updateStrategy` now replaces its pods on each change.",
		Limits: "Without `kubernetesVersion` it is a warning. It knows only the kinds that run pods.",
		Example: `apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: api
spec:
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
        - name: api
          image: registry.example.com/api:1.0
`,
	},
}

// formerFields are those of a spec that did not come along to apps/v1.
var formerFields = []string{"rollbackTo", "templateGeneration"}

func (o *object) isFormerField(v manifest.Value) bool {
	api, _ := o.kind.APINamed(o.Resource.APIVersion)
	return api.Removed > 0 && slices.Contains(formerFields, v.Key()) && v.Parent().Path() == "spec"
}

func checkServed(p *rule.Pass) {
	kind := apiserver.KindNamed(p.Resource.Kind)
	if kind == nil {
		return
	}
	api, known := kind.APINamed(p.Resource.APIVersion)
	version := p.Cluster.Version
	isGone, isToCome := api.Removed > 0 && !version.Before(1, api.Removed, 0), version.Before(1, api.Since, 0)
	if !known || !isGone && !isToCome || isExempt(p) || mayHaveBase(p) {
		return
	}
	field := p.Resource.Root().Get("apiVersion")
	f := finding.Finding{Severity: finding.Error, At: rule.At(field), Stops: true, Symptom: `kubectl fails with "no matches for kind".`}
	if isToCome {
		f.Problem = fmt.Sprintf("Kubernetes %s has no %s in %s, which came with 1.%d.", version, kind.Name, api.Version, api.Since)
		f.Advice = fmt.Sprintf("Write apiVersion: %s, or upgrade the cluster.", kind.Former[0].Version)
		p.Report(f)
		return
	}
	f.Problem = fmt.Sprintf("Kubernetes 1.%d removed the apiVersion %s for a %s.", api.Removed, api.Version, kind.Name)
	f.Repair, f.Otherwise = upgrade(p.Resource, kind), fmt.Sprintf("Write apiVersion: %s.", kind.API.Version)
	if !version.Known() {
		f.Severity, f.Advice = finding.Warning, "If your cluster is older, set cluster.kubernetesVersion."
	}
	p.Report(f)
}

func upgrade(r *manifest.Resource, kind *apiserver.Kind) *finding.Repair {
	root := r.Root()
	repair := rule.UnsafeRepair("set apiVersion: "+kind.API.Version, manifest.Set(root.Get("apiVersion"), manifest.String(kind.API.Version)))
	if edit, ok := addSelector(r); ok && !root.Has("spec", "selector") {
		repair.Summary += " and select the labels of the template"
		repair.Edits = append(repair.Edits, edit)
	}
	for key, value := range root.Get("spec").Entries() {
		if slices.Contains(formerFields, key) {
			repair.Edits = append(repair.Edits, manifest.Delete(value))
		}
	}
	return repair
}
