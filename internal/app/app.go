// Package app is one run of podmend, from paths to outcome. It knows no flags and no terminal, and prints nothing.
//
// A run has two halves. [Load] or [Render] gives an [Input]: the apps, each with its settings.
// Then [Input.Check], [Input.Fix], [App.Deploy] or [Locking] judges them. Whatever needs the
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
	"github.com/podmend/podmend/internal/output/report"
)

// Input is what a run has loaded.
type Input struct {
	Apps []App
	// Skipped is what was passed over, as being no app of its own.
	Skipped []source.Skipped
	// Failures tells why the other apps could not be loaded, each cause once.
	Failures []error
	// deployedFiles are the folders that are judged only as something deploys them. fix repairs their files.
	deployedFiles []App
}

// App is a set of resources that are judged together, with the settings that hold for them.
type App struct {
	*source.App
	settings
	// deployed is set for what a Flux or Argo CD object deploys.
	deployed *deployed.App
	// dropsLocalConfig leaves what is marked as local config out of the output, as kustomize does. Argo CD would apply it.
	dropsLocalConfig bool
}

// Result is what every run that judges has to tell.
type Result struct {
	Report *report.Report
	// Failed is set when a finding is left at or above its app's failOn.
	Failed bool
}

// HasResource reports whether there is anything to judge.
func (in *Input) HasResource() bool {
	return slices.ContainsFunc(in.Apps, func(a App) bool {
		return slices.ContainsFunc(a.Resources(), isForCluster) || slices.ContainsFunc(a.Streams(), (*manifest.Stream).IsResourceList)
	})
}

// isForCluster tells a resource, however odd, from podmend's own kinds and from other text that happens to parse, such as a tool's error.
func isForCluster(r *manifest.Resource) bool {
	return (r.APIVersion != "" || r.Kind != "") && !config.IsOwn(r)
}

func (in *Input) newResult() Result {
	r := &report.Report{}
	for _, s := range in.Skipped {
		r.Skip(s.Path, s.Reason)
	}
	return Result{Report: r}
}

// add enters an app's outcome.
func (r *Result) add(a App, outcome *engine.Outcome) {
	r.Report.Pulled = a.hasPulled()
	r.Report.Add(outcome, a.origin())
	r.Failed = r.Failed || report.Fails(outcome.Findings, a.config.FailOn)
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
