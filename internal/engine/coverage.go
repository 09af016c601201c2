package engine

import (
	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Coverage tells how much a run has looked at. It counts also what the settings silence.
type Coverage struct {
	// Pods counts the pod specs whose start was followed.
	Pods int
	// NotAnalysed counts the other pods, and whatever could not be opened.
	NotAnalysed int
}

func (a *analysis) coverage() Coverage {
	var c Coverage
	for _, v := range a.verdicts {
		pods := len(v.pods)
		for _, f := range v.findings {
			if f.Rule == finding.NotAnalysed {
				pods, c.NotAnalysed = pods-1, c.NotAnalysed+1
			}
		}
		c.Pods += max(pods, 0)
	}
	return c
}

// Unopened returns the outcome for something that could not be opened: the finding about it, as the settings show it.
func Unopened(cfg config.Config, f finding.Finding) *Outcome {
	outcome, p := &Outcome{Coverage: Coverage{NotAnalysed: 1}}, policy{cfg}
	if p.shows(&f, inventory.New([]*manifest.Resource{f.Owner}, inventory.Options{Namespace: cfg.Namespace})) {
		f.Severity = p.severity(&f)
		outcome.Findings = []finding.Finding{f}
	}
	return outcome
}

// Follow calls each with the start of every pod that wanted accepts, as the rules of a run would see it.
func Follow(in Input, wanted func(*workload.Pod) bool, each func(*startup.Start)) error {
	world, x, err := in.open()
	if err != nil {
		return err
	}
	for _, r := range in.Resources {
		for _, pod := range podsOf(x, r) {
			if wanted(pod) {
				each(startup.Suppose(pod, x.View(), world.Cluster, world.Images, world.Profiles))
			}
		}
	}
	return nil
}
