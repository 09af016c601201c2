package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// ErrNeedsDependencies marks a chart whose charts folder is not filled.
var ErrNeedsDependencies = errors.New("podmend fetches a chart's dependencies only under Argo CD")

// Chart renders the chart in dir, hooks and CRDs included, with the helm on PATH.
func Chart(ctx context.Context, dir string, o Options) ([]byte, error) {
	if err := o.Root.checkTree(dir, map[string]bool{}); err != nil {
		return nil, err
	}
	argv, err := templateCommand(o)
	if err != nil {
		return nil, err
	}
	out, err := Command(ctx, dir, argv, o)
	// Only Helm can tell which dependencies are missing, and this is how it says so.
	if err == nil || !strings.Contains(err.Error(), "missing in charts/ directory") {
		return out, err
	}
	if !o.Dependencies {
		return nil, fmt.Errorf("%w\n%w", err, ErrNeedsDependencies)
	}
	if err := fetchDependencies(ctx, dir, o); err != nil {
		return nil, err
	}
	return Command(ctx, dir, argv, o)
}

// templateCommand spells each value so that Helm cannot take it for a flag, a URL or a list.
func templateCommand(o Options) ([]string, error) {
	argv := []string{"helm", "template", "--include-crds"}
	if o.Namespace != "" {
		argv = append(argv, "--namespace="+o.Namespace)
	}
	if o.KubeVersion != "" {
		argv = append(argv, "--kube-version="+o.KubeVersion)
	}
	for _, version := range o.APIVersions {
		argv = append(argv, "--api-versions="+version)
	}
	for _, file := range o.Values {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		// The flag takes a CSV record, so a comma in a bare name would start another path.
		argv = append(argv, `--values="`+strings.ReplaceAll(path, `"`, `""`)+`"`)
	}
	return append(argv, "--", cmp.Or(o.Release, "release-name"), "."), nil
}

// fetchDependencies fills the chart's charts folder, at the versions in its Chart.lock if it has one.
func fetchDependencies(ctx context.Context, dir string, o Options) error {
	repositories, err := dependencyRepositories(dir)
	if err != nil {
		return err
	}
	// A repository list of its own keeps concurrent builds, and the user's list, apart.
	home, err := os.MkdirTemp("", "podmend-helm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	helm := func(args ...string) error {
		argv := []string{"helm", "--repository-config=" + filepath.Join(home, "repositories.yaml"), "--repository-cache=" + home}
		_, err := Command(ctx, dir, append(argv, args...), o)
		return err
	}

	for i, repository := range repositories {
		scheme, path, _ := strings.Cut(repository, "://")
		switch scheme {
		case "file":
			if !filepath.IsAbs(path) {
				path = dir + string(filepath.Separator) + path
			}
			err = o.Root.checkTree(path, map[string]bool{})
		case "http", "https":
			err = helm("repo", "add", fmt.Sprint("repository", i), repository)
		}
		if err != nil {
			return err
		}
	}
	return helm("dependency", "build")
}

// dependencyRepositories lists the repositories in every file from which Helm reads dependencies.
func dependencyRepositories(dir string) ([]string, error) {
	var repositories []string
	for _, name := range []string{ChartFile, "Chart.lock", "requirements.yaml", "requirements.lock"} {
		path := filepath.Join(dir, name)
		if !Exists(path) {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var file struct {
			Dependencies []struct {
				Repository string `json:"repository"`
			} `json:"dependencies"`
		}
		// Helm's own parser, which ignores the case of keys: no dependency may go unseen.
		if err := yaml.Unmarshal(data, &file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, dependency := range file.Dependencies {
			repositories = append(repositories, dependency.Repository)
		}
	}
	slices.Sort(repositories)
	return slices.Compact(repositories), nil
}
