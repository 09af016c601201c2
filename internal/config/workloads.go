package config

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

func (r *reader) workloads(list manifest.Value) {
	kinds := decodeList(r, list, func(kind workload.Kind, at manifest.Value) {
		if len(kind.Kinds) == 0 || !at.Has("group") {
			r.fail(at, "%s needs a group and a list of kinds", at.Path())
		}
		if strings.Contains(kind.Group, "/") {
			r.fail(at.Get("group"), "%s is the apiVersion without its version, such as argoproj.io", at.Get("group").Path())
		}
		r.patterns(append(at.Get("kinds").Items(), at.Get("group"))...)
		if r.err != nil {
			return
		}
		for i, pod := range at.Get("pods").Items() {
			r.podLayout(&kind.Pods[i], pod)
		}
	})
	r.set(func(c *Config) { c.Workloads = kinds })
}

func (r *reader) podLayout(layout *workload.PodLayout, at manifest.Value) {
	if layout.Template == "" && layout.PodSpec == "" && !layout.Partial {
		r.fail(at, "%s needs template or podSpec; where the operator builds the pod from other fields, write partial: true", at.Path())
	}
	r.injected(&layout.Adds, at.Get("adds"))
	for _, field := range slices.Concat(at.Get("pullSecrets").Items(), at.Get("containers").Items()) {
		r.require(field, "at")
		if shape := field.Get("shape"); shape.Exists() {
			_, err := oneOf(shape.Text(), string(workload.References), string(workload.Names), string(workload.OneName))
			r.check(shape, err)
		}
	}
	for _, container := range at.Get("operatorContainers").Items() {
		r.require(container, "name")
	}
}

func (r *reader) require(object manifest.Value, key string) {
	if object.TextOf(key) == "" {
		r.fail(object, "%s needs the key %s", object.Path(), key)
	}
}
