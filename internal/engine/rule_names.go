package engine

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
)

func (j *judge) unknownIgnoredRules(r *manifest.Resource, x *inventory.Inventory) []finding.Finding {
	var findings []finding.Finding
	for _, ignore := range annotatedIgnores(r, x) {
		findings = append(findings, j.unknownRule(ignore.rule, manifest.Span{Value: ignore.field})...)
	}
	return findings
}

func (j *judge) unknownRuleNames(cfg config.Config) []finding.Finding {
	var findings []finding.Finding
	for _, name := range cfg.RuleNames {
		findings = append(findings, j.unknownRule(name.Name, name.At)...)
	}
	return findings
}

// unknownRule only warns, so that one config serves older and newer versions of podmend.
func (j *judge) unknownRule(name string, at manifest.Span) []finding.Finding {
	names := []string{"all", ruleUnknownRule}
	for _, rule := range j.rules {
		names = append(names, rule.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	advice := "`podmend explain` lists the rules."
	if nearest, ok := suggest.Nearest(name, names); ok {
		advice = fmt.Sprintf("Did you mean %q?", nearest)
	}
	return []finding.Finding{{
		Rule: ruleUnknownRule, Severity: finding.Warning, Owner: at.Resource(), At: at, Subject: name,
		Problem: fmt.Sprintf("There is no rule %q, so this setting does nothing.", name), Advice: advice,
	}}
}
