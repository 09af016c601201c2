package build

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"
)

// dependency is an entry of a chart's dependencies.
type dependency struct {
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	Repository string   `json:"repository"`
	Condition  string   `json:"condition"`
	Tags       []string `json:"tags"`
}

func (d dependency) canBeDisabled() bool { return d.Condition != "" || len(d.Tags) > 0 }

// metadata is what is read of a chart's own files.
type metadata struct {
	Name         string       `json:"name"`
	Dependencies []dependency `json:"dependencies"`
}

// readMetadata joins the dependencies of those of the files that dir has. The name is that of the last.
func readMetadata(dir string, names ...string) (metadata, error) {
	var all metadata
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !Exists(path) {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return all, err
		}
		var file metadata
		// Helm's own parser, which ignores the case of keys: no dependency may go unseen.
		if err := yaml.Unmarshal(data, &file); err != nil {
			return all, fmt.Errorf("%s: %w", path, err)
		}
		all = metadata{file.Name, append(all.Dependencies, file.Dependencies...)}
	}
	return all, nil
}

// The files from which Helm reads a chart's dependencies, and the versions that they were resolved to.
var (
	dependencyFiles = []string{ChartFile, "requirements.yaml"}
	lockFiles       = []string{"Chart.lock", "requirements.lock"}
)

// lockedDependencies returns a chart's dependencies, at the versions of its lock where that lists them one for one.
func lockedDependencies(dir string) ([]dependency, error) {
	chart, err := readMetadata(dir, dependencyFiles...)
	lock, lockErr := readMetadata(dir, lockFiles...)
	if slices.EqualFunc(chart.Dependencies, lock.Dependencies, func(a, b dependency) bool { return a.Name == b.Name && a.Repository == b.Repository }) {
		for i, locked := range lock.Dependencies {
			// A bump of the version that the lock has missed is what a pull request is about.
			if d := &chart.Dependencies[i]; !plainVersion().MatchString(d.Version) {
				d.Version = locked.Version
			}
		}
	}
	return chart.Dependencies, cmp.Or(err, lockErr)
}
