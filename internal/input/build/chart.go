package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNeedsDependencies marks a chart whose charts folder is not filled.
var ErrNeedsDependencies = errors.New("podmend fetches a chart's dependencies only under Argo CD")

// Chart renders the chart in dir, hooks and CRDs included, with the helm on PATH.
func Chart(ctx context.Context, dir string, o Options) ([]byte, error) {
	if err := o.Root.checkTree(dir, map[string]bool{}); err != nil {
		return nil, err
	}
	if o.WithoutDefaults {
		return completeChart(ctx, dir, o)
	}
	out, err := template(ctx, dir, o)
	switch {
	// Only Helm can tell which dependencies are missing, and this is how it says so.
	case err == nil || !strings.Contains(err.Error(), "missing in charts/ directory"):
		return out, err
	case o.Charts != nil:
		if out, err = completeChart(ctx, dir, o); err != nil {
			return nil, Unavailable(HelmFailure(err), "Make `helm dependency build` and `helm template` succeed there.")
		}
		return out, nil
	case !o.Dependencies:
		return nil, fmt.Errorf("%w\n%w", err, ErrNeedsDependencies)
	}
	if err := fetchDependencies(ctx, dir, o); err != nil {
		return nil, err
	}
	return template(ctx, dir, o)
}

func template(ctx context.Context, dir string, o Options) ([]byte, error) {
	argv, err := templateCommand(o)
	if err != nil {
		return nil, err
	}
	return Command(ctx, dir, argv, o)
}

// HelmFailure returns an error of Chart in one line, and without the folder, which may be a temporary one.
func HelmFailure(err error) error {
	failure, ok := errors.AsType[*commandError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, exec.ErrNotFound):
		return &UnavailableError{Reason: "it needs helm, which is not on PATH", Cure: "Install Helm."}
	}
	_, cause, _ := strings.Cut(failure.stderr, "Error: ")
	cause, _, _ = strings.Cut(cause, "Use --debug")
	return fmt.Errorf("helm fails: %s", strings.Join(strings.Fields(cmp.Or(cause, failure.err.Error())), " "))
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
	return slices.Concat(argv, o.Flags, []string{"--", cmp.Or(o.Release, "release-name"), "."}), nil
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
			err = o.Root.checkTree(pathFrom(dir, path), map[string]bool{})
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
	chart, err := readMetadata(dir, slices.Concat(dependencyFiles, lockFiles)...)
	var repositories []string
	for _, dependency := range chart.Dependencies {
		repositories = append(repositories, dependency.Repository)
	}
	slices.Sort(repositories)
	return slices.Compact(repositories), err
}
