package engine

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// judge runs a set of rules. It is the same for all versions of the resources.
type judge struct {
	rules rule.Set
	// world lacks its inventory, of which each check gets a view of its own.
	world rule.World
	// position finds a resource by its original, in every version.
	position map[*manifest.Resource]int
}

// analysis is one version of the resources, with the verdict on each.
type analysis struct {
	*judge
	inventory *inventory.Inventory
	verdicts  []verdict
}

// verdict is all that the rules found in one resource.
type verdict struct {
	pods     []*workload.Pod
	findings []finding.Finding
	// reads is what the rules read that take the resource as it is written.
	reads *inventory.Reads
	walk  *walk
}

// walk is what is kept of the walks through a resource's pods, whose file systems are too large to keep.
type walk struct {
	findings []finding.Finding
	reads    *inventory.Reads
}

func analyse(rules rule.Set, world rule.World, x *inventory.Inventory) *analysis {
	j := &judge{rules: rules, world: world, position: make(map[*manifest.Resource]int, len(x.Resources()))}
	for i, r := range x.Resources() {
		j.position[r.Original()] = i
	}
	return &analysis{j, x, parallel.MapSharing(x.Resources(), func(r *manifest.Resource) verdict { return j.verdict(x, r, nil) })}
}

func (j *judge) positionOf(r *manifest.Resource) int {
	return j.position[r.Original()]
}

// with analyses the version in which the batches are applied. A check runs again only
// if its own resource is edited, or something that it read.
func (a *analysis) with(batches []*batch) *analysis {
	edited := editedBy(batches)
	// An edit that spells out a default changes no walk, which costs far more than the other checks.
	altered := editedBy(slices.DeleteFunc(slices.Clone(batches), (*batch).onlySpellsOutDefaults))
	edits := a.inventory.Change(edited)
	alterations := edits
	if len(altered) < len(edited) {
		alterations = a.inventory.Change(altered)
	}

	next := &analysis{a.judge, a.inventory.With(edited), slices.Clone(a.verdicts)}
	var outdated []int
	for i, v := range a.verdicts {
		walkIsOutdated := altered[i] != nil || alterations.Reaches(v.walk.reads)
		if len(v.walk.findings) > 0 {
			// A finding points into one version of each resource.
			walkIsOutdated = edited[i] != nil || edits.Reaches(v.walk.reads)
		}
		if walkIsOutdated {
			next.verdicts[i].walk = nil
		}
		if walkIsOutdated || edited[i] != nil || edits.Reaches(v.reads) {
			outdated = append(outdated, i)
		}
	}
	again := func(i int) verdict {
		return a.verdict(next.inventory, next.inventory.Resources()[i], next.verdicts[i].walk)
	}
	for n, v := range parallel.MapSharing(outdated, again) {
		next.verdicts[outdated[n]] = v
	}
	return next
}

// verdict runs the rules on r. It walks r's pods, unless it is given the outcome of that.
func (j *judge) verdict(x *inventory.Inventory, r *manifest.Resource, w *walk) (v verdict) {
	// A bug of ours must not fail someone's deploy.
	defer func() {
		if cause := recover(); cause != nil {
			findings := []finding.Finding{notAnalysed(r, cause)}
			v = verdict{pods: podsOf(x, r), findings: findings, walk: &walk{findings: findings}}
		}
	}()
	pods := x.Pods(r)
	if slices.ContainsFunc(pods, isEncrypted) {
		return verdict{pods: pods, findings: notDecrypted(pods), walk: &walk{}}
	}
	world := j.world
	check := func(run func(*rule.World, *manifest.Resource) []finding.Finding) ([]finding.Finding, *inventory.Reads) {
		on := func(view *inventory.View) []finding.Finding {
			world.Inventory = view
			return run(&world, r)
		}
		view := x.View()
		return discountSnapshot(on(view), x, on), view.Close()
	}
	if w == nil {
		w = &walk{}
		if len(pods) > 0 {
			w.findings, w.reads = check(j.rules.CheckStart)
		}
	}
	findings, reads := check(j.rules.Check)
	return verdict{pods, rule.Earliest(slices.Concat(findings, w.findings, j.unknownIgnoredRules(r, x))), reads, w}
}

// podsOf returns no pods for a resource that makes podmend panic. Its verdict reports that.
func podsOf(x *inventory.Inventory, r *manifest.Resource) []*workload.Pod {
	defer func() { _ = recover() }()
	return x.Pods(r)
}

func notAnalysed(r *manifest.Resource, cause any) finding.Finding {
	return finding.Finding{
		Rule: finding.NotAnalysed, Severity: finding.Warning, Owner: r, At: manifest.Span{Value: r.Root()},
		Problem: fmt.Sprintf("podmend could not analyse this resource (%v), and passed it through unchanged.", cause),
		Advice:  "This is a bug in podmend: please report it.",
	}
}
