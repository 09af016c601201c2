package deployed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/manifest"
)

// Release is a chart, and all that Helm is told about it.
type Release struct {
	// Dir is a chart of the repository. Without one the chart is Remote, and From is the folder whose settings hold.
	Dir, From string
	Remote    build.ChartRef

	Name, Namespace string
	KubeVersion     string
	APIVersions     []string
	SkipCRDs        bool
	SkipHooks       bool
	SkipTests       bool
	SkipSchema      bool
	// WithoutDefaults leaves the chart's own values.yaml out.
	WithoutDefaults bool

	// Values returns the layers, once the chart is there.
	Values func(*Chart) ([]Values, error)
	// PostRenderers are applied in turn.
	PostRenderers []PostRenderer
}

// PostRenderer is a kustomization for Helm's output.
type PostRenderer struct {
	types.Kustomization
	Settings Place
}

// Chart is a release's chart as a folder, from which values files may be named.
type Chart struct {
	builder *Builder
	dir     string
	root    build.Root
	remote  bool
	reads   []string
}

// Path returns the file that a name leads to from the chart.
func (c *Chart) Path(name string) (string, error) {
	return pathIn(c.root, c.dir, name)
}

// Values returns the layer of a file that this Path or the repository's has returned.
func (c *Chart) Values(path string) (Values, error) {
	layer, err := c.builder.ValuesFile(path)
	if c.read(path); c.remote && build.Within(c.dir, path) {
		layer.At = Place{} // The user cannot open it.
	}
	return layer, err
}

// read records that the release depends on a file, if that is the repository's.
func (c *Chart) read(path string) {
	if resolved := c.builder.Real(path); resolved != "" {
		c.reads = append(c.reads, resolved)
	}
}

// Release renders a chart. If that fails, the app still tells which chart of the repository it is for.
func (b *Builder) Release(ctx context.Context, r Release) *App {
	chart := &Chart{builder: b, dir: r.Dir, root: b.root, remote: r.Dir == ""}
	a, err := b.release(ctx, r, chart)
	if err != nil {
		a = Unavailable(build.HelmFailure(err), "Make `helm template` succeed with the release's values.")
	}
	if a.Kind, a.Dir, a.Reads = build.KindChart, r.Dir, chart.reads; !chart.remote {
		a.Reads = append(a.Reads, b.Real(r.Dir))
	}
	return a
}

func (b *Builder) release(ctx context.Context, r Release, chart *Chart) (*App, error) {
	o, err := b.options(cmp.Or(r.Dir, r.From))
	if err != nil {
		return nil, err
	}
	scratch, err := build.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	if chart.remote {
		if o.Root, err = scratch.Chart(ctx, o.Charts, r.Remote); err != nil {
			return nil, err
		}
		chart.dir, chart.root = o.Root.Dir(), o.Root
	} else if o.OnRead = chart.read; !build.Exists(filepath.Join(r.Dir, build.ChartFile)) {
		return nil, &build.UnavailableError{Reason: fmt.Sprintf("%s has no %s", r.Dir, build.ChartFile), Cure: "Correct the chart's path."}
	}
	layers, err := r.layers(chart)
	if err != nil {
		return nil, err
	}
	unknown, firstSure := unknownAmong(layers)
	r.addOptions(&o, unknown != "" || slices.ContainsFunc(layers, Values.holdsUnknown))
	if err := addValues(&o, layers[1:], scratch); err != nil {
		return nil, err
	}
	file, err := r.render(ctx, chart.dir, o)
	if _, hasCure := errors.AsType[*build.UnavailableError](err); err != nil && !hasCure && unknown != "" {
		err = &build.UnavailableError{Reason: fmt.Sprintf("%s is unknown, and without it %v", unknown, build.HelmFailure(err)), Cure: unknownValuesCure}
	}
	if err != nil {
		return nil, err
	}
	made := r.rendering(layers)
	if unknown == "" {
		return newApp(&source.App{Files: []source.File{file}}, made), nil
	}
	made.stands = func(at manifest.Span) bool {
		_, _, found := findInValues(layers[firstSure:], at)
		return found || slices.ContainsFunc(r.PostRenderers, func(p PostRenderer) bool { return p.sets(at) })
	}
	a := newApp(&source.App{Files: []source.File{file}}, made)
	a.Gaps = append(a.Gaps, &build.UnavailableError{
		Reason: unknown + " is unknown and may change all that the chart renders, so only what the known values spell out was judged",
		Cure:   unknownValuesCure,
	})
	return a, nil
}

