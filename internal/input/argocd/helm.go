package argocd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/workload"
)

// helm renders the chart in dir or, without one, the remote chart.
func (s *appSource) helm(ctx context.Context, dir string) *deployed.App {
	option := func(key string) deployed.Place { return s.option("helm", key) }
	repository := s.TextOf("repoURL")
	if !strings.Contains(repository, "://") {
		repository = build.OCIScheme + repository
	}
	return s.Release(ctx, deployed.Release{
		Dir: dir, From: s.application.In.Dir,
		Remote:      build.ChartRef{Repository: repository, Name: s.TextOf("chart"), Version: s.TextOf("targetRevision")},
		Name:        cmp.Or(option("releaseName").Text(), s.pluginParameter("release").TextOf("string"), s.application.Name),
		Namespace:   cmp.Or(option("namespace").Text(), destination(s.application)),
		KubeVersion: option("kubeVersion").Text(),
		APIVersions: option("apiVersions").Strings(),
		SkipCRDs:    option("skipCrds").Is(),
		SkipTests:   option("skipTests").Is(),
		SkipSchema:  option("skipSchemaValidation").Is(),
		Values: func(chart *deployed.Chart) ([]deployed.Values, error) {
			files, filesErr := s.valueFiles(chart)
			inline, inlineErr := s.inlineValues()
			parameters, parametersErr := s.parameters(chart)
			return slices.Concat(files, []deployed.Values{inline}, parameters), cmp.Or(filesErr, inlineErr, parametersErr)
		},
	})
}

// pluginParameter returns a parameter of podmend's own plugin.
func (s *appSource) pluginParameter(name string) deployed.Place {
	for _, parameter := range s.option("plugin", "parameters").Items() {
		if parameter.TextOf("name") == name {
			return parameter
		}
	}
	return deployed.Place{}
}

func (s *appSource) valueFiles(chart *deployed.Chart) ([]deployed.Values, error) {
	own := s.pluginParameter("values")
	var layers []deployed.Values
	for _, name := range slices.Concat(s.option("helm", "valueFiles").Strings(), own.Get("array").Strings(), []string{own.TextOf("string")}) {
		if name == "" {
			continue
		}
		file, err := s.chartFile(chart, name)
		switch {
		case errors.Is(err, errElsewhere):
			layers = append(layers, deployed.UnknownValues("the values file "+build.WithoutLogin(name)))
		case errors.Is(err, deployed.ErrNoPath) && s.option("helm", "ignoreMissingValueFiles").Is():
		case err != nil:
			return nil, build.Unavailable(err, "Correct the Application's valueFiles.")
		default:
			layer, err := chart.Values(file)
			if err != nil {
				return nil, err
			}
			layers = append(layers, layer)
		}
	}
	return layers, nil
}

var errElsewhere = errors.New("the file is not in this repository")

// chartFile resolves a name from the chart, with a leading slash from the repository, and with $REF from that source.
func (s *appSource) chartFile(chart *deployed.Chart, name string) (string, error) {
	first, rest, _ := strings.Cut(name, "/")
	for _, lender := range sourcesOf(s.application) {
		if !lender.Has("ref") || first != "$"+lender.TextOf("ref") {
			continue
		}
		if !s.HasRemote(lender.TextOf("repoURL")) {
			return "", errElsewhere
		}
		return s.Builder.Path(s.Dir, s.expand(rest))
	}
	switch name = s.expand(name); {
	case strings.Contains(name, "://"):
		return "", errElsewhere
	case path.IsAbs(name) && !isRemoteChart(s.Place):
		return s.Builder.Path(s.Dir, name)
	}
	return chart.Path(name)
}

// inlineValues returns valuesObject, which takes the place of values.
func (s *appSource) inlineValues() (deployed.Values, error) {
	if object := s.option("helm", "valuesObject"); object.Exists() {
		return deployed.ValuesAt(object, nil)
	}
	text := s.option("helm", "values")
	values, err := text.Document(text.Text())
	if err != nil {
		return deployed.Values{}, build.Unavailable(err, "Correct the Application's values.")
	}
	return deployed.ValuesAt(values, nil)
}

// bareComma matches a comma, with the backslash that may escape it.
var bareComma = memo.Regexp(`\\?,`)

func (s *appSource) parameters(chart *deployed.Chart) ([]deployed.Values, error) {
	var layers []deployed.Values
	for _, p := range s.option("helm", "parameters").Items() {
		value := s.expand(p.TextOf("value"))
		if isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"); !isList {
			value = bareComma().ReplaceAllLiteralString(value, `\,`)
		}
		layers = append(layers, deployed.SetValue(p.Get("value"), p.TextOf("name"), value, p.Is("forceString")))
	}
	for _, p := range s.option("helm", "fileParameters").Items() {
		name := p.TextOf("name")
		file, err := s.chartFile(chart, p.TextOf("path"))
		if errors.Is(err, errElsewhere) {
			layers = append(layers, deployed.SetValue(p, name, workload.UnknownValue(name), true))
			continue
		}
		// Helm would read what follows these as more files, which need not be in the repository.
		if strings.ContainsAny(name, "=,") {
			err = fmt.Errorf("%q is no name of a value", name)
		}
		if err != nil {
			return nil, build.Unavailable(err, "Correct the Application's fileParameters.")
		}
		layer, err := chart.SetFile(p, name, file)
		if err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	return layers, nil
}
