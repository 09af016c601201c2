package cluster

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
)

// The types of a hostPath that rules tell apart. With OrCreate after it, a missing file or directory is made.
const (
	Directory = "Directory"
	File      = "File"
	OrCreate  = "OrCreate"
)

var pathKinds = map[string]string{
	Directory: "directory", Directory + OrCreate: "directory", File: "file", File + OrCreate: "file",
	"Socket": "socket file", "CharDevice": "character device", "BlockDevice": "block device",
}

// PathTypes returns every type that a hostPath may have.
func PathTypes() []string {
	return slices.Sorted(maps.Keys(pathKinds))
}

// PathKind returns the kubelet's word for what a hostPath type asks for, or "" if there is no such type.
func PathKind(pathType string) string {
	return pathKinds[pathType]
}

// KnownPath is what a path on a node is, wherever it exists. It is one entry of
// hostpaths.yaml, which describes the fields. Its zero value knows nothing.
type KnownPath struct {
	Source   string   `yaml:"source"`
	Paths    []string `yaml:"paths"`
	Type     string   `yaml:"type"`
	Guess    bool     `yaml:"guess"`
	Purpose  string   `yaml:"purpose"`
	Varies   bool     `yaml:"varies"`
	Optional bool     `yaml:"optional"`
	Written  bool     `yaml:"written"`
}

//go:embed hostpaths.yaml
var hostPathTable string

var knownPaths = manifest.Table[[]KnownPath](hostPathTable)

// HostPath joins the elements of a path on a node, and spells it as the tables do.
func HostPath(elements ...string) string {
	name := path.Join(elements...)
	if linux.Within(name, "/var/run") {
		return strings.TrimPrefix(name, "/var")
	}
	return name
}

// Describe returns what is known of a path, spelt as by HostPath.
func Describe(name string) KnownPath {
	base := path.Base(name)
	matches := func(pattern string) bool {
		if path.IsAbs(pattern) {
			return wildcard.Match(pattern, name)
		}
		return wildcard.Match(pattern, base)
	}
	for _, known := range knownPaths() {
		if slices.ContainsFunc(known.Paths, matches) {
			return known
		}
	}
	return KnownPath{}
}
