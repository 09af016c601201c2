// Package admission judges a valid pod by the policies of its namespace and cluster: the admission family.
package admission

import (
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Rules are in the order of the manual.
var Rules = rule.Set{podSecurityRule, refusedRule}

// namespaceOf returns the Namespace of the resource that is judged, or nil.
func namespaceOf(p *rule.Pass) *manifest.Resource {
	if name := p.Inventory.Namespace(p.Resource); name != "" {
		return p.Inventory.FindGlobal(cluster.KindNamespace, name)
	}
	return nil
}

// severityUnder weighs a breach of a policy. One in a snapshot is in doubt if another app may be about to change it.
func severityUnder(p *rule.Pass, policy *manifest.Resource) finding.Severity {
	if p.Inventory.InSnapshot(policy) && p.Inventory.Expected(cluster.KindOf(policy), policy.Namespace, policy.Name) {
		return finding.Warning
	}
	return finding.Error
}
