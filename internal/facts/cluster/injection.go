package cluster

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

// Injected is what something outside the manifest adds to each container of a pod.
type Injected struct {
	// Paths are mounted, with unknown contents.
	Paths []string `yaml:"paths"`
	// Env holds the names of variables, in which * stands for any text.
	Env []string `yaml:"env"`
}

// Token is a projected service account token that an injector mounts.
type Token struct {
	// Path is the token's file.
	Path string
	// Injector names it for a message.
	Injector string
}

// Injection is what all injectors together add to one pod.
type Injection struct {
	// Paths are mounted in every container. Their contents are unknown.
	Paths  []string
	Tokens []Token

	env, volumes []string
	containers   bool
}

// SetsEnv reports whether an injector may set the variable.
func (i Injection) SetsEnv(name string) bool {
	return matchesAny(i.env, name)
}

// AddsVolume reports whether an injector may add a volume of that name.
func (i Injection) AddsVolume(name string) bool {
	return matchesAny(i.volumes, name)
}

// AddsContainers reports whether the pod gets containers that the manifest does not show.
func (i Injection) AddsContainers() bool {
	return i.containers
}

// With returns the injection with more added to it.
func (i Injection) With(more Injected) Injection {
	i.Paths = slices.Concat(i.Paths, more.Paths)
	i.env = slices.Concat(i.env, more.Env)
	return i
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// Most patterns differ from the name in their last letter.
		if last := pattern[max(0, len(pattern)-1):]; !strings.ContainsAny(last, "*?]") && !strings.HasSuffix(name, last) {
			return false
		}
		matched, _ := path.Match(pattern, name) // the config refuses a malformed pattern
		return matched
	})
}

// Marks are the places where a pod shows that it asks for an injector.
type Marks struct {
	// Pod, Account and Namespace each hold labels and annotations.
	Pod, Account, Namespace Metadata
	// Bindings holds the kinds of the resources that give the pod's account an identity.
	Bindings []string
}

// Injection returns what the config's and the known injectors add to a pod with these marks.
func (c Cluster) Injection(marks Marks) Injection {
	all := Injection{}.With(c.Injected)
	for _, inj := range injectors() {
		if !inj.wants(marks) {
			continue
		}
		all = all.With(Injected{Paths: inj.Paths, Env: inj.Env})
		all.volumes = append(all.volumes, inj.Volumes...)
		all.containers = all.containers || inj.Containers
		if inj.Token != "" {
			all.Paths = append(all.Paths, path.Dir(inj.Token))
			all.Tokens = append(all.Tokens, Token{Path: inj.Token, Injector: inj.Name})
		}
		for _, key := range inj.PathsFrom {
			for _, value := range marks.Pod.values(key) {
				if path.IsAbs(value) {
					all.Paths = append(all.Paths, path.Clean(value))
				}
			}
		}
	}
	return all
}

// injector is one entry of injectors.yaml, which describes the fields.
type injector struct {
	Name       string   `yaml:"name"`
	Source     string   `yaml:"source"`
	Pod        []string `yaml:"pod"`
	Account    []string `yaml:"account"`
	Namespace  []string `yaml:"namespace"`
	Binding    string   `yaml:"binding"`
	Paths      []string `yaml:"paths"`
	PathsFrom  []string `yaml:"pathsFrom"`
	Token      string   `yaml:"token"`
	Env        []string `yaml:"env"`
	Volumes    []string `yaml:"volumes"`
	Containers bool     `yaml:"containers"`
}

//go:embed injectors.yaml
var injectorTable string

var injectors = manifest.Table[[]injector](injectorTable)

// wants reports whether the pod asks for the injector. The pod's own word
// beats that of its account or namespace.
func (inj injector) wants(marks Marks) bool {
	if on, said := marks.Pod.switched(inj.Pod); said {
		return on
	}
	byAccount, _ := marks.Account.switched(inj.Account)
	byNamespace, _ := marks.Namespace.switched(inj.Namespace)
	return byAccount || byNamespace || slices.Contains(marks.Bindings, inj.Binding)
}
