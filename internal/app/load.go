package app

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/output/report"
)

// Load reads or builds the apps that paths name or hold, and those that these deploy. If piped is not nil, its text is the first app.
func Load(ctx context.Context, o Options, paths []string, piped io.Reader) (*Input, error) {
	l := &loader{Options: o, paths: paths, charts: o.Charts}
	in := &Input{}
	var loads []load
	if piped != nil {
		a, err := l.read(piped)
		if err != nil {
			return nil, err
		}
		loads = append(loads, load{app: a})
	}
	targets, skipped, err := source.Discover(paths)
	if err != nil {
		return nil, err
	}
	in.Skipped = skipped
	for _, target := range targets {
		a, err := l.load(ctx, target)
		loads = append(loads, load{target, a, err})
	}
	if err := l.follow(ctx, in, loads); err != nil {
		return nil, err
	}
	in.introduceApps()
	in.shareVersion()
	return in, nil
}

// load is what came of loading one target.
type load struct {
	target source.Target
	app    App
	err    error
}

func (in *Input) add(a App, err error) {
	if err == nil {
		in.Apps, in.Skipped = append(in.Apps, a), append(in.Skipped, a.Skipped...)
	} else if !slices.ContainsFunc(in.Failures, func(told error) bool { return told.Error() == err.Error() }) {
		in.Failures = append(in.Failures, err)
	}
}

// shareVersion lets an API version in one app prove of all that their cluster is not old.
func (in *Input) shareVersion() {
	var proven cluster.Version
	for _, a := range in.Apps {
		proven = proven.Serving(a.Resources())
	}
	for i := range in.Apps {
		version := &in.Apps[i].config.Cluster.Version
		*version = cmp.Or(*version, proven)
	}
}

func (l *loader) read(piped io.Reader) (App, error) {
	file, err := source.Read(report.Stdin, piped)
	if err != nil {
		return App{}, err
	}
	return l.withSettings("", &source.App{Files: []source.File{file}})
}

func (l *loader) load(ctx context.Context, target source.Target) (App, error) {
	options, err := l.buildOptions(target.Dir)
	if err != nil {
		return App{}, err
	}
	loaded, err := target.Load(ctx, options)
	if err != nil {
		return App{}, err
	}
	return l.withSettings(target.Dir, loaded)
}
