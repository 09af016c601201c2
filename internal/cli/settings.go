package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// settings are all that a run needs besides its resources.
type settings struct {
	config config.Config
	locks  []image.Lock
}

func (s settings) run(resources []*manifest.Resource) (*engine.Outcome, error) {
	return engine.Run(resources, s.config, s.locks...)
}

// settings merges, from the lowest: KUBE_VERSION, the config file, the config
// in the streams, the given layers, and the flags. Files that no flag names
// are looked for in and above dir, unless dir is "".
func (o *options) settings(dir string, streams []*manifest.Stream, layers ...config.Layer) (settings, error) {
	flags, err := o.flagLayer()
	if err != nil {
		return settings{}, err
	}
	file, err := o.fileLayers(dir)
	if err != nil {
		return settings{}, err
	}
	inline, err := streamLayers(streams)
	if err != nil {
		return settings{}, err
	}
	merged := config.Merge(slices.Concat([]config.Layer{o.defaults}, file, inline, layers, []config.Layer{flags})...)
	if text := os.Getenv("KUBE_VERSION"); text != "" && !merged.Cluster.Version.Known() {
		var env config.Layer
		if err := env.Set("kubernetesVersion", text); err != nil {
			return settings{}, fmt.Errorf("KUBE_VERSION: %w", err)
		}
		merged.Cluster.Version = config.Merge(env).Cluster.Version
	}
	locks, err := o.fileLocks(dir)
	return settings{merged, locks}, err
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

func (o *options) fileLayers(dir string) ([]config.Layer, error) {
	path := o.config
	if path == "" {
		var err error
		if path, err = o.find(source.ConfigFile, dir); path == "" {
			return nil, err
		}
	}
	return readCached(&o.readConfigs, path, config.FromResource)
}

func (o *options) fileLocks(dir string) ([]image.Lock, error) {
	paths := o.locks
	if len(paths) == 0 {
		path, err := o.find(source.LockFile, dir)
		if path == "" {
			return nil, err
		}
		paths = []string{path}
	}
	var locks []image.Lock
	for _, path := range paths {
		read, err := readCached(&o.readLocks, path, image.ReadLock)
		if err != nil {
			return nil, err
		}
		locks = append(locks, read...)
	}
	return locks, nil
}

// find returns the nearest file of a name in or above dir, within the repository, or "".
func (o *options) find(name, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	path, ok := source.FindUp(name, dir, cmp.Or(o.root.Dir(), source.RepositoryRoot(dir)))
	if !ok {
		return "", nil
	}
	if _, err := o.root.Resolve(path); err != nil {
		return "", err
	}
	return path, nil
}

// readCached reads every document of a file, once.
func readCached[T any](cache *map[string][]T, path string, read func(*manifest.Resource) (T, error)) ([]T, error) {
	if values, ok := (*cache)[path]; ok {
		return values, nil
	}
	file, err := source.ReadFile(path)
	if err != nil {
		return nil, err
	}
	values, err := manifest.ReadEach(file.Resources(), read)
	if err != nil {
		return nil, err
	}
	if *cache == nil {
		*cache = map[string][]T{}
	}
	(*cache)[path] = values
	return values, nil
}
