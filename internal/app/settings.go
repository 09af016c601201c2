package app

import (
	"fmt"
	"os"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/chart"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/rules"
)

// Options are what the caller of a run decides.
type Options struct {
	// ConfigFile and LockFiles replace the files that would be looked for in and above each app.
	ConfigFile string
	LockFiles  []string
	// ClusterFile beats a snapshot among the resources, and the file that would be looked for.
	ClusterFile string
	// Defaults lie below every config, and Overrides above.
	Defaults, Overrides config.Layer
	// Exclude holds patterns as in a .gitignore, for the paths that a tree's walk leaves out.
	Exclude []string
	// Release and Values are for the charts that a path names.
	Release string
	Values  []string
	// Charts fetches remote charts. Without it they are not analysed.
	Charts *chart.Store
}

// settings are all that a run needs besides its resources.
type settings struct {
	config  config.Config
	locks   []image.Lock
	outside inventory.Outside
	// loose says that the app is a folder of files that nothing builds.
	loose bool
}

// cluster is all that the settings say of the cluster.
func (s settings) cluster() cluster.Cluster {
	return s.config.Cluster.With(s.outside.Snapshot)
}

func (s settings) run(resources []*manifest.Resource) (*engine.Outcome, error) {
	return engine.Run(rules.All(), s.input(resources))
}

func (s settings) input(resources []*manifest.Resource) engine.Input {
	return engine.Input{Resources: resources, Loose: s.loose, Config: s.config, Locks: s.locks, Outside: s.outside}
}

// withSettings completes an app that was loaded from dir, which is "" for a stream.
func (l *loader) withSettings(dir string, loaded *source.App) (App, error) {
	s, err := l.settings(dir, loaded.Streams())
	s.loose = dir != "" && loaded.Kind == build.KindPlain
	return App{App: loaded, settings: s}, err
}

// buildOptions passes on to a chart's templates what the settings say of the cluster.
// It cannot know of a config that only the build will bring.
func (l *loader) buildOptions(dir string) (build.Options, error) {
	s, err := l.settings(dir, nil)
	o := build.Options{Root: l.root, Namespace: s.config.Namespace, Charts: l.charts}
	if err == nil && l.charts != nil && dir != "" {
		o.ChartRoot, err = build.NewRoot(l.repositoryOf(dir))
	}
	if version := s.cluster().Version; version.Known() {
		o.KubeVersion = version.String()
	}
	return o, err
}

// settings merges, from the lowest: KUBE_VERSION, the defaults, the config file, the config
// in the streams, the host's layer, and the overrides. Files that the options do not name
// are looked for in and above dir, unless dir is "".
func (l *loader) settings(dir string, streams []*manifest.Stream) (settings, error) {
	file, err := l.fileLayers(dir)
	if err != nil {
		return settings{}, err
	}
	inline, err := streamLayers(streams)
	if err != nil {
		return settings{}, err
	}
	merged := config.Merge(slices.Concat([]config.Layer{l.Defaults}, file, inline, []config.Layer{l.host, l.Overrides})...)
	if text := os.Getenv("KUBE_VERSION"); text != "" && !merged.Cluster.Version.Known() {
		var env config.Layer
		if err := env.Set("kubernetesVersion", text); err != nil {
			return settings{}, fmt.Errorf("KUBE_VERSION: %w", err)
		}
		merged.Cluster.Version = config.Merge(env).Cluster.Version
	}
	locks, err := l.fileLocks(dir)
	if err != nil {
		return settings{}, err
	}
	snapshot, err := l.snapshot(dir, streams)
	return settings{config: merged, locks: locks, outside: inventory.Outside{Snapshot: snapshot}}, err
}

// streamLayers reads a ResourceList's functionConfig, or the PodMends among plain documents.
func streamLayers(streams []*manifest.Stream) ([]config.Layer, error) {
	var layers []config.Layer
	for _, stream := range streams {
		var own []config.Layer
		var err error
		if !stream.IsResourceList() {
			own, err = config.FromResources(stream.Resources())
		} else if functionConfig := stream.FunctionConfig(); functionConfig != nil {
			own, err = manifest.ReadEach([]*manifest.Resource{functionConfig}, config.FromResource)
		}
		if err != nil {
			return nil, err
		}
		layers = append(layers, own...)
	}
	return layers, nil
}
