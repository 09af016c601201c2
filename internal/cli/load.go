package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

// stdinPath stands for standard input among paths.
const stdinPath = "-"

// app is a loaded app with the settings that hold for it.
type app struct {
	*source.App
	settings
}

// load reads or builds the apps that paths hold, and tells on stderr what it skips.
func (o *options) load(cmd *cobra.Command, paths []string) ([]app, error) {
	var apps []app
	if len(paths) == 0 || slices.Contains(paths, stdinPath) {
		piped, err := o.loadStdin(cmd)
		if err != nil {
			return nil, err
		}
		apps = append(apps, piped)
	}
	targets, skipped, err := source.Discover(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == stdinPath }))
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, target := range targets {
		loaded, err := o.loadTarget(cmd, target)
		if err == nil {
			apps, skipped = append(apps, loaded), append(skipped, loaded.Skipped...)
		} else if !slices.ContainsFunc(failures, func(told error) bool { return told.Error() == err.Error() }) {
			failures = append(failures, err)
		}
	}
	o.skipped = skipped
	noteSkipped(cmd, skipped)
	if last := len(failures) - 1; last >= 0 {
		for _, err := range failures[:last] {
			noteError(cmd, err)
		}
		return nil, failures[last]
	}
	if !o.allowEmpty && !slices.ContainsFunc(apps, app.hasResource) {
		return nil, nothingToJudge(skipped)
	}
	return apps, nil
}

// nothingToJudge also tells what to do with a chart's values, which is often all that a user has in hand.
func nothingToJudge(skipped []source.Skipped) error {
	message := "the input holds no Kubernetes resource; pass --allow-empty if that is meant"
	if len(skipped) == 1 && build.IsManifestName(skipped[0].Path) {
		message += "\nIf that file holds a chart's values, run: " +
			commandLine("helm template NAME CHART --values", []string{skipped[0].Path}) + " | podmend check"
	}
	return errors.New(message)
}

func (a app) hasResource() bool {
	return slices.ContainsFunc(a.Resources(), func(r *manifest.Resource) bool { return isResource(r) && !config.IsOwn(r) }) ||
		slices.ContainsFunc(a.Streams(), (*manifest.Stream).IsResourceList)
}

func (o *options) loadTarget(cmd *cobra.Command, target source.Target) (app, error) {
	// A chart's templates see the namespace and the version, so those are needed first.
	s, err := o.settings(target.Dir, nil)
	if err != nil {
		return app{}, err
	}
	loaded, err := target.Load(cmd.Context(), s.buildOptions())
	if err != nil {
		return app{}, err
	}
	s, err = o.settings(target.Dir, loaded.Streams())
	return app{loaded, s}, err
}

func (o *options) loadStdin(cmd *cobra.Command) (app, error) {
	if readsTerminal(cmd.InOrStdin()) {
		return app{}, fmt.Errorf("name the files or folders, as in `%s .`, or pipe manifests in", cmd.CommandPath())
	}
	piped, err := readStdin(cmd)
	if err != nil {
		return app{}, err
	}
	s, err := o.settings("", piped.Streams())
	return app{piped, s}, err
}

func readStdin(cmd *cobra.Command) (*source.App, error) {
	file, err := source.Read(report.Stdin, cmd.InOrStdin())
	return &source.App{Files: []source.File{file}}, err
}

// newReport starts a report on what load returned.
func (o *options) newReport() *report.Report {
	r := &report.Report{}
	for _, s := range o.skipped {
		r.Skip(s.Path, s.Reason)
	}
	return r
}

// build leads back to the app's files. It is nil when they were read as they are.
func (a app) build() report.Build {
	if a.Kind == build.KindPlain {
		return nil
	}
	return a.Map()
}

// buildOptions passes on to a chart's templates what the settings say of the cluster.
func (s settings) buildOptions() build.Options {
	o := build.Options{Namespace: s.config.Namespace}
	if version := s.config.Cluster.Version; version.Known() {
		o.KubeVersion = version.String()
	}
	return o
}

// noteSkipped gives each path a line, unless so many share a reason that they would bury the findings.
func noteSkipped(cmd *cobra.Command, skipped []source.Skipped) {
	const maxLines = 10
	paths := map[string][]string{}
	for _, s := range skipped {
		paths[s.Reason] = append(paths[s.Reason], s.Path)
	}
	for _, s := range skipped {
		if alike := paths[s.Reason]; len(alike) <= maxLines {
			notef(cmd, "skipped %s: %s", s.Path, s.Reason)
		} else if s.Path == alike[0] {
			notef(cmd, "skipped %s, each because %s; a JSON report lists them all", report.FirstFew(alike), s.Reason)
		}
	}
}
