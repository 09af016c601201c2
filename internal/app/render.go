package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/output/report"
)

// Rendering is a folder to build on its way to a cluster.
type Rendering struct {
	Dir string
	// Command, if set, is run in Dir and prints the manifests.
	Command []string
	// Release and Values are for a chart.
	Release string
	Values  []string
	// Stderr receives the warnings of the program that builds.
	Stderr io.Writer
}

// Render builds a folder as the only app. Under Argo CD it heeds what that says of the Application.
func Render(ctx context.Context, o Options, r Rendering) (*Input, error) {
	argo, err := readArgoApp()
	if err != nil {
		return nil, err
	}
	l := &loader{Options: o, host: argo.layer}
	repository, inRepository := argo.repository(r.Dir)
	if l.root, err = build.NewRoot(repository); err != nil {
		return nil, err
	}
	options, err := l.buildOptions(r.Dir)
	if err != nil {
		return nil, err
	}
	options.Stderr = r.Stderr
	// Outside a repository there is no telling how far up a kustomization's bases may rightly lie.
	options.BasesAbove = !inRepository
	if err := r.addChartOptions(&options, argo); err != nil {
		return nil, err
	}
	built, err := r.build(ctx, options)
	if err != nil {
		return nil, err
	}
	a, err := l.withSettings(r.Dir, built)
	a.dropsLocalConfig = true
	return &Input{Apps: []App{a}}, err
}

// builds reports whether podmend itself builds the folder, as this kind.
func (r Rendering) builds(kind build.Kind) bool {
	return r.Command == nil && build.Detect(r.Dir) == kind
}

// addChartOptions takes each option from the caller, or else from Argo CD.
func (r Rendering) addChartOptions(o *build.Options, argo argoApp) (err error) {
	if !r.builds(build.KindChart) {
		if r.Release != "" || argo.release != "" || len(r.Values)+len(argo.values) > 0 {
			return fmt.Errorf("a release name or values were given, but what %s builds is not a chart", r.Dir)
		}
		return nil
	}
	o.Release = cmp.Or(r.Release, argo.release, argo.name)
	o.APIVersions = argo.apiVersions
	o.Dependencies = argo.sourcePath != "" // Argo CD's copy of the repository is ours to write in.
	if o.Values = r.Values; len(o.Values) == 0 {
		o.Values, err = argo.valuesFiles(r.Dir, o.Root)
	}
	return err
}

func (r Rendering) build(ctx context.Context, o build.Options) (*source.App, error) {
	var out build.Output
	var err error
	switch {
	case r.Command != nil:
		out.Text, err = build.Command(ctx, r.Dir, r.Command, o)
	case r.builds(build.KindKustomization):
		out, err = build.Kustomization(ctx, r.Dir, o)
	case r.builds(build.KindChart):
		out.Text, err = build.Chart(ctx, r.Dir, o)
	default:
		files, err := build.Folder(r.Dir, o)
		if err != nil {
			return nil, err
		}
		return source.Plain(r.Dir, slices.DeleteFunc(files, build.ArgoCDSkips)).Load(ctx, o)
	}
	if err != nil {
		return nil, err
	}
	file, err := source.Parse(report.Stdin, string(out.Text))
	if err != nil {
		return nil, fmt.Errorf("in the build of %s: %w", r.Dir, err)
	}
	return &source.App{Files: []source.File{file}, Secrets: out.Secrets}, nil
}
