// Package config reads and validates podmend's settings. Each source of them
// gives a Layer, and Merge stacks the layers into a Config.
package config

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Config is the settings of one run.
type Config struct {
	Fix Fix
	// FixFrom, if set, is the least severity that is repaired. It is no key: only a command sets it.
	FixFrom  Severity
	FailOn   FailOn
	Annotate bool
	// Namespace stands in for that of an object which has none.
	Namespace string

	Cluster    cluster.Cluster
	Registries []Registry
	Mirrors    []image.Mirror
	Images     []image.Entry
	Profiles   []profile.Profile
	Workloads  []workload.Kind

	Rules  map[string]RuleSettings
	Ignore []Ignore
	// Exclude holds the lines of a .gitignore, for the paths that a tree's walk leaves out.
	Exclude []string
	// RuleNames holds each rule name as written, so that an unknown one can be reported.
	RuleNames []RuleName
}

// Fix says which repairs are applied. The zero value is unset.
type Fix uint8

// The fix levels.
const (
	FixNone Fix = iota + 1
	FixSafe
	FixUnsafe
)

// FailOn is the least severity that fails a run. The zero value is unset.
type FailOn uint8

// The thresholds.
const (
	FailOnNever FailOn = iota + 1
	FailOnError
	FailOnWarning
)

// Registry names the pull secret for the images below a registry or path.
type Registry struct {
	// Match is spelt like a key of a Docker config: a host, which may have
	// wildcards and a port, and an optional path.
	Match  string `yaml:"match"`
	Secret string `yaml:"secret"`
}

// RuleSettings changes one rule. A zero field changes nothing.
type RuleSettings struct {
	Severity Severity
	Off      bool
	Fix      Fix
}

// RuleName is one mention of a rule.
type RuleName struct {
	Name string
	At   manifest.Span
}

// Ignore silences findings. Each field is a pattern in which * stands for any
// text, and an empty one matches everything.
type Ignore struct {
	Rule      string `yaml:"rule"`
	Kind      string `yaml:"kind"`
	Namespace string `yaml:"namespace"`
	Name      string `yaml:"name"`
	Container string `yaml:"container"`
}

// Ignores reports whether the settings silence a rule at that place.
func (c Config) Ignores(rule, kind, namespace, name, container string) bool {
	return slices.ContainsFunc(c.Ignore, func(i Ignore) bool {
		return (i.Rule == "all" || matches(i.Rule, rule)) && matches(i.Kind, kind) &&
			matches(i.Namespace, namespace) && matches(i.Name, name) && matches(i.Container, container)
	})
}

func matches(pattern, text string) bool {
	return pattern == "" || wildcard.Match(pattern, text) // A malformed pattern is refused when it is read.
}
