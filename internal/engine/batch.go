package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/podmend/podmend/internal/engine/gate"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// batch is repairs that one round makes together. No two batches of a round edit the same resource.
type batch struct {
	findings []*finding.Finding
	// edited holds the repaired resources by position, unless err says why the edits cannot be made.
	edited map[int]*manifest.Resource
	err    error
	failed bool
}

func (b *batch) edits() []manifest.Edit {
	var edits []manifest.Edit
	for _, f := range b.findings {
		edits = append(edits, f.Repair.Edits...)
	}
	return edits
}

func (b *batch) onlySpellsOutDefaults() bool {
	return !slices.ContainsFunc(b.findings, func(f *finding.Finding) bool { return !gate.SpellsOutDefaults(f.Repair) })
}

// isOneRepair reports whether the batch cannot be taken apart.
func (b *batch) isOneRepair() bool {
	return !slices.ContainsFunc(b.findings, func(f *finding.Finding) bool { return !sameRepair(f, b.findings[0]) })
}

// sameRepair holds for repairs that stay together even one at a time: a shared
// anchor or ConfigMap may only be edited for all its users at once.
func sameRepair(a, b *finding.Finding) bool {
	return a.Rule == b.Rule && a.Repair.Summary == b.Repair.Summary
}

var errNotInInput = errors.New("it edits an object that is not in the input")

// apply makes edits, and returns the edited resources by their positions.
func (a *analysis) apply(edits []manifest.Edit) (map[int]*manifest.Resource, error) {
	resources, err := manifest.ApplyAll(edits)
	if err != nil {
		return nil, err
	}
	edited := make(map[int]*manifest.Resource, len(resources))
	for _, r := range resources {
		i, found := a.position[r.Original()]
		switch {
		case !found:
			return nil, errNotInInput
		case workload.IsEncrypted(r):
			return nil, errEncrypted
		}
		edited[i] = r
	}
	return edited, nil
}

func editedBy(batches []*batch) map[int]*manifest.Resource {
	edited := make(map[int]*manifest.Resource, len(batches))
	for _, b := range batches {
		maps.Copy(edited, b.edited)
	}
	return edited
}

// uncovers reports whether f was there all along, behind a step at which the pod used to stop.
func (b *batch) uncovers(f *finding.Finding) bool {
	var made []manifest.Edit // Equal edits were made once.
	for _, e := range b.edits() {
		if !slices.ContainsFunc(made, e.Equal) {
			made = append(made, e)
		}
	}
	return slices.ContainsFunc(b.findings, func(old *finding.Finding) bool {
		hidIt := old.Stops && old.Owner.Original() == f.Owner.Original() && !f.Precedes(old)
		return hidIt && !slices.ContainsFunc(old.Repair.Edits, func(e manifest.Edit) bool { return wrote(e, made, f.At) })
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
