package rule

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// withoutConsequences drops the findings that only follow from a misspelt, misplaced or mistyped
// field, as a mount without a volume follows from the key "volumse". It tells them by running
// the check again on the resource as it was meant: a fault of its own is still there.
func (s Set) withoutConsequences(world *World, resource *manifest.Resource, findings []finding.Finding, way check) []finding.Finding {
	all := slices.Clone(findings)
	if way == atStart { // The general rules take no part in a walk.
		general := slices.DeleteFunc(slices.Clone(s), func(r *Rule) bool { return !r.General })
		all = append(all, general.checkWritten(world, resource)...)
	}
	var edits []manifest.Edit
	for _, f := range mostSpecific(all) {
		edits = append(edits, f.Meant...)
	}
	if len(edits) == 0 {
		return findings
	}
	meant, err := resource.Apply(edits...)
	// To the inventory an edited resource is a second one, which shares its claims with the first. A control
	// with an edit that no rule reads shows which findings go for that reason alone.
	control, controlErr := resource.Apply(manifest.Set(resource.Root().Get("status"), manifest.Map()))
	if err != nil || controlErr != nil {
		return findings // Edits that clash, or that lie in an anchor, prove nothing.
	}
	inControl, inMeant := s.run(way, world, control), s.run(way, world, meant)
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return isSpecificAlarm(f) && hasFault(inControl, f) && !hasFault(inMeant, f)
	})
}

// hasFault looks for a finding among those of an edited resource, in which a container may have got its name.
func hasFault(findings []finding.Finding, f finding.Finding) bool {
	return slices.ContainsFunc(findings, func(other finding.Finding) bool {
		return f.Rule == other.Rule && f.Subject == other.Subject && (f.Container == other.Container || f.Container == "")
	})
}
