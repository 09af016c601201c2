package engine

import (
	"slices"

	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
)

// discountSnapshot limits what findings may rest on a snapshot. Its objects are never shown or
// repaired. What it lacks may have been made since, so an error must hold without that.
// again runs the same checks through another view.
func discountSnapshot(findings []finding.Finding, x *inventory.Inventory, again func(*inventory.View) []finding.Finding) []finding.Finding {
	if !x.Trusting() {
		return findings
	}
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return x.InSnapshot(f.At.Resource()) })
	for i := range findings {
		f := &findings[i]
		f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(r finding.Related) bool { return x.InSnapshot(r.At.Resource()) })
		if f.Repair != nil && slices.ContainsFunc(f.Repair.Targets(), x.InSnapshot) {
			f.Repair = nil
		}
	}
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error }) {
		lowerUnproven(findings, again(x.Sceptical().View()))
	}
	return findings
}

// lowerUnproven makes a warning of each error that is none among the proven findings.
func lowerUnproven(findings, proven []finding.Finding) {
	severities := make(map[fault]finding.Severity, len(proven))
	for i := range proven {
		key := faultOf(&proven[i])
		severities[key] = max(severities[key], proven[i].Severity)
	}
	for i := range findings {
		f := &findings[i]
		severity, found := severities[faultOf(f)]
		if f.Severity != finding.Error || severity == finding.Error {
			continue
		}
		f.Severity = finding.Warning
		if f.Repair != nil && !found {
			f.Repair.AsksSafe = false
		}
	}
}
