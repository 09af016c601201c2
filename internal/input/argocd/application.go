// Package argocd renders what Argo CD's Applications deploy, and makes those of an ApplicationSet.
//
// It follows reposerver/repository and applicationset/generators of Argo CD 3.2. e2e/argocd holds it against them.
package argocd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// The kinds that deploy something.
const (
	Application    = "Application.argoproj.io"
	ApplicationSet = "ApplicationSet.argoproj.io"
)

// appSource is one source of an Application.
type appSource struct {
	*deployed.Builder
	deployed.Place
	application deployed.Object
	// options are the source itself, and then the files in its folder that override it.
	options []deployed.Place
	reads   []string
}

// Deploy returns what an Application deploys.
func Deploy(ctx context.Context, b *deployed.Builder, application deployed.Object) *deployed.App {
	var parts []*deployed.App
	for _, place := range sourcesOf(application) {
		if onlyLendsFiles(place) {
			continue
		}
		s := &appSource{Builder: b, Place: place, application: application, options: []deployed.Place{place}}
		part, err := s.render(ctx)
		if err != nil {
			part = deployed.Unavailable(err, "Correct it, or Argo CD cannot sync it either.")
		}
		part.Reads = append(part.Reads, s.reads...)
		parts = append(parts, part)
	}
	return deployed.Join(application, destination(application), parts...)
}

func sourcesOf(application deployed.Object) []deployed.Place {
	spec := application.Get("spec")
	if sources := spec.Get("sources").Items(); len(sources) > 0 {
		return sources
	}
	if dry := spec.Get("sourceHydrator", "drySource"); dry.Exists() {
		return []deployed.Place{dry}
	}
	return []deployed.Place{spec.Get("source")}
}

func onlyLendsFiles(source deployed.Place) bool {
	return source.Has("ref") && source.TextOf("path") == "" && source.TextOf("chart") == ""
}

func destination(application deployed.Object) string {
	return application.Get("spec", "destination", "namespace").Text()
}

// HasRemoteChart reports whether a source of the Application is a chart from a chart repository or a registry.
func HasRemoteChart(application deployed.Object) bool {
	return slices.ContainsFunc(sourcesOf(application), isRemoteChart)
}

func isRemoteChart(source deployed.Place) bool {
	return source.TextOf("chart") != "" || strings.HasPrefix(source.TextOf("repoURL"), build.OCIScheme)
}

// LentFiles returns the files, from the repository's root, that an Application's remote charts
// take from another source. It reports whether those are all that the Application reads.
func LentFiles(application deployed.Object) (names []string, all bool) {
	for _, place := range sourcesOf(application) {
		if !isRemoteChart(place) && !onlyLendsFiles(place) {
			return nil, false
		}
		s := &appSource{Place: place, application: application}
		for _, file := range append(place.Value.Get("helm", "valueFiles").Items(), place.Value.Get("helm", "fileParameters").Each("path")...) {
			if ref, name, _ := strings.Cut(file.Text(), "/"); strings.HasPrefix(ref, "$") {
				names = append(names, s.expand(name))
			}
		}
	}
	return names, true
}

// Paths returns the folders that an Application names, from the root of their repositories.
func Paths(application deployed.Object) []string {
	var paths []string
	for _, source := range sourcesOf(application) {
		if source.Has("path") {
			paths = append(paths, source.TextOf("path"))
		}
	}
	return paths
}

func (s *appSource) render(ctx context.Context) (*deployed.App, error) {
	switch url := s.TextOf("repoURL"); {
	case url == "":
		return nil, errors.New("its source has no repoURL")
	case isRemoteChart(s.Place):
		return s.helm(ctx, ""), nil
	case !s.HasRemote(url):
		return nil, s.Elsewhere(url)
	}
	dir, err := s.Folder(s.Dir, s.TextOf("path"))
	if err != nil {
		return nil, err
	}
	if err := s.readOverrides(dir); err != nil {
		return nil, err
	}
	if s.uses("plugin") && s.option("plugin", "name").Text() != ownPlugin {
		return nil, &build.UnavailableError{Reason: "a plugin renders it", Cure: "Pipe the plugin's output into `podmend check`."}
	}
	switch s.kind(dir) {
	case build.KindChart:
		return s.helm(ctx, dir), nil
	case build.KindKustomization:
		return s.kustomize(ctx, dir)
	default:
		return s.directory(dir)
	}
}

// ownPlugin builds a folder as Argo CD would without options.
const ownPlugin = "podmend"

func (s *appSource) kind(dir string) build.Kind {
	switch {
	case s.uses("helm"):
		return build.KindChart
	case s.uses("kustomize"):
		return build.KindKustomization
	case s.uses("directory"):
		return build.KindPlain
	}
	return build.Detect(dir)
}

// readOverrides reads the files in which Argo CD Image Updater and `argocd app set` keep options.
func (s *appSource) readOverrides(dir string) error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + s.application.Name + ".yaml"} {
		path, err := s.Builder.Path(dir, name)
		if err != nil {
			continue
		}
		file, err := s.ReadFile(path)
		if err != nil {
			return err
		}
		for _, document := range file.Resources() {
			s.options, s.reads = append(s.options, deployed.InFile(document.Root())), append(s.reads, s.Real(path))
		}
	}
	return nil
}

// option returns one option of a tool.
func (s *appSource) option(tool, key string) deployed.Place {
	for _, options := range slices.Backward(s.options[1:]) {
		if options.Has(tool, key) {
			return options.Get(tool, key)
		}
	}
	return s.Get(tool, key)
}

// uses reports whether a tool has an option. Argo CD drops a tool whose options are all empty.
func (s *appSource) uses(tool string) bool {
	return slices.ContainsFunc(s.options, func(options deployed.Place) bool {
		return !isEmpty(options.Value.Get(tool)) || tool == "plugin" && options.Has(tool)
	})
}

func isEmpty(v manifest.Value) bool {
	for _, entry := range v.Entries() {
		if !isEmpty(entry) {
			return false
		}
	}
	on, isSwitch := v.Bool()
	return v.Len() == 0 && (v.Text() == "" || isSwitch && !on)
}

// expand fills in Argo CD's build environment, which is the only one that an option sees.
func (s *appSource) expand(text string) string {
	return os.Expand(text, func(name string) string {
		if strings.HasPrefix(name, "ARGOCD_APP_REVISION") || strings.HasPrefix(name, workload.UnknownVariable) {
			return workload.UnknownValue(strings.TrimPrefix(name, workload.UnknownVariable))
		}
		return map[string]string{
			"$":                                 "$",
			"ARGOCD_APP_NAME":                   s.application.Name,
			"ARGOCD_APP_NAMESPACE":              destination(s.application),
			"ARGOCD_APP_PROJECT_NAME":           s.application.Get("spec", "project").Text(),
			"ARGOCD_APP_SOURCE_PATH":            s.TextOf("path"),
			"ARGOCD_APP_SOURCE_REPO_URL":        build.WithoutLogin(s.TextOf("repoURL")),
			"ARGOCD_APP_SOURCE_TARGET_REVISION": s.TextOf("targetRevision"),
		}[name]
	})
}

func unsupported(format string, args ...any) *build.UnavailableError {
	return &build.UnavailableError{Reason: fmt.Sprintf(format, args...), Cure: "Pipe `argocd app manifests` into `podmend check`."}
}
