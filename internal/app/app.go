// Package app is one run of podmend, from paths to outcome. It knows no flags and no terminal, and prints nothing.
//
// A run has two halves. [Load], [LoadSince] or [Render] gives an [Input]: the apps, each with its settings.
// Then [Input.Check], [Input.Trace], [Input.Fix], [App.Deploy] or [Locking] judges them. Whatever needs the
// network, or narrows the input, is a step between the two, so that the judgement stays hermetic.
package app

import (
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/output/report"
)

// Input is what a run has loaded.
type Input struct {
	Apps []App
	// skipped is what the search for apps passed over.
	skipped []source.Skipped
	// earlier is set by LoadSince.
	earlier *earlier
	// deployedFiles are the folders that are judged only as something deploys them. fix repairs their files.
	deployedFiles []App
}

// App is a set of resources that are judged together, with the settings that hold for them.
type App struct {
	*source.App
	settings
	// deployed is set for what a Flux or Argo CD object deploys.
	deployed *deployed.App
	// unavailable is set for another app that cannot be rendered here.
	unavailable *build.UnavailableError
	// isContext is set for an app that is loaded only for what it deploys or brings, and is not judged.
	isContext bool
	// dropsLocalConfig leaves what is marked as local config out of the output, as kustomize does. Argo CD would apply it.
	dropsLocalConfig bool
}

// Result is what every run that judges has to tell.
type Result struct {
	Report *report.Report
	// Failed is set when a finding is left at or above its app's failOn.
	Failed bool
	// Failures is the input that is at fault. The report is about the rest.
	Failures []error
	// StillUnopened is what a change reaches and could not be opened before it either. It is counted, and has no finding.
	StillUnopened []source.Skipped
}

// HasResource reports whether there is anything to judge, or to tell of as not analysed.
func (in *Input) HasResource() bool {
	return slices.ContainsFunc(in.Apps, func(a App) bool {
		return len(a.gaps()) > 0 || slices.ContainsFunc(a.Resources(), isForCluster) || slices.ContainsFunc(a.Streams(), (*manifest.Stream).IsResourceList)
	})
}

// isForCluster tells a resource, however odd, from podmend's own kinds and from other text that happens to parse, such as a tool's error.
func isForCluster(r *manifest.Resource) bool {
	return (r.APIVersion != "" || r.Kind != "") && !config.IsOwn(r)
}

// Skipped returns all that is not judged.
func (in *Input) Skipped() []source.Skipped {
	all := slices.Clone(in.skipped)
	for _, a := range in.Apps {
		all = append(all, slices.DeleteFunc(slices.Clone(a.Skipped), func(s source.Skipped) bool { return s.Cure != "" })...)
		all = append(all, a.unopened()...)
	}
	return all
}

// Failures tells which files do not parse and which folders do not build, each cause once.
func (in *Input) Failures() []error {
	var failures []error
	isTold := map[string]bool{}
	for _, s := range in.Skipped() {
		if s.Err != nil && !isTold[s.Err.Error()] {
			failures, isTold[s.Err.Error()] = append(failures, s.Err), true
		}
	}
	return failures
}

// newResult starts with what could not be opened, unless that is so in the baseline too.
func (in *Input) newResult(known *baseline) Result {
	r := Result{Report: &report.Report{}, Failures: in.Failures()}
	for _, s := range in.Skipped() {
		r.Report.Skip(s.Path, s.Explanation())
	}
	for _, a := range in.Apps {
		for _, part := range a.unopened() {
			outcome, origin := a.notAnalysed(part)
			if part.Err == nil && len(outcome.Findings) > 0 {
				if outcome.Findings = known.subtract(a, outcome.Findings); len(outcome.Findings) == 0 {
					r.StillUnopened = append(r.StillUnopened, part)
				}
			}
			r.Report.Add(outcome, origin)
			r.Failed = r.Failed || report.Fails(outcome.Findings, a.config.FailOn)
		}
	}
	return r
}

// add enters an app's outcome.
func (r *Result) add(a App, outcome *engine.Outcome) {
	r.Report.Pulled = a.hasPulled()
	r.Report.Add(outcome, a.origin())
	r.Failed = r.Failed || report.Fails(outcome.Findings, a.config.FailOn)
}

func (a App) inventory() *inventory.Inventory {
	return inventory.New(a.Resources(), inventory.Options{Kinds: a.config.Workloads, Namespace: a.config.Namespace})
}

func (a App) pods() []*workload.Pod {
	var pods []*workload.Pod
	view := a.inventory().View()
	for _, r := range a.Resources() {
		pods = append(pods, view.Pods(r)...)
	}
	return pods
}

// origin leads back to the app's files.
func (a App) origin() report.Origin {
	origin := report.Origin{Secrets: a.Secrets, By: a.Deployer()}
	switch {
	case a.Kind == build.KindPlain:
	case a.deployed != nil:
		origin.Build = a.deployed
	default:
		origin.Build = a.Map()
	}
	return origin
}

// run judges resources of the app, and leaves out what rests on values that only the cluster has.
func (a App) run(resources []*manifest.Resource) (*engine.Outcome, error) {
	outcome, err := a.settings.run(resources)
	if err == nil && a.deployed != nil {
		outcome.Findings = a.deployed.Sift(outcome.Findings)
	}
	return outcome, err
}

// Deployer names the object that deploys the app, and the folder where its tree starts, which tells one cluster from another.
// It is "" for an app that nothing deploys.
func (a App) Deployer() string {
	if a.deployed == nil {
		return ""
	}
	name := a.deployed.By.Ref().String()
	if root := a.deployed.Lineage()[0]; root.Dir != "" {
		name += " (" + root.Dir + ")"
	}
	return a.Secrets.Hide(name)
}
