package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/model/workload"
)

// textKeys parses the keys whose value can be one string. They are the keys of
// the ConfigMap form.
var textKeys = map[string]func(text string) (setting, error){
	"fix": func(text string) (setting, error) {
		fix, err := parseFix(text)
		return func(c *Config) { c.Fix = fix }, err
	},
	"failOn": func(text string) (setting, error) {
		i, err := oneOf(text, "never", "error", "warning")
		return func(c *Config) { c.FailOn = []FailOn{FailOnNever, FailOnError, FailOnWarning}[i] }, err
	},
	"annotate": func(text string) (setting, error) {
		i, err := oneOf(strings.ToLower(text), "true", "false")
		return func(c *Config) { c.Annotate = i == 0 }, err
	},
	"kubernetesVersion": func(text string) (setting, error) {
		version, err := cluster.ParseVersion(text)
		return func(c *Config) { c.Cluster.Version = version }, err
	},
	"nodeOS": func(text string) (setting, error) {
		systems, err := someOf(text, cluster.Systems())
		return func(c *Config) { c.Cluster.NodeOS = systems }, err
	},
	"nodeArch": func(text string) (setting, error) {
		architectures, err := someOf(text, cluster.Architectures())
		return func(c *Config) { c.Cluster.NodeArch = architectures }, err
	},
	"platform": func(text string) (setting, error) {
		i, err := oneOf(text, "openshift", "kubernetes")
		return func(c *Config) { c.Cluster.OpenShift, c.Cluster.NotOpenShift = i == 0, i == 1 }, err
	},
}

func validName(text string) error {
	if !workload.IsName(text) {
		return fmt.Errorf("%q is not a Kubernetes name: use lower-case letters, digits, dashes and dots", text)
	}
	return nil
}

func parseNamespace(text string) (setting, error) {
	return func(c *Config) { c.Namespace = text }, validName(text)
}

func parseFix(text string) (Fix, error) {
	i, err := oneOf(text, "none", "safe", "unsafe")
	return []Fix{FixNone, FixSafe, FixUnsafe}[i], err
}

// oneOf returns the index of text among the words.
func oneOf(text string, words ...string) (int, error) {
	if i := slices.Index(words, text); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("unknown value %q; %s", text, choices(text, words))
}

// someOf reads a list that is joined by commas.
func someOf[T ~string](text string, known []T) ([]T, error) {
	words := make([]string, len(known))
	for i, word := range known {
		words[i] = string(word)
	}
	var list []T
	for _, item := range commaList(text) {
		i, err := oneOf(item, words...)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(list, known[i]) {
			list = append(list, known[i])
		}
	}
	return list, nil
}

// synonyms are other names in wide use, which no spelling distance would find.
var synonyms = map[string]string{
	"x86_64": "amd64", "x86-64": "amd64", "x64": "amd64", "aarch64": "arm64",
	"centos": "rhel", "rocky": "rhel", "alma": "rhel", "almalinux": "rhel", "fedora": "rhel", "rhcos": "rhel",
	"al2": "amazon-linux", "al2023": "amazon-linux-2023", "amzn": "amazon-linux", "sles": "suse", "opensuse": "suse",
	"kubeversion": "kubernetesVersion", "version": "kubernetesVersion",
}

// choices names the word that was probably meant, or else all of them.
func choices(wrong string, words []string) string {
	meant, ok := suggest.Nearest(wrong, words)
	if synonym := synonyms[strings.ToLower(wrong)]; slices.Contains(words, synonym) {
		meant, ok = synonym, true
	}
	if ok {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "use one of " + strings.Join(words, ", ")
}
