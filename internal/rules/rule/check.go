package rule

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Set is rules in the order in which they run.
type Set []*Rule

// Check runs the rules that read a resource and its pods as they are written.
func (s Set) Check(world *World, resource *manifest.Resource) []finding.Finding {
	return s.sift(world, resource, asWritten)
}

// CheckStart walks through the start of a resource's pods, and runs the rules that judge that.
func (s Set) CheckStart(world *World, resource *manifest.Resource) []finding.Finding {
	return s.sift(world, resource, atStart)
}

// check is one of the two ways to run a set of rules on a resource.
type check uint8

const (
	// asWritten reads a resource and its pods as they are written.
	asWritten check = iota
	// atStart walks through the start of its pods.
	atStart
)

func (s Set) run(way check, world *World, resource *manifest.Resource) []finding.Finding {
	if way == asWritten {
		return s.checkWritten(world, resource)
	}
	return s.checkPods(world, resource)
}

// sift runs a check, and weighs its findings against the fields that the rules could not read as they were meant.
func (s Set) sift(world *World, resource *manifest.Resource, way check) []finding.Finding {
	findings := s.run(way, world, resource)
	if !slices.ContainsFunc(findings, isSpecificAlarm) {
		return findings
	}
	return allowForPlaceholders(world, resource, s.withoutConsequences(world, resource, findings, way))
}

// isSpecificAlarm reports whether a finding is a warning or error of a rule that is not general.
func isSpecificAlarm(f finding.Finding) bool {
	return f.Severity > finding.Info && f.YieldsAt == nil
}

func (s Set) checkWritten(world *World, resource *manifest.Resource) []finding.Finding {
	pass, pods := &Pass{World: world, Resource: resource}, world.Inventory.Pods(resource)
	for _, pass.rule = range s {
		if pass.rule.Resource != nil {
			pass.rule.Resource(pass)
		}
		if pass.rule.Pod != nil {
			for _, pod := range pods {
				pass.rule.Pod(pass, pod)
			}
		}
	}
	return pass.findings
}

func (s Set) checkPods(world *World, resource *manifest.Resource) []finding.Finding {
	var findings []finding.Finding
	for _, pod := range world.Inventory.Pods(resource) {
		findings = append(findings, s.checkPod(world, pod)...)
	}
	return findings
}

// checkPod tells what the facts prove from what only profiles suggest, which is at most a warning.
// Most pods have no finding, and are walked once.
func (s Set) checkPod(world *World, pod *workload.Pod) []finding.Finding {
	start := startup.Suppose(pod, world.Inventory, world.Cluster, world.Images, world.Profiles)
	suggested := s.checkPlatforms(world, start)
	if len(suggested) == 0 || !start.Supposes() {
		return suggested
	}
	proven := s.checkPlatforms(world, startup.Follow(pod, world.Inventory, world.Cluster, world.Images))
	for _, f := range suggested {
		if !slices.ContainsFunc(proven, func(other finding.Finding) bool { return samePlace(&other, &f) }) {
			doubt(&f)
			proven = append(proven, f)
		}
	}
	return proven
}

// checkPlatforms reconciles the findings of the walks on each architecture.
func (s Set) checkPlatforms(world *World, start *startup.Start) []finding.Finding {
	var merged []finding.Finding
	var seenIn []int
	for _, walk := range start.Walks {
		for _, f := range s.checkWalk(world, walk) {
			i := slices.IndexFunc(merged, func(m finding.Finding) bool { return samePlace(&m, &f) })
			if i < 0 {
				merged, seenIn, i = append(merged, f), append(seenIn, 0), len(merged)
			}
			seenIn[i]++
		}
	}
	var kept []finding.Finding
	for i, f := range merged {
		switch {
		case seenIn[i] == len(start.Walks):
			kept = append(kept, f)
		case len(start.Nodes.Arch) > 0:
			// Only some of the nodes fail. Where the nodes are unknown, there may be no such node.
			doubt(&f)
			kept = append(kept, f)
		}
	}
	return kept
}

func (s Set) checkWalk(world *World, walk *startup.Walk) []finding.Finding {
	var findings []finding.Finding
	for i, c := range walk.Containers {
		pass := &Pass{World: world, Resource: c.Pod.Resource}
		for _, pass.rule = range s {
			if pass.rule.Start != nil {
				pass.rule.Start(pass, c)
			}
		}
		for _, f := range pass.findings {
			f.Container, f.Turn = cmp.Or(f.Container, c.Name), i+1
			// No repair can break a container that fails anyway, so any error that follows was only unreached.
			f.Stops = f.Stops || c.Main().Succeeds == vfs.No && f.Container == c.Name
			if c.Floating || c.RootReplaced {
				doubt(&f)
			}
			if !slices.ContainsFunc(findings, func(other finding.Finding) bool { return samePlace(&other, &f) }) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func samePlace(a, b *finding.Finding) bool {
	return a.Rule == b.Rule && a.Container == b.Container && a.At.SameStart(b.At)
}

// doubt lowers a finding that may not hold for the pods that are running now.
func doubt(f *finding.Finding) {
	f.Severity = min(f.Severity, finding.Warning)
	if f.Repair != nil {
		f.Repair.AsksSafe = false
	}
}
