package engine

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
)

func unknownIgnoredRules(r *manifest.Resource, index *workload.Index) []finding.Finding {
	var findings []finding.Finding
	for _, ignore := range annotatedIgnores(r, index) {
		findings = append(findings, unknownRule(ignore.rule, manifest.Span{Value: ignore.field})...)
	}
	return findings
}

func unknownRuleNames(cfg config.Config) []finding.Finding {
	var findings []finding.Finding
	for _, name := range cfg.RuleNames {
		findings = append(findings, unknownRule(name.Name, name.At)...)
	}
	return findings
}

// unknownRule only warns, so that one config serves older and newer versions of podmend.
func unknownRule(name string, at manifest.Span) []finding.Finding {
	names := []string{"all", ruleNotAnalysed, ruleUnknownRule}
	for _, rule := range rules.All() {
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