const unknownValuesCure = "Keep only the secret values there, each as one text, and the others in the repository."

// layers returns the chart's defaults, which Helm reads by itself, and then the release's values.
func (r Release) layers(chart *Chart) ([]Values, error) {
	var defaults Values
	if path, err := chart.Path(build.ValuesFile); err == nil && !r.WithoutDefaults {
		defaults, _ = chart.builder.ValuesFile(path) // Helm has the better words for a fault in it.
	}
	layers, err := r.Values(chart)
	for i, layer := range layers {
		if key := layer.steers(defaults.At.Value); key != "" {
			layers[i].Unknown = "the value " + key
		}
	}
	if chart.remote {
		defaults = Values{}
	}
	return append([]Values{defaults}, layers...), err
}

// unknownAmong names the last source of unknown values, and returns the first layer that it cannot override.
func unknownAmong(layers []Values) (name string, firstSure int) {
	for i, layer := range slices.Backward(layers) {
		if layer.Unknown != "" {
			return layer.Unknown, i
		}
	}
	return "", 0
}

func (r Release) addOptions(o *build.Options, hasUnknowns bool) {
	o.Release, o.Namespace, o.KubeVersion = r.Name, cmp.Or(r.Namespace, o.Namespace), cmp.Or(r.KubeVersion, o.KubeVersion)
	o.APIVersions, o.WithoutDefaults, o.Values = r.APIVersions, r.WithoutDefaults, nil
	o.Flags = []string{fmt.Sprint("--include-crds=", !r.SkipCRDs), fmt.Sprint("--no-hooks=", r.SkipHooks), fmt.Sprint("--skip-tests=", r.SkipTests)}
	// A stand-in need not have the type or the form that the schema wants.
	if r.SkipSchema || hasUnknowns {
		o.Flags = append(o.Flags, "--skip-schema-validation")
	}
}

func (r Release) render(ctx context.Context, dir string, o build.Options) (source.File, error) {
	text, err := build.Chart(ctx, dir, o)
	for i := 0; err == nil && i < len(r.PostRenderers); i++ {
		if text, err = build.PostRender(text, r.PostRenderers[i].Kustomization); err != nil {
			err = build.Unavailable(fmt.Errorf("its post-renderer fails: %w", err), "Correct the post-renderer's patches.")
		}
	}
	if err != nil {
		return source.File{}, err
	}
	return source.Parse("the release "+r.Name, string(text))
}

// rendering takes the layers with the chart's defaults first.
func (r Release) rendering(layers []Values) rendering {
	locate := func(at manifest.Span) manifest.Position {
		i, found, ok := findInValues(layers, at)
		// A chart's own command suits its own image, so where the release has changed only that, it is the cause.
		if image := imageThatRuns(at.Value); image.Exists() && (!ok || i == 0) {
			if j, tag, isSet := findInValues(layers, manifest.Span{Value: image}); isSet && j > 0 {
				i, found, ok = j, tag, true
			}
		}
		if !ok || at.Resource().IsSecret() {
			return manifest.Position{}
		}
		return layers[i].At.locate(found)
	}
	for _, p := range r.PostRenderers {
		locate = throughSettings(p.Settings, locate)
	}
	return rendering{locate: locate}
}

func (p PostRenderer) sets(at manifest.Span) bool {
	_, ok := source.InSettings(p.Settings.Value, at)
	return ok
}
