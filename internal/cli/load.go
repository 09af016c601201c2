package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podmend/podmend/internal/app"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/gitignore"
	"github.com/podmend/podmend/internal/output/report"
)

// stdinPath stands for standard input among paths.
const stdinPath = "-"

func withoutStdin(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == stdinPath })
}

// open is how every command gets its input. It hands the flags to load, tells on stderr what that passed over, and serves --pull.
func (o *options) open(cmd *cobra.Command, load func(app.Options) (*app.Input, error)) (*app.Input, error) {
	flags, err := o.flagLayer()
	if err != nil {
		return nil, err
	}
	for _, pattern := range o.exclude {
		if err := gitignore.Validate(pattern); err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
	}
	if o.pull && o.pullTimeout < 0 {
		return nil, errors.New("--pull-timeout cannot be negative")
	}
	charts, done := o.openCharts(cmd)
	defer done()
	in, err := load(app.Options{
		Charts: charts, Exclude: o.exclude, Release: o.release, Values: o.values,
		ConfigFile: o.config, LockFiles: o.locks, ClusterFile: o.cluster, Defaults: o.defaults, Overrides: flags,
	})
	if err != nil {
		return nil, err
	}
	noteSkipped(cmd, slices.DeleteFunc(in.Skipped(), o.tellsOtherwise))
	if failures := in.Failures(); len(failures) > 0 && !o.goesOn {
		return nil, failWith(cmd, failures)
	}
	if err := o.pullImages(cmd, in); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

// tellsOtherwise reports whether something that is skipped needs no note: it is told as an error, or is a release with a finding.
func (o *options) tellsOtherwise(s source.Skipped) bool {
	return s.Err != nil || o.goesOn && !build.Exists(s.Path)
}

// failWith ends a command with several errors: it tells of all but the last, and returns that one.
func failWith(cmd *cobra.Command, failures []error) error {
	last := len(failures) - 1
	for _, err := range failures[:last] {
		noteError(cmd, err)
	}
	return failures[last]
}

// load opens the apps that paths hold. No path stands for standard input.
func (o *options) load(cmd *cobra.Command, paths []string) (*app.Input, error) {
	var piped io.Reader
	if len(paths) == 0 || slices.Contains(paths, stdinPath) {
		if piped = cmd.InOrStdin(); readsTerminal(piped) {
			return nil, fmt.Errorf("name the files or folders, as in `%s .`, or pipe manifests in", cmd.CommandPath())
		}
	}
	in, err := o.open(cmd, func(options app.Options) (*app.Input, error) {
		return app.Load(cmd.Context(), options, withoutStdin(paths), piped)
	})
	switch {
	case err != nil || in.HasResource():
		return in, err
	case len(in.Failures()) > 0:
		return nil, failWith(cmd, in.Failures())
	case !o.allowEmpty:
		return nil, nothingToJudge(in.Skipped())
	default:
		return in, nil
	}
}

// loadSince opens the apps that the changes since a revision reach.
func (o *options) loadSince(cmd *cobra.Command, paths []string, ref string) (*app.Input, error) {
	if slices.Contains(paths, stdinPath) {
		return nil, errors.New("--since compares files with a git revision, and standard input has none")
	}
	return o.open(cmd, func(options app.Options) (*app.Input, error) {
		return app.LoadSince(cmd.Context(), options, paths, ref)
	})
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

// noteSkipped gives each path a line, unless so many share a reason that they would bury the findings.
func noteSkipped(cmd *cobra.Command, skipped []source.Skipped) {
	const maxLines = 10
	paths := map[string][]string{}
	for _, s := range skipped {
		paths[s.Reason] = append(paths[s.Reason], s.Path)
	}
	for _, s := range skipped {
		if alike := paths[s.Reason]; len(alike) <= maxLines {
			notef(cmd, "skipped %s: %s", s.Path, s.Explanation())
		} else if s.Path == alike[0] {
			notef(cmd, "skipped %s, each because %s; a JSON report lists them all", report.FirstFew(alike), s.Reason)
		}
	}
}
