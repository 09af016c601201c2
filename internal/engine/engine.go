// Package engine runs the rules, and applies and checks their repairs until they settle.
package engine

import (
	"cmp"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Outcome is the result of a run.
type Outcome struct {
	// Resources matches the input by index. An untouched resource is the one that came in.
	Resources []*manifest.Resource
	Findings  []finding.Finding
	// UnknownImages lists the images in use that nothing is known about.
	UnknownImages []string
}

// Run judges and repairs resources. ImageLocks among them count beside the given ones.
func Run(resources []*manifest.Resource, cfg config.Config, locks ...image.Lock) (*Outcome, error) {
	inline, err := manifest.ReadEach(image.LocksAmong(resources), image.ReadLock)
	if err != nil {
		return nil, err
	}
	world := rule.World{
		Index:      workload.NewIndex(resources, cfg.Workloads, cfg.Namespace),
		Cluster:    cfg.Cluster,
		Images:     image.NewStore(cfg.Images, slices.Concat(locks, inline), cfg.Mirrors),
		Registries: cfg.Registries,
	}
	world.Cluster.OpenShift = world.Cluster.OpenShift || world.Index.OpenShift()

	m := newMender(policy{cfg}, analyse(world, resources))
	m.settle()
	m.checkProposals()

	outcome := &Outcome{
		Resources:     m.current.resources,
		Findings:      append(unknownRuleNames(cfg), m.current.sorted(m.findings())...),
		UnknownImages: unknownImages(world, resources),
	}
	if cfg.Annotate {
		outcome.Resources = annotate(outcome.Resources, outcome.Findings)
	}
	return outcome, nil
}

// sorted orders findings by resource and then by the walk. Pods that share a
// ConfigMap may each report the same words in it; those count once.
func (a *analysis) sorted(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(x, y finding.Finding) int {
		return cmp.Or(cmp.Compare(a.position[x.Owner.Original()], a.position[y.Owner.Original()]), cmp.Compare(x.Stage, y.Stage))
	})
	type statement struct {
		resource      *manifest.Resource
		path, problem string
		start         int
	}
	seen := map[statement]bool{}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		s := statement{f.At.Resource().Original(), f.At.Path(), f.Problem, f.At.Start}
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}

func unknownImages(world rule.World, resources []*manifest.Resource) []string {
	var names []string
	for _, r := range resources {
		for _, pod := range podsOf(world.Index, r) {
			for _, c := range pod.Containers {
				if c.Image != "" && len(world.Images.Lookup(c.Image).Platforms) == 0 {
					names = append(names, c.Image)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
