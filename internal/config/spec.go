package config

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/gitignore"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

func (r *reader) spec(spec manifest.Value) {
	known := r.asText("fix", "failOn", "annotate")
	known["cluster"] = r.cluster
	known["registries"] = r.registries
	known["mirrors"] = r.mirrors
	known["rules"] = r.rules
	known["ignore"] = r.ignore
	known["exclude"] = r.exclude
	known["images"] = r.images
	known["profiles"] = r.profiles
	known["workloads"] = r.workloads
	for key := range textKeys {
		if misplaced := spec.Get(key); known[key] == nil && misplaced.Exists() {
			r.fail(misplaced, "%s belongs under spec.cluster", key)
		}
	}
	r.keys(spec, known)
}

func (r *reader) cluster(v manifest.Value) {
	known := r.asText("kubernetesVersion", "platform")
	for _, key := range []string{"nodeOS", "nodeArch"} {
		known[key] = func(list manifest.Value) {
			// Each item is parsed alone first, so that an error has its line.
			var all []string
			for _, item := range r.items(list) {
				all = append(all, r.text(item))
				_, err := textKeys[key](item.Text())
				r.check(item, err)
			}
			r.parse(key, list, strings.Join(all, ","))
		}
	}
	known["injected"] = func(v manifest.Value) {
		var injected cluster.Injected
		r.keep(v.Decode(&injected))
		r.injected(&injected, v)
		r.set(func(c *Config) { c.Cluster.Injected = injected })
	}
	r.keys(v, known)
}

// injected validates what was decoded from v, and cleans its paths.
func (r *reader) injected(injected *cluster.Injected, v manifest.Value) {
	r.patterns(append(v.Get("env").Items(), v.Get("volumes").Items()...)...)
	for _, item := range v.Get("paths").Items() {
		if !path.IsAbs(item.Text()) {
			r.fail(item, "%s: %q is not an absolute path", item.Path(), item.Text())
		}
	}
	for i, p := range injected.Paths {
		injected.Paths[i] = path.Clean(p)
	}
}

var registryMatch = memo.Regexp(`^(https?://)?[-.*a-zA-Z0-9]+(:\d+)?(/[-._/a-z0-9]*)?$`)

func (r *reader) registries(list manifest.Value) {
	registries := decodeList(r, list, func(registry Registry, at manifest.Value) {
		if registry.Match == "" || registry.Secret == "" {
			r.fail(at, "%s needs both match and secret", at.Path())
		}
		host, _, _ := strings.Cut(registry.Match, "/")
		if !registryMatch().MatchString(registry.Match) || !strings.ContainsAny(host, ".:") && host != "localhost" {
			r.fail(at.Get("match"), "%s: %q is not a registry with an optional path, such as docker.io/team or *.example.com:5000",
				at.Get("match").Path(), registry.Match)
		}
		r.check(at.Get("secret"), validName(registry.Secret))
	})
	r.set(func(c *Config) { c.Registries = registries })
}

func (r *reader) mirrors(list manifest.Value) {
	mirrors := decodeList(r, list, func(mirror image.Mirror, at manifest.Value) { r.check(at, mirror.Validate()) })
	r.set(func(c *Config) { c.Mirrors = mirrors })
}

func (r *reader) images(list manifest.Value) {
	entries, err := image.ReadEntries(list)
	r.keep(err)
	r.set(func(c *Config) { c.Images = entries })
}

func (r *reader) profiles(list manifest.Value) {
	profiles, err := profile.Read(list)
	r.keep(err)
	r.set(func(c *Config) { c.Profiles = profiles })
}

func (r *reader) rules(v manifest.Value) {
	for name, settings := range r.entries(v) {
		r.mention(name, settings)
		change := func(edit func(*RuleSettings)) {
			r.set(func(c *Config) {
				rule := c.Rules[name]
				edit(&rule)
				c.Rules[name] = rule
			})
		}
		if settings.IsScalar() {
			r.fail(settings, "%s must be a map, such as {severity: off} or {fix: none}", settings.Path())
		}
		r.keys(settings, handlers{
			"severity": func(v manifest.Value) {
				severity := r.severity(v)
				change(func(s *RuleSettings) { s.Severity, s.Off = severity, severity == 0 })
			},
			"fix": func(v manifest.Value) {
				fix, err := parseFix(r.text(v))
				r.check(v, err)
				change(func(s *RuleSettings) { s.Fix = fix })
			},
		})
	}
}

// severity returns zero for off.
func (r *reader) severity(v manifest.Value) Severity {
	// A tool that reads YAML 1.1 hands on a bare off as false.
	if on, isBool := v.Bool(); isBool && !on {
		return 0
	}
	i, err := oneOf(r.text(v), "off", "info", "warning", "error")
	r.check(v, err)
	return []Severity{0, Info, Warning, Error}[i]
}

func (r *reader) ignore(list manifest.Value) {
	ignores := decodeList(r, list, func(ignore Ignore, at manifest.Value) {
		if ignore == (Ignore{}) {
			r.fail(at, "%s is empty; to silence everything, write {rule: all}", at.Path())
		}
		for _, pattern := range at.Entries() {
			r.patterns(pattern)
		}
		if ignore.Rule != "" && !strings.ContainsAny(ignore.Rule, "*?[") {
			r.mention(ignore.Rule, at.Get("rule"))
		}
	})
	r.set(func(c *Config) { c.Ignore = ignores })
}

func (r *reader) exclude(list manifest.Value) {
	var patterns []string
	for _, item := range r.items(list) {
		patterns = append(patterns, r.text(item))
		r.check(item, gitignore.Validate(item.Text()))
	}
	r.set(func(c *Config) { c.Exclude = patterns })
}

func (r *reader) mention(rule string, at manifest.Value) {
	r.set(func(c *Config) { c.RuleNames = append(c.RuleNames, RuleName{rule, manifest.Span{Value: at}}) })
}
