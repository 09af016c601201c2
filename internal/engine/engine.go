// Package engine runs a set of rules, and applies and checks their repairs until they settle.
package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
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
	Coverage
}

// Input is what a run judges, and all that is known about it.
type Input struct {
	Resources []*manifest.Resource
	// Loose says that they are files as they lie, with no build, so that some may be patches.
	Loose  bool
	Config config.Config
	// Locks count beside any ImageLocks among the resources.
	Locks []image.Lock
	// Outside's snapshot beats a ClusterSnapshot among the resources.
	inventory.Outside
}

// Run judges the input by a set of rules, and repairs it.
func Run(rules rule.Set, in Input) (*Outcome, error) {
	world, x, err := in.open()
	if err != nil {
		return nil, err
	}
	cfg, first := in.Config, analyse(rules, world, x)
	m := newMender(policy{cfg}, first)
	outcome := &Outcome{Coverage: first.coverage(), UnknownImages: first.unknownImages(), Findings: first.unknownRuleNames(cfg)}
	m.settle()
	m.checkProposals()

	outcome.Resources = m.current.inventory.Resources()
	outcome.Findings = append(outcome.Findings, m.current.sorted(m.findings())...)
	if cfg.Annotate {
		outcome.Resources = annotate(outcome.Resources, outcome.Findings)
	}
	return outcome, nil
}

// open gathers what the rules may read.
func (in Input) open() (rule.World, *inventory.Inventory, error) {
	cfg := in.Config
	inline, err := manifest.ReadEach(image.LocksAmong(in.Resources), image.ReadLock)
	if err != nil {
		return rule.World{}, nil, err
	}
	if in.Snapshot == nil {
		if in.Snapshot, err = cluster.SnapshotAmong(in.Resources); err != nil {
			return rule.World{}, nil, err
		}
	}
	world := rule.World{Facts: &rule.Facts{
		Cluster:    cfg.Cluster.With(in.Snapshot),
		Images:     image.NewStore(cfg.Images, slices.Concat(in.Locks, inline), cfg.Mirrors),
		Profiles:   profile.NewSet(cfg.Profiles, cfg.Mirrors),
		Registries: cfg.Registries,
	}}
	world.Cluster.OpenShift = world.Cluster.OpenShift || slices.ContainsFunc(in.Resources, onlyOpenShiftHas)
	world.Cluster.Version = world.Cluster.Version.Serving(in.Resources)

	options := inventory.Options{Kinds: cfg.Workloads, Namespace: cfg.Namespace, Loose: in.Loose}
	return world, inventory.New(in.Resources, options).Knowing(in.Outside), nil
}

func onlyOpenShiftHas(r *manifest.Resource) bool {
	return strings.HasSuffix(r.Group(), ".openshift.io")
}

// sorted orders findings by resource and then by the walk. Pods that share a
// ConfigMap may each report the same words in it; those count once.
func (a *analysis) sorted(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(x, y finding.Finding) int {
		return cmp.Or(cmp.Compare(a.positionOf(x.Owner), a.positionOf(y.Owner)), cmp.Compare(x.Turn, y.Turn))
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

func (a *analysis) unknownImages() []string {
	used := map[string]bool{}
	for _, v := range a.verdicts {
		for _, pod := range v.pods {
			for _, c := range pod.Containers {
				if c.Image != "" && !isEncrypted(pod) {
					used[c.Image] = true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(name string) bool { return !a.world.Images.Lookup(name).Unknown() })
}
