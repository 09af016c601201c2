package flux

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
)

// chartSource is where a release's chart is: in dir, or remote.
type chartSource struct {
	dir    string
	root   string // of the source that has dir
	remote build.ChartRef

	valuesFiles   []string
	ignoreMissing bool
}

func (r *reconciler) chart() (chartSource, error) {
	if template := r.spec.Get("chart", "spec"); template.Exists() {
		return r.chartOf(template, r.object)
	}
	if !r.spec.Has("chartRef") {
		return chartSource{}, errors.New("it has neither chart nor chartRef")
	}
	ref := refOf(r.spec.Get("chartRef"), r.object)
	if ref.Kind == externalArtifact {
		return r.localChart(ref, ".")
	}
	found, ok := r.find(ref)
	switch {
	case !ok:
		return chartSource{}, noSource(ref)
	case ref.Kind == helmChart:
		return r.chartOf(found.Get("spec"), found)
	case ref.Kind == ociRepository:
		return chartSource{remote: ociChart(found.Get("spec"))}, nil
	}
	return chartSource{}, fmt.Errorf("its chartRef cannot be %s", ref)
}

// chartOf reads the spec of a HelmChart, or a release's template for one.
func (r *reconciler) chartOf(spec deployed.Place, owner deployed.Object) (chart chartSource, err error) {
	if ref := refOf(spec.Get("sourceRef"), owner); ref.Kind != helmRepository {
		chart, err = r.localChart(ref, spec.TextOf("chart"))
	} else if found, ok := r.find(ref); ok {
		chart.remote = build.ChartRef{Repository: found.Get("spec", "url").Text(), Name: spec.TextOf("chart"), Version: spec.TextOf("version")}
	} else {
		err = noSource(ref)
	}
	chart.valuesFiles, chart.ignoreMissing = spec.Get("valuesFiles").Strings(), spec.Is("ignoreMissingValuesFiles")
	return chart, err
}

func (r *reconciler) localChart(ref deployed.Ref, name string) (chartSource, error) {
	from, err := r.artifact(ref, name)
	if err != nil {
		return chartSource{}, err
	}
	dir, err := r.Folder(from.dir, inSource(name))
	return chartSource{dir: dir, root: from.dir}, err
}

// ociChart reads the spec of an OCIRepository, in which a digest beats a range, and that a tag.
func ociChart(spec deployed.Place) build.ChartRef {
	chart := build.ChartRef{Repository: spec.TextOf("url")}
	switch ref := spec.Get("ref"); {
	case ref.Has("digest"):
		chart.Pin = "@" + ref.TextOf("digest")
	case ref.Has("semver"):
		chart.Version, chart.TagFilter = ref.TextOf("semver"), ref.TextOf("semverFilter")
	default:
		chart.Pin = ":" + cmp.Or(ref.TextOf("tag"), "latest")
	}
	return chart
}
