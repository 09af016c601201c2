// Package rule says what a rule is, and runs a set of them. The rules themselves are in the packages below rules.
package rule

import (
	"cmp"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/pullsecret"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Rule is one kind of fault. It sets the checks that it needs.
type Rule struct {
	Name   string
	Family string
	// Step is the step of the walk that fails, unless a finding names another.
	Step finding.Step
	Doc  Doc
	// General marks a rule that judges every field, and whose findings may explain those of the others.
	General bool

	// Resource runs on every resource, of any kind.
	Resource func(*Pass)
	// Pod runs on each pod of a resource.
	Pod func(*Pass, *workload.Pod)
	// Start runs on each container of a walk through a pod's start.
	Start func(*Pass, *startup.Container)
}

// Doc is a rule's page in the manual, in Markdown.
type Doc struct {
	// Finds is one sentence, which also serves in the list of rules.
	Finds string
	// Why says how the pod fails.
	Why string
	// Repair says what is changed, and when that is safe.
	Repair string
	// Limits says what the rule cannot see.
	Limits string
	// Example is a YAML stream on which the rule fires. It may hold a PodMend.
	Example string
}

// Markdown returns the page, but for its example.
func (d Doc) Markdown() string {
	return strings.Join([]string{d.Finds, d.Why, "**Repair.** " + d.Repair, "**Limits.** " + d.Limits}, "\n\n")
}

// World is everything that a check may read besides its own resource.
type World struct {
	Inventory *inventory.View
	*Facts
}

// Facts are what is known outside the manifests. All checks of a run share them.
type Facts struct {
	Cluster    cluster.Cluster
	Images     *image.Store
	Profiles   *profile.Set
	Registries []config.Registry
}

// ConfiguredSecret returns the pull secret that the config names for an image, by its longest entry that matches, or "".
func (w *World) ConfiguredSecret(ref image.Ref) string {
	secret, longest := "", 0
	for _, registry := range w.Registries {
		if len(registry.Match) > longest && pullsecret.Matches(registry.Match, ref) {
			secret, longest = registry.Secret, len(registry.Match)
		}
	}
	return secret
}

// Pass is one rule's run on one resource.
type Pass struct {
	*World
	Resource *manifest.Resource

	rule     *Rule
	findings []finding.Finding
}

// Report records a finding, and fills in its rule, owner and step.
func (p *Pass) Report(f finding.Finding) {
	f.Rule, f.Owner, f.Step = p.rule.Name, p.Resource, cmp.Or(f.Step, p.rule.Step)
	if f.Repair != nil {
		f.Repair = p.fit(*f.Repair)
	}
	p.findings = append(p.findings, f)
}

// fit suits a repair to the kinds of the resources that it edits. It returns nil if one of them refuses it.
func (p *Pass) fit(repair finding.Repair) *finding.Repair {
	for _, target := range repair.Targets() {
		for _, pod := range p.Inventory.Pods(target) {
			if repair.Edits = pod.Fit(repair.Edits); len(repair.Edits) == 0 {
				return nil
			}
		}
	}
	return &repair
}

// At points a finding at a whole value.
func At(v manifest.Value) manifest.Span {
	return manifest.Span{Value: v}
}

// UnsafeRepair returns the unsafe repair that makes the edits.
func UnsafeRepair(summary string, edits ...manifest.Edit) *finding.Repair {
	return &finding.Repair{Summary: summary, Edits: edits}
}
