package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

const (
	group = "podmend.dev"
	// APIVersion is that of podmend's own kinds.
	APIVersion = group + "/v1alpha1"
	// Kind is the kind of a config.
	Kind = "PodMend"
)

// Layer is the settings from one source. Its zero value sets nothing.
type Layer struct {
	settings []setting
	// IsFunction is set for a config that kustomize runs as a function.
	IsFunction bool
}

// A setting writes one validated key.
type setting func(*Config)

// Merge stacks layers, lowest first, on the defaults: fix safe, failOn never.
// The highest layer that sets a key decides it, and a list counts as one key.
func Merge(layers ...Layer) Config {
	c := Config{Fix: FixSafe, FailOn: FailOnNever, Rules: map[string]RuleSettings{}}
	for _, layer := range layers {
		for _, set := range layer.settings {
			set(&c)
		}
	}
	return c
}

// Set sets a key from a flag or parameter: namespace, or a key of the ConfigMap
// form. The error does not name the key, which each caller spells its own way.
func (l *Layer) Set(key, text string) error {
	parse, ok := textKeys[key]
	if key == "namespace" {
		parse, ok = parseNamespace, true
	}
	if !ok {
		return fmt.Errorf("unknown key %q; %s", key, choices(key, slices.Sorted(maps.Keys(textKeys))))
	}
	set, err := parse(text)
	if err != nil {
		return err
	}
	l.settings = append(slices.Clip(l.settings), set)
	return nil
}

// IsOwn reports whether r is of one of podmend's own kinds, which no cluster knows.
func IsOwn(r *manifest.Resource) bool {
	return r.Group() == group
}

// FromResource reads a PodMend, or the ConfigMap in which kpt passes settings.
// An error names the file and the line.
func FromResource(r *manifest.Resource) (Layer, error) {
	var read reader
	root := r.Root()
	switch {
	case r.APIVersion == "v1" && r.Kind == "ConfigMap":
		read.keys(root.Get("data"), read.asText(slices.Collect(maps.Keys(textKeys))...))
	case r.Kind != Kind:
		read.fail(root.Get("kind"), "a config must be of kind %s, or a ConfigMap, not %q", Kind, r.Kind)
	case r.APIVersion != APIVersion:
		read.fail(root.Get("apiVersion"), "the apiVersion of a %s must be %s, not %q", Kind, APIVersion, r.APIVersion)
	default:
		accept := func(manifest.Value) {}
		read.keys(root, handlers{"apiVersion": accept, "kind": accept, "metadata": accept, "spec": read.spec})
	}
	if read.err != nil {
		return Layer{}, read.err
	}
	return Layer{read.settings, r.Annotation("config.kubernetes.io/function") != "" || r.Annotation("config.k8s.io/function") != ""}, nil
}

// FromResources reads the configs among a stream's resources, in order. Any of
// podmend's own kinds that is no ImageLock or ClusterSnapshot must be one.
func FromResources(resources []*manifest.Resource) ([]Layer, error) {
	isNoConfig := func(r *manifest.Resource) bool { return !IsOwn(r) || image.IsLock(r) || cluster.IsSnapshot(r) }
	return manifest.ReadEach(slices.DeleteFunc(slices.Clone(resources), isNoConfig), FromResource)
}

// commaList splits a list as a flag or a ConfigMap spells it.
func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
