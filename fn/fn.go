// Package fn is podmend as a library: it finds the Kubernetes pods that will
// not start, and repairs their manifests.
//
// A [Function] fits wherever kustomize's libraries take a step: it is a
// [framework.ResourceListProcessor], a [kio.Filter] and a [resmap.Transformer].
// It edits nodes in place, uses no network, reads no file and runs no program.
package fn

import (
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules"
)

var (
	_ framework.ResourceListProcessor = (*Function)(nil)
	_ kio.Filter                      = (*Function)(nil)
	_ resmap.Transformer              = (*Function)(nil)
)

// Function judges and repairs resources. It is safe for concurrent use on different resources.
//
// When a finding is left at or above the config's failOn, which is "never" by
// default, its methods make the repairs and return the [framework.Results] as their error.
type Function struct {
	layers []config.Layer
	locks  []image.Lock

	mu      sync.Mutex
	results framework.Results
}

// Option adjusts a [Function].
type Option struct {
	apply func(*Function) error
}

// WithLock adds the facts of an ImageLock, as `podmend lock` prints it. It may be given more than once.
func WithLock(lock []byte) Option {
	return Option{func(f *Function) error {
		locks, err := readDocuments("lock", lock, image.ReadLock)
		f.locks = append(f.locks, locks...)
		return err
	}}
}

// New returns a Function with the settings in config, a PodMend in YAML or JSON. An empty config gives the defaults.
func New(config []byte, options ...Option) (*Function, error) {
	f := &Function{}
	for _, option := range append([]Option{withConfig(config)}, options...) {
		if option.apply == nil {
			continue
		}
		if err := option.apply(f); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func withConfig(text []byte) Option {
	return Option{func(f *Function) (err error) {
		f.layers, err = readDocuments("config", text, config.FromResource)
		return err
	}}
}

// Process repairs the list's items and replaces its results. The list's functionConfig beats the Function's config, key by key.
func (f *Function) Process(list *framework.ResourceList) error {
	var layers []config.Layer
	if !list.FunctionConfig.IsNilOrEmpty() {
		functionConfig, err := manifest.FromNode(list.FunctionConfig)
		if err != nil {
			return err
		}
		layer, err := config.FromResource(functionConfig)
		if err != nil {
			return err
		}
		layers = append(layers, layer)
	}
	resources, err := fromNodes(list.Items)
	if err != nil {
		return err
	}
	list.Results, err = f.run(resources, layers)
	return err
}

// Filter repairs nodes and returns them all. A PodMend among them beats the Function's config, key by key.
func (f *Function) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	resources, err := fromNodes(nodes)
	if err != nil {
		return nil, err
	}
	layers, err := config.FromResources(resources)
	if err != nil {
		return nil, err
	}
	_, err = f.run(resources, layers)
	return nodes, err
}

// Transform repairs the resources of a kustomize build, as Filter does.
func (f *Function) Transform(resources resmap.ResMap) error {
	var nodes []*yaml.RNode
	for _, r := range resources.Resources() {
		nodes = append(nodes, &r.RNode)
	}
	_, err := f.Filter(nodes)
	return err
}

// Results returns the findings of the last run that ended, repaired ones included.
func (f *Function) Results() framework.Results {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.results)
}

func (f *Function) run(resources []*manifest.Resource, layers []config.Layer) (framework.Results, error) {
	cfg := config.Merge(slices.Concat(f.layers, layers)...)
	outcome, err := engine.Run(rules.All(), engine.Input{Resources: resources, Config: cfg, Locks: f.locks})
	if err != nil {
		return nil, err
	}
	// The results quote the nodes as they were, so they come before the edits.
	var findings report.Report
	findings.Add(outcome, report.Origin{})
	results := frameworkResults(findings.Results())
	for _, r := range outcome.Resources {
		r.Commit()
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.results = results
	if report.Fails(outcome.Findings, cfg.FailOn) {
		return results, results
	}
	return results, nil
}

func fromNodes(nodes []*yaml.RNode) ([]*manifest.Resource, error) {
	return manifest.FromNodes(slices.DeleteFunc(slices.Clone(nodes), (*yaml.RNode).IsNil))
}

// readDocuments reads each document of a text, which errors call name.
func readDocuments[T any](name string, text []byte, read func(*manifest.Resource) (T, error)) ([]T, error) {
	stream, err := manifest.Parse(name, string(text))
	if err != nil {
		return nil, err
	}
	return manifest.ReadEach(stream.Resources(), read)
}
