package engine

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/rules/finding"
)

// batch is the repairs that one round makes to one resource.
type batch struct {
	target   *manifest.Resource
	findings []*finding.Finding
	failed   bool
}

func (b *batch) edits() []manifest.Edit {
	var edits []manifest.Edit
	for _, f := range b.findings {
		edits = append(edits, f.Repair.Edits...)
	}
	return edits
}

// apply returns the edited resource, or nil if the edits cannot be made.
func (b *batch) apply() *manifest.Resource {
	edited, _ := b.target.Apply(b.edits()...)
	return edited
}

// try applies the batches and analyses the result. It marks as failed each
// batch that cannot be applied, leaves one of its findings, or brings a new error.
func try(before *analysis, batches []*batch) *analysis {
	var edited []revision
	// involved finds the batches that edit a resource or repair one of its findings.
	involved := map[*manifest.Resource][]*batch{}
	repaired := map[fault]int{}
	for i, r := range parallel.Map(batches, (*batch).apply) {
		b := batches[i]
		if b.failed = r == nil; b.failed {
			continue
		}
		edited = append(edited, revision{r, !slices.ContainsFunc(b.findings, func(f *finding.Finding) bool { return !f.Repair.Default })})
		involved[r.Original()] = append(involved[r.Original()], b)
		for _, f := range b.findings {
			repaired[faultOf(f)]++
			if owner := f.Owner.Original(); !slices.Contains(involved[owner], b) {
				involved[owner] = append(involved[owner], b)
			}
		}
	}

	after := before.with(edited)
	for i, v := range after.verdicts {
		suspects := involved[after.resources[i].Original()]
		for _, input := range v.walked.inputs {
			suspects = append(slices.Clip(suspects), involved[input.Original()]...)
		}
		if len(suspects) > 0 {
			blame(suspects, before.verdicts[i].findings, v.findings, repaired)
		}
	}
	return after
}

// blame compares one resource's findings before and after, and fails the batches at fault.
func blame(suspects []*batch, before, after []finding.Finding, repaired map[fault]int) {
	expected, wasError := map[fault]int{}, map[fault]bool{}
	for i := range before {
		key := faultOf(&before[i])
		expected[key]++
		wasError[key] = wasError[key] || before[i].Severity == finding.Error
	}
	for i := range after {
		f := &after[i]
		key := faultOf(f)
		expected[key]--
		surplus := expected[key] < repaired[key]
		left := surplus && repaired[key] > 0
		brought := f.Severity == finding.Error && (surplus || !wasError[key]) || surplus && f.Rule == ruleNotAnalysed
		if !left && !brought {
			continue
		}
		if !left && slices.ContainsFunc(suspects, func(b *batch) bool { return b.uncovers(f) }) {
			continue
		}
		for _, b := range suspects {
			b.failed = b.failed || !left || slices.ContainsFunc(b.findings, func(own *finding.Finding) bool { return faultOf(own) == key })
		}
	}
}

// uncovers reports whether f was there all along, behind a step at which the container used to end.
func (b *batch) uncovers(f *finding.Finding) bool {
	var made []manifest.Edit // Equal edits were made once.
	for _, e := range b.edits() {
		if !slices.ContainsFunc(made, e.Equal) {
			made = append(made, e)
		}
	}
	return slices.ContainsFunc(b.findings, func(old *finding.Finding) bool {
		return old.Stops && old.Owner.Original() == f.Owner.Original() && f.Stage >= old.Stage &&
			!slices.ContainsFunc(old.Repair.Edits, func(e manifest.Edit) bool { return wrote(e, made, f.At) })
	})
}

// wrote reports whether e, one of the edits made, put there the words that a finding points at.
func wrote(e manifest.Edit, made []manifest.Edit, at manifest.Span) bool {
	edited := e.At()
	if edited.Resource().Original() != at.Resource().Original() || edited.Path() != at.Path() {
		return false
	}
	// The edits before it in the same text have moved it.
	start := edited.Start
	for _, other := range made {
		if before := other.At(); before.Value == edited.Value && before.Start < edited.Start {
			start += len(other.After()) - (before.End - before.Start)
		}
	}
	return at.End == 0 || edited.End > 0 && at.Start < start+len(e.After()) && start < at.End
}

// fault says what a finding is about, in terms that outlast edits around it:
// it has no list indices and no offsets. Several findings may share one.
type fault struct {
	owner                           *manifest.Resource
	rule, container, field, subject string
}

func faultOf(f *finding.Finding) fault {
	field := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, f.At.Path())
	return fault{f.Owner.Original(), f.Rule, f.Container, field, f.Subject}
}

// identity tells one finding's repair from every other.
type identity struct {
	owner                              *manifest.Resource
	rule, container, path, subject, is string
	start                              int
}

func identityOf(f *finding.Finding) identity {
	return identity{f.Owner.Original(), f.Rule, f.Container, f.At.Path(), f.Subject, f.Repair.Summary, f.At.Start}
}
