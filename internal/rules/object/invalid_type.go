package object

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/apiserver"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// kindOf returns the built-in kind that a resource is or was meant to be, or nil.
func kindOf(r *manifest.Resource) *apiserver.Kind {
	// The group of a custom kind has a dot.
	if strings.Contains(r.Group(), ".") || isPlaceholder(r.APIVersion) {
		return nil
	}
	if kind := apiserver.KindNamed(r.Kind); kind != nil {
		return kind
	}
	meant, _ := suggest.Nearest(r.Kind, kindsIn(r.APIVersion))
	return apiserver.KindNamed(meant)
}

func kindsIn(apiVersion string) []string {
	var names []string
	for _, kind := range apiserver.Kinds() {
		if kind.API.Version == apiVersion {
			names = append(names, kind.Name)
		}
	}
	return names
}

// checkKindGiven reports an object of a built-in API that does not say what it is.
func checkKindGiven(p *rule.Pass) {
	r := p.Resource
	if r.Kind != "" || len(kindsIn(r.APIVersion)) == 0 || !r.Root().Has("metadata") || p.Inventory.MayBePatch(r) || isExempt(p) {
		return
	}
	p.Report(finding.Finding{
		Severity: finding.Error, At: rule.At(r.Root().Get("kind")), Stops: true,
		Problem: "The object has no kind.", Symptom: notApplied, Advice: "Add it.",
	})
}

const notApplied = "kubectl cannot tell what it is, and does not apply it."

// checkType judges the apiVersion and the kind. An API that is not served by every release is for api-removed.
func (o *object) checkType() {
	root, right := o.Resource.Root(), o.kind.API.Version
	if o.Resource.Kind != o.kind.Name {
		o.reportType(root.Get("kind"), fmt.Sprintf("%s has no kind %q.", right, o.Resource.Kind), o.kind.Name)
	}
	version := root.Get("apiVersion")
	switch _, known := o.kind.APINamed(version.Text()); {
	case known:
	case version.Text() != "":
		o.reportType(version, fmt.Sprintf("The apiVersion of a %s is %s, not %q.", o.kind.Name, right, version.Text()), right)
	case !o.hasStrayVersion() && !o.Inventory.MayBePatch(o.Resource):
		o.reportType(version, fmt.Sprintf("The %s has no apiVersion.", o.kind.Name), right)
	}
}

// hasStrayVersion reports whether the key is only misspelt, which has its own finding.
func (o *object) hasStrayVersion() bool {
	keys := keysOf(o.Resource.Root())
	_, found := suggest.Nearest("apiVersion", keys)
	return found && !slices.Contains(keys, "apiVersion")
}

func (o *object) reportType(field manifest.Value, problem, right string) {
	o.report(finding.Finding{
		Severity: finding.Error, At: rule.At(field), Problem: problem,
		Symptom:   notApplied,
		Repair:    rule.UnsafeRepair(fmt.Sprintf("set %s: %s", field.Key(), right), manifest.Set(field, manifest.String(right))),
		Otherwise: fmt.Sprintf("Write %s: %s.", field.Key(), right),
	})
}
