package cluster

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
)

// Injected is what something outside the manifest adds to each container of a pod.
type Injected struct {
	// Paths are mounted, with unknown contents.
	Paths []string `yaml:"paths"`
	// Env holds the names of variables, in which * stands for any text.
	Env []string `yaml:"env"`
	// Volumes holds the names of volumes that a container may mount, in which * stands for any text.
	Volumes []string `yaml:"volumes"`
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
	// Unlisted says that the pod seems to ask for an injector which the table lacks.
	Unlisted bool

	env, volumes []string
	containers   bool
	// possible are the injectors that the pod asks for, or that an object outside the input may ask for.
	possible []*injector
}

// SetsEnv reports whether an injector may set the variable.
func (i Injection) SetsEnv(name string) bool {
	return matchesAny(i.env, name)
}

// AddsVolume reports whether an injector may add a volume of that name.
func (i Injection) AddsVolume(name string) bool {
	return matchesAny(i.volumes, name)
}

// MayAddVolume is AddsVolume, also for the injectors that an object outside the input may ask for.
func (i Injection) MayAddVolume(name string) bool {
	return i.AddsVolume(name) || slices.ContainsFunc(i.possible, func(inj *injector) bool { return matchesAny(inj.Volumes, name) })
}

// MayMount reports whether a path lies where an injector may mount something, although Paths does not have it.
func (i Injection) MayMount(name string) bool {
	for ; len(name) > 1; name = path.Dir(name) {
		mounts := func(inj *injector) bool {
			return matchesAny(inj.Paths, name) || matchesAny(inj.MayMount, name) || path.Dir(inj.Token) == name
		}
		if slices.ContainsFunc(i.possible, mounts) {
			return true
		}
	}
	return false
}

// AddsContainers reports whether the pod gets containers that the manifest does not show.
func (i Injection) AddsContainers() bool {
	return i.containers
}

// With returns the injection with more added to it.
func (i Injection) With(more Injected) Injection {
	i.Paths = slices.Concat(i.Paths, more.Paths)
	i.env = slices.Concat(i.env, more.Env)
	i.volumes = slices.Concat(i.volumes, more.Volumes)
	return i
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return wildcard.Match(pattern, name) })
}

// Marks are the places where a pod shows that it asks for an injector.
type Marks struct {
	// Pod, Account and Namespace each hold labels and annotations.
	Pod, Account, Namespace Metadata
	// AccountUnknown and NamespaceUnknown say that the object is not at hand, and may have any marks.
	AccountUnknown, NamespaceUnknown bool
	// Bindings holds the kinds of the resources that give the pod's account an identity.
	Bindings []string
	// Mutated says that a resource beside the pod has a webhook add to pods.
	Mutated bool
}

// Injection returns what the config's and the known injectors add to a pod with these marks.
func (c Cluster) Injection(marks Marks) Injection {
	all := Injection{Unlisted: marks.Mutated || slices.ContainsFunc(marks.Pod, asksUnlistedInjector)}.With(c.Injected)
	for _, inj := range injectors() {
		wanted := inj.wants(marks)
		if wanted || inj.mayBeWanted(marks) {
			all.possible = append(all.possible, inj)
		}
		if !wanted {
			continue
		}
		all = all.With(Injected{Paths: inj.Paths, Env: inj.Env, Volumes: inj.Volumes})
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

// asksUnlistedInjector goes by the word that most injectors have in their keys. A domain of the table's is taken to be known in full.
func asksUnlistedInjector(e entry) bool {
	if !strings.Contains(strings.ToLower(e.key), "inject") || !(Metadata{e}).Asks([]string{e.key}) {
		return false
	}
	domain, _, _ := strings.Cut(e.key, "/")
	return !slices.ContainsFunc(injectors(), func(inj *injector) bool {
		return slices.ContainsFunc(inj.Pod, func(key string) bool { return strings.HasPrefix(key, domain+"/") })
	})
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
	MayMount   []string `yaml:"mayMount"`
	PathsFrom  []string `yaml:"pathsFrom"`
	Token      string   `yaml:"token"`
	Env        []string `yaml:"env"`
	Volumes    []string `yaml:"volumes"`
	Containers bool     `yaml:"containers"`
}

//go:embed injectors.yaml
var injectorTable string

var injectors = manifest.Table[[]*injector](injectorTable)

// wants reports whether the pod asks for the injector. The pod's own word
// beats that of its account or namespace.
func (inj *injector) wants(marks Marks) bool {
	if on, said := marks.Pod.switched(inj.Pod); said {
		return on
	}
	byAccount, _ := marks.Account.switched(inj.Account)
	byNamespace, _ := marks.Namespace.switched(inj.Namespace)
	return byAccount || byNamespace || slices.Contains(marks.Bindings, inj.Binding)
}

// mayBeWanted reports whether what would ask for the injector is not at hand. A binding is seldom made by a manifest.
func (inj *injector) mayBeWanted(marks Marks) bool {
	if _, said := marks.Pod.switched(inj.Pod); said {
		return false
	}
	byAccount, byNamespace := marks.AccountUnknown && len(inj.Account) > 0, marks.NamespaceUnknown && len(inj.Namespace) > 0
	return byAccount || byNamespace || inj.Binding != ""
}
