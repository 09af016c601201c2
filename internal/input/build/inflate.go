package build

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

const inflationCure = "Make `kustomize build --enable-helm` succeed there."

// inflater renders a build's helmCharts. kustomize's own generator would unpack remote charts into the user's tree.
type inflater struct {
	render func(dir string, chart types.HelmChart, home string) ([]byte, error)
	// namespaces has, by a kustomization's real folder, the namespace of the nearest one that includes it.
	namespaces map[string]string
	// used is set once there was a chart, and reads has the charts and values files.
	used  bool
	reads []string
}

// newInflater returns one that leaves all as it is, unless the options ask for charts.
func newInflater(ctx context.Context, o Options) *inflater {
	f := &inflater{namespaces: map[string]string{}}
	o.Root, o.OnRead = cmp.Or(o.Root, o.ChartRoot), func(path string) { f.reads = append(f.reads, path) }
	if o.Charts != nil {
		f.render = func(dir string, chart types.HelmChart, home string) ([]byte, error) {
			return inflate(ctx, dir, chart, home, o)
		}
	}
	return f
}

// take removes the charts from a kustomization, and returns what they render to.
func (f *inflater) take(dir string, k *types.Kustomization) ([][]byte, error) {
	if f.render == nil {
		return nil, nil
	}
	namespace := cmp.Or(k.Namespace, f.namespaces[dir])
	for _, entry := range slices.Concat(k.Resources, k.Bases, k.Components) { //nolint:staticcheck // Deprecated, but built.
		if base, err := realPath(filepath.Join(dir, entry)); err == nil {
			f.namespaces[base] = namespace
		}
	}
	charts, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	var rendered [][]byte
	for _, chart := range append(k.HelmCharts, charts...) {
		f.used, chart.Namespace = true, cmp.Or(chart.Namespace, namespace)
		text, err := f.render(dir, chart, cmp.Or(globals.ChartHome, types.HelmDefaultHome))
		if err != nil {
			return nil, Unavailable(fmt.Errorf("the chart %s: %w", chart.Name, err), inflationCure)
		}
		rendered = append(rendered, text)
	}
	k.HelmCharts, k.HelmChartInflationGenerator, k.HelmGlobals = nil, nil, nil
	return rendered, nil
}

// inflate follows kustomize's HelmChartInflationGenerator.
func inflate(ctx context.Context, dir string, chart types.HelmChart, home string, build Options) ([]byte, error) {
	scratch, err := NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	o := Options{
		Root: build.Root, Charts: build.Charts, OnRead: build.OnRead,
		Release: chart.ReleaseName, Namespace: chart.Namespace, APIVersions: chart.ApiVersions, KubeVersion: cmp.Or(build.KubeVersion, chart.KubeVersion),
		Flags: []string{
			fmt.Sprint("--include-crds=", chart.IncludeCRDs), fmt.Sprint("--skip-tests=", chart.SkipTests), fmt.Sprint("--no-hooks=", chart.SkipHooks),
		},
	}
	if chart.Repo != "" && chart.Version != "" {
		home = filepath.Join(home, chart.Name+"-"+chart.Version)
	}
	chartDir := pathFrom(dir, filepath.Join(home, chart.Name))
	if chart.Repo != "" && !Exists(chartDir) {
		if o.Root, err = scratch.Chart(ctx, o.Charts, ChartRef{Repository: chart.Repo, Name: chart.Name, Version: chart.Version}); err != nil {
			return nil, err
		}
		chartDir, o.OnRead = o.Root.dir, nil
	}
	if o.Values, err = inflationValues(dir, chartDir, chart, scratch, build); err != nil {
		return nil, err
	}
	o.noteRead(chartDir)
	text, err := Chart(ctx, chartDir, o)
	if err != nil {
		return nil, HelmFailure(err)
	}
	// By this mark kustomize leaves the namespaces to the chart.
	objects, err := (&kio.ByteReader{Reader: bytes.NewReader(text), OmitReaderAnnotations: true}).Read()
	if err == nil {
		_, err = kio.FilterAll(kyaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")).Filter(objects)
	}
	marked, writeErr := kio.StringAll(objects)
	return []byte(marked), cmp.Or(err, writeErr)
}

// inflationValues returns the values files of a chart, the last of which wins.
func inflationValues(dir, chartDir string, chart types.HelmChart, scratch Scratch, o Options) ([]string, error) {
	var files []string
	for _, name := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
		if name == "" {
			files = append(files, filepath.Join(chartDir, ValuesFile))
			continue
		}
		path, err := o.Root.Resolve(pathFrom(dir, name))
		if err != nil {
			return nil, err
		}
		o.noteRead(path)
		files = append(files, path)
	}
	if len(chart.ValuesInline) > 0 {
		text, err := yaml.Marshal(chart.ValuesInline)
		inline, writeErr := scratch.File(text)
		if err = cmp.Or(err, writeErr); err != nil {
			return nil, err
		}
		switch chart.ValuesMerge {
		case "replace":
			files[0] = inline
		case "merge":
			files = slices.Insert(files, 0, inline)
		default:
			files = slices.Insert(files, 1, inline)
		}
	}
	return slices.DeleteFunc(files, func(path string) bool { return !Exists(path) }), nil
}
