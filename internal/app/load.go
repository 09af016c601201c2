package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/gitops"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/output/report"
)

// Load reads or builds the apps that paths name or hold, and those that these deploy. If piped is not nil, its text is the first app.
func Load(ctx context.Context, o Options, paths []string, piped io.Reader) (*Input, error) {
	return newLoader(o, paths).loadAll(ctx, piped)
}

func newLoader(o Options, paths []string) *loader {
	return &loader{Options: o, paths: paths, charts: o.Charts, workDir: ".", wants: func(source.Target) bool { return true }}
}

var errNoChart = errors.New("a release name or values were given, but no path names a chart")

func (l *loader) loadAll(ctx context.Context, piped io.Reader) (*Input, error) {
	var loads []load
	if piped != nil {
		a, err := l.read(piped)
		if err != nil {
			return nil, err
		}
		loads = append(loads, load{app: a})
	}
	targets, skipped, err := source.Discover(l.paths, l.excludes)
	if err != nil {
		return nil, err
	}
	if (l.Release != "" || len(l.Values) > 0) && !slices.ContainsFunc(targets, isNamedChart) {
		return nil, errNoChart
	}
	in := &Input{}
	for _, s := range skipped {
		switch target := source.Plain(s.Path, []string{s.Path}); {
		case !l.wants(target):
		case s.Err == nil:
			in.skipped = append(in.skipped, s)
		default:
			loads = append(loads, load{target, l.unloaded(target), s.Err})
		}
	}
	var others []source.Target
	for _, target := range targets {
		if wanted := l.wants(target); wanted || mayDeploy(target) {
			a, err := l.load(ctx, target)
			a.isContext = !wanted
			loads = append(loads, load{target, a, err})
		} else {
			others = append(others, target)
		}
	}
	if err := l.follow(ctx, in, loads); err != nil {
		return nil, err
	}
	in.introduceApps(l.lazily(ctx, others))
	in.shareVersion()
	in.Apps = slices.DeleteFunc(in.Apps, func(a App) bool { return a.isContext })
	return in, nil
}

// load is what came of loading one target.
type load struct {
	target source.Target
	app    App
	err    error
}

func (in *Input) add(a App, err error) {
	if err != nil {
		a = a.failed(err)
	}
	in.Apps = append(in.Apps, a)
}

func isNamedChart(t source.Target) bool {
	return t.Kind == build.KindChart && t.IsNamed()
}

// mayDeploy reports whether a target may hold an object of Flux or Argo CD, which may deploy a wanted one.
func mayDeploy(t source.Target) bool {
	return slices.ContainsFunc(t.Inputs(), func(path string) bool {
		if !build.IsManifestName(path) {
			return false
		}
		text, err := os.ReadFile(path)
		return err == nil && gitops.Mentioned(string(text))
	})
}

// lazily returns a function that loads targets, or nil if there are none.
// It fetches no chart and leaves out what has a remote base, since the time for the network is over when it is called.
func (l *loader) lazily(ctx context.Context, targets []source.Target) func() []App {
	if len(targets) == 0 {
		return nil
	}
	return func() (apps []App) {
		l.charts = nil
		for _, target := range targets {
			if target.MayFetch() {
				continue
			}
			if a, err := l.load(ctx, target); err == nil {
				apps = append(apps, a)
			}
		}
		return apps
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

// load returns an app also with an error, for the report on that.
func (l *loader) load(ctx context.Context, target source.Target) (App, error) {
	options, err := l.buildOptions(target.Dir)
	if err != nil {
		return l.unloaded(target), err
	}
	if isNamedChart(target) {
		options.Release, options.Values = l.Release, l.Values
	}
	loaded, err := target.Load(ctx, options)
	if err != nil {
		return l.unloaded(target), err
	}
	return l.withSettings(target.Dir, loaded)
}

// unloaded returns a target's app with no resources, and with its settings as far as they can be read.
func (l *loader) unloaded(target source.Target) App {
	a, _ := l.withSettings(target.Dir, &source.App{Target: target})
	return a
}
