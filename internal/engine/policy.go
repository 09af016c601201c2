package engine

import (
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules/finding"
)

const (
	ignoreAnnotation = "podmend.dev/ignore"

	// A finding about a setting carries this in place of a rule's name.
	ruleUnknownRule = "unknown-rule"
)

// policy is what the user's settings make of a finding.
type policy struct{ config.Config }

// shows reports whether a finding is neither turned off nor ignored.
func (p policy) shows(f *finding.Finding, x *inventory.Inventory) bool {
	if p.Rules[f.Rule].Off {
		return false
	}
	for _, r := range []*manifest.Resource{f.Owner, f.At.Resource()} {
		if p.Ignores(f.Rule, r.Kind, x.Namespace(r), r.Name, f.Container) {
			return false
		}
		for _, ignore := range annotatedIgnores(r, x) {
			if (ignore.rule == "all" || ignore.rule == f.Rule) && (ignore.container == "" || ignore.container == f.Container) {
				return false
			}
		}
	}
	return true
}

// applies reports whether the fix level reaches a finding's repair.
func (p policy) applies(f *finding.Finding) bool {
	if p.severity(f) < p.FixFrom {
		return false
	}
	level := p.Fix
	if own := p.Rules[f.Rule].Fix; own != 0 && level != config.FixNone {
		level = own
	}
	return level == config.FixUnsafe || level == config.FixSafe && f.Repair.Safe
}

func (p policy) severity(f *finding.Finding) finding.Severity {
	if own := p.Rules[f.Rule].Severity; own != 0 {
		return own
	}
	return f.Severity
}

// annotatedIgnore is one RULE or RULE:CONTAINER of the ignore annotation.
type annotatedIgnore struct {
	rule, container string
	field           manifest.Value
}

func annotatedIgnores(r *manifest.Resource, x *inventory.Inventory) []annotatedIgnore {
	var fields []manifest.Value
	if r.Annotation(ignoreAnnotation) != "" {
		fields = append(fields, r.Root().Get("metadata", "annotations", ignoreAnnotation))
	}
	for _, pod := range podsOf(x, r) {
		if pod.Annotations.Has(ignoreAnnotation) {
			fields = append(fields, pod.Annotations.Get(ignoreAnnotation))
		}
	}
	var ignores []annotatedIgnore
	for _, field := range fields {
		for entry := range strings.SplitSeq(field.Text(), ",") {
			if rule, container, _ := strings.Cut(entry, ":"); strings.TrimSpace(rule) != "" {
				ignores = append(ignores, annotatedIgnore{strings.TrimSpace(rule), strings.TrimSpace(container), field})
			}
		}
	}
	return ignores
}
