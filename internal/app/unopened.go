package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules/finding"
)

// unopened returns the parts of the app that could not be read or rendered.
func (a App) unopened() []source.Skipped {
	var parts []source.Skipped
	for _, s := range a.Skipped {
		if s.Cure != "" {
			parts = append(parts, s)
		}
	}
	for _, gap := range a.gaps() {
		path := a.Dir
		if a.deployed != nil {
			path = a.Deployer()
		}
		parts = append(parts, source.Skipped{Path: path, Reason: a.Secrets.Hide(gap.Reason), Cure: a.Secrets.Hide(gap.Cure)})
	}
	return parts
}

// gaps tell what of the app may well be sound, and cannot be rendered here.
func (a App) gaps() []*build.UnavailableError {
	switch {
	case a.deployed != nil:
		return a.deployed.Gaps
	case a.unavailable != nil:
		return []*build.UnavailableError{a.unavailable}
	default:
		return nil
	}
}

// failed returns what is left of an app after an error: no resource, and the reason.
func (a App) failed(err error) App {
	a.App = &source.App{Target: a.Target}
	if a.unavailable, _ = errors.AsType[*build.UnavailableError](err); a.unavailable == nil {
		a.Skipped = []source.Skipped{source.Broken(a.Dir, err)}
	}
	return a
}

// notAnalysed returns the finding about an unopened part, and where it stands.
func (a App) notAnalysed(part source.Skipped) (*engine.Outcome, report.Origin) {
	origin := a.origin()
	f := finding.Finding{
		Rule: finding.NotAnalysed, Severity: finding.Info, Advice: part.Cure,
		Problem: fmt.Sprintf("It was not analysed: %s.", strings.TrimRight(part.Reason, ".")),
	}
	if a.deployed != nil {
		by := a.deployed.By
		f.Owner, origin.Place, origin.By = by.Resource, new(by.Position()), ""
		if by.In.By.Resource != nil {
			origin.By = App{App: by.In.App, deployed: by.In}.Deployer()
		}
	} else {
		f.Owner, origin.Place = placeholder(part.Path), new(a.placeOf(part))
	}
	f.At = manifest.Span{Value: f.Owner.Root()}
	return engine.Unopened(a.config, f), origin
}

// placeholder stands for the resources of a path, which are unknown.
func placeholder(path string) *manifest.Resource {
	file, _ := source.Parse(path, "{}") // That parses.
	return file.Resources()[0]
}

// placeOf returns the line at fault, or else the file that makes the part an app.
func (a App) placeOf(part source.Skipped) manifest.Position {
	if fault, ok := errors.AsType[*manifest.Error](part.Err); ok && build.Exists(fault.File) {
		return manifest.Position{File: fault.File, Line: fault.Line, Column: max(fault.Column, 1)}
	}
	if a.Kind == build.KindChart {
		return manifest.Position{File: filepath.Join(part.Path, build.ChartFile)}
	}
	return manifest.Position{File: build.Entry(part.Path)}
}
