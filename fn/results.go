package fn

import (
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/output/report"
)

func frameworkResults(results []report.Result) framework.Results {
	converted := make(framework.Results, len(results))
	for i, r := range results {
		converted[i] = frameworkResult(r)
	}
	return converted
}

func frameworkResult(r report.Result) *framework.Result {
	result := &framework.Result{Message: r.Message, Severity: framework.Severity(r.Severity.String()), Tags: r.Tags}
	if ref := r.Resource; ref != nil {
		result.ResourceRef = &yaml.ResourceIdentifier{
			TypeMeta: yaml.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind},
			NameMeta: yaml.NameMeta{Name: ref.Name, Namespace: ref.Namespace},
		}
	}
	if r.File != "" {
		result.File = &framework.File{Path: r.File, Index: r.Index}
	}
	if r.Field != "" {
		result.Field = &framework.Field{Path: r.Field}
		if r.CurrentValue != "" {
			result.Field.CurrentValue = r.CurrentValue
		}
		if r.ProposedValue != "" {
			result.Field.ProposedValue = r.ProposedValue
		}
	}
	return result
}
