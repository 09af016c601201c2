package app

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/gitops"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/lib/parallel"
	"github.com/podmend/podmend/internal/output/report"
)

// Load reads or builds the apps that paths name or hold, and those that these deploy. If piped is not nil, its text is the first app.
func Load(ctx context.Context, o Options, paths []string, piped io.Reader) (*Input, error) {
	l := newLoader(o, paths)
	var loads []load
	if piped != nil {
		a, err := l.read(piped)
		if err != nil {
			return nil, err
		}
		loads = append(loads, load{app: a})
	}
	if err := l.discover(); err != nil {
		return nil, err
	}
	return l.loadAll(ctx, loads)
}

// loader finds, builds and reads the apps of one revision.
type loader struct {
	Options
	// host is what the program that runs podmend says of the app.
	host config.Layer
	// root, if set, is the repository: the search for a config and a lock neither leaves it nor follows a link out.
	root build.Root
	// paths are those that the user named.
	paths []string
	// workDir is where the user is.
	workDir string
	// wants accepts the targets to judge.
	wants func(source.Target) bool
	// wantsRelease, if set, accepts the remote charts to fetch.
	wantsRelease func(release deployed.Object, reads []string) bool
	// charts is nil for a build on its way to a cluster, which gets no chart that its own tool would not.
	// Elsewhere it holds the Store of the options, even a nil one, which tells what to do for each remote chart.
	charts build.Charts

	// targets and skipped are what discover found.
	targets []source.Target
	skipped []source.Skipped
	// unwanted is filled by loadAll, which also takes what it finds there.
	unwanted unwantedApps
	// hasFollowed is set once it has met an object of Flux or Argo CD.
	hasFollowed bool

	// The apps of a tree mostly share their files, which are read once.
	disk       source.Disk
	configs    memo.Map[string, fileContent[[]config.Layer]]
	locks      memo.Map[string, fileContent[[]image.Lock]]
	snapshots  memo.Map[string, fileContent[*cluster.Snapshot]]
	exclusions memo.Map[string, []exclusion]

	mentionsDeployer memo.Map[string, bool]
}

// unwantedApps are not judged, but the others may need to know of them.
type unwantedApps struct {
	// loaded are those that may deploy something.
	loaded []load
	// loadRest, if set, returns the others.
	loadRest func() []App
}

func newLoader(o Options, paths []string) *loader {
	return &loader{Options: o, paths: paths, charts: o.Charts, workDir: ".", wants: func(source.Target) bool { return true }}
}

var errNoChart = errors.New("a release name or values were given, but no path names a chart")

func (l *loader) discover() (err error) {
	l.targets, l.skipped, err = source.Discover(l.paths, l.excludes)
	if err == nil && l.hasChartOptions() && !slices.ContainsFunc(l.targets, isNamedChart) {
		return errNoChart
	}
	return err
}

func (o Options) hasChartOptions() bool { return o.Release != "" || len(o.Values) > 0 }

// loadAll adds to loads the targets that were discovered.
func (l *loader) loadAll(ctx context.Context, loads []load) (*Input, error) {
	in := &Input{}
	for _, s := range l.skipped {
		switch target := source.Plain(s.Path, []string{s.Path}); {
		case !l.wants(target):
		case s.Err == nil:
			in.skipped = append(in.skipped, s)
		default:
			loads = append(loads, load{target, l.unloaded(target), s.Err})
		}
	}
	loads = append(loads, l.unwanted.loaded...)
	var rest []source.Target
	for i, one := range parallel.Map(l.targets, func(t source.Target) *load { return l.loadIfNeeded(ctx, t) }) {
		if one == nil {
			rest = append(rest, l.targets[i])
		} else if loads = append(loads, *one); one.app.isContext {
			l.unwanted.loaded = append(l.unwanted.loaded, *one)
		}
	}
	if len(rest) > 0 {
		l.unwanted.loadRest = sync.OnceValue(func() []App { return l.loadOffline(ctx, rest) })
	}
	if err := l.follow(ctx, in, loads); err != nil {
		return nil, err
	}
	in.introduceApps(l.unwanted.loadRest)
	in.shareVersion()
	in.Apps = slices.DeleteFunc(in.Apps, func(a App) bool { return a.isContext })
	return in, nil
}

// loadIfNeeded returns nil for a target that is not wanted, and deploys nothing that may be.
func (l *loader) loadIfNeeded(ctx context.Context, target source.Target) *load {
	isWanted := l.wants(target)
	if !isWanted && !l.mayDeploy(target) {
		return nil
	}
	a, err := l.load(ctx, target)
	a.isContext = !isWanted
	return &load{target, a, err}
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
func (l *loader) mayDeploy(t source.Target) bool {
	return slices.ContainsFunc(t.Inputs(), func(path string) bool {
		return build.IsManifestName(path) && l.mentionsDeployer.Get(path, func() bool {
			text, err := os.ReadFile(path)
			return err == nil && gitops.Mentioned(text)
		})
	})
}

// loadOffline returns those of the targets that load with no chart or base to fetch. It is for after the analysis has begun.
func (l *loader) loadOffline(ctx context.Context, targets []source.Target) []App {
	l.charts = nil
	return slices.Concat(parallel.Map(targets, func(target source.Target) []App {
		if target.MayFetch() {
			return nil
		}
		if a, err := l.load(ctx, target); err == nil {
			return []App{a}
		}
		return nil
	})...)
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
