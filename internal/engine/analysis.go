package engine

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// analysis is one version of the resources with everything found in it.
type analysis struct {
	world     rule.World
	resources []*manifest.Resource
	// position finds a resource by its original, in every version.
	position map[*manifest.Resource]int
	verdicts []verdict
}

// verdict is the analysis of one resource.
type verdict struct {
	findings []finding.Finding
	walked   *walked
}

// walked is what is kept of the walks through a resource's pods, which are too large to keep.
type walked struct {
	findings []finding.Finding
	// inputs are the other resources that the walks read.
	inputs []*manifest.Resource
}

func analyse(world rule.World, resources []*manifest.Resource) *analysis {
	a := &analysis{world: world, resources: resources, position: make(map[*manifest.Resource]int, len(resources))}
	for i, r := range resources {
		a.position[r.Original()] = i
	}
	a.verdicts = parallel.Map(resources, func(r *manifest.Resource) verdict { return a.judge(r, nil) })
	return a
}

// revision is an edited resource.
type revision struct {
	*manifest.Resource
	// onlyDefaults says that the edits spell out what held before.
	onlyDefaults bool
}

// with analyses the version in which some resources are edited. The rules that
// look across resources run again wherever an edit can be seen. The walks, which
// cost far more, are made again only when they read something that changed.
func (a *analysis) with(revisions []revision) *analysis {
	next := &analysis{world: a.world, resources: slices.Clone(a.resources), position: a.position}
	changed := make([]bool, len(a.resources))
	index := a.world.Index
	touched, everywhere := map[string]bool{}, false
	for _, r := range revisions {
		touched[index.Namespace(r.Resource)] = true
		// Secrets and accounts are also looked for from other namespaces.
		everywhere = everywhere || r.Kind != "Service" && r.Kind != "ConfigMap" && len(index.Pods(r.Original())) == 0
		i := a.position[r.Original()]
		// A finding points into one version of its resource.
		next.resources[i], changed[i] = r.Resource, !r.onlyDefaults || len(a.verdicts[i].walked.findings) > 0
	}
	next.world.Index = index.With(next.resources)
	outdated := func(r *manifest.Resource) bool { return changed[a.position[r.Original()]] }
	next.verdicts = parallel.Map(next.resources, func(r *manifest.Resource) verdict {
		v := a.verdicts[a.position[r.Original()]]
		if !everywhere && !touched[index.Namespace(r)] {
			return v
		}
		before := v.walked
		if outdated(r) || slices.ContainsFunc(before.inputs, outdated) {
			before = nil
		}
		return next.judge(r, before)
	})
	return next
}

// judge runs the rules on r. It walks r's pods, unless it is given the outcome of that.
func (a *analysis) judge(r *manifest.Resource, w *walked) (v verdict) {
	// A bug of ours must not fail someone's deploy.
	defer func() {
		if cause := recover(); cause != nil {
			v = verdict{[]finding.Finding{notAnalysed(r, cause)}, &walked{}}
			v.walked.findings = v.findings
		}
	}()
	if w == nil {
		w = a.walk(r)
	}
	return verdict{slices.Concat(spareImmutableJob(rules.All().Check(&a.world, r)), w.findings, unknownIgnoredRules(r, a.world.Index)), w}
}

func (a *analysis) walk(r *manifest.Resource) *walked {
	w := &walked{}
	for _, pod := range a.world.Index.Pods(r) {
		start := startup.Follow(pod, a.world.Index, a.world.Cluster, a.world.Images)
		w.findings = append(w.findings, spareImmutableJob(rules.All().CheckStart(&a.world, start))...)
		w.inputs = append(w.inputs, start.Inputs...)
	}
	return w
}

// podsOf returns no pods for a resource that makes podmend panic. judge reports that.
func podsOf(index *workload.Index, r *manifest.Resource) []*workload.Pod {
	defer func() { _ = recover() }()
	return index.Pods(r)
}

func notAnalysed(r *manifest.Resource, cause any) finding.Finding {
	return finding.Finding{
		Rule: ruleNotAnalysed, Severity: finding.Warning, Owner: r, At: manifest.Span{Value: r.Root()},
		Problem: fmt.Sprintf("podmend could not analyse this resource (%v), and passed it through unchanged.", cause),
		Advice:  "This is a bug in podmend: please report it.",
	}
}
