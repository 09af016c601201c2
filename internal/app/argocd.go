package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/config"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/suggest"
)

// argoApp is what Argo CD tells a plugin about an Application. It is zero elsewhere.
// The Application's author chooses all of it, and is not trusted with the sidecar.
type argoApp struct {
	name        string
	sourcePath  string // the app's folder in its repository
	apiVersions []string

	layer   config.Layer
	release string
	values  []string
}

// argoParameter is an entry of ARGOCD_APP_PARAMETERS.
type argoParameter struct {
	Name   string            `json:"name"`
	String string            `json:"string"`
	Array  []string          `json:"array"`
	Map    map[string]string `json:"map"`
}

var argoParameterNames = []string{"fix", "failOn", "values", "release"}

func readArgoApp() (argoApp, error) {
	// An Application outside Argo CD's own namespace is called namespace_name.
	name := os.Getenv("ARGOCD_APP_NAME")
	app := argoApp{
		name:        name[strings.LastIndexByte(name, '_')+1:],
		sourcePath:  os.Getenv("ARGOCD_APP_SOURCE_PATH"),
		apiVersions: strings.FieldsFunc(os.Getenv("KUBE_API_VERSIONS"), func(r rune) bool { return r == ',' }),
	}
	if namespace := os.Getenv("ARGOCD_APP_NAMESPACE"); namespace != "" {
		if err := app.layer.Set("namespace", namespace); err != nil {
			return app, fmt.Errorf("ARGOCD_APP_NAMESPACE: %w", err)
		}
	}

	var parameters []argoParameter
	if text := os.Getenv("ARGOCD_APP_PARAMETERS"); text != "" {
		if err := json.Unmarshal([]byte(text), &parameters); err != nil {
			return app, fmt.Errorf("ARGOCD_APP_PARAMETERS: %w", err)
		}
	}
	for _, p := range parameters {
		if err := app.set(p); err != nil {
			return app, fmt.Errorf("parameter %q: %w", p.Name, err)
		}
	}
	return app, nil
}

// set applies a parameter. An empty one, which is what a cleared field of the UI sends, sets nothing.
func (a *argoApp) set(p argoParameter) error {
	switch {
	case !slices.Contains(argoParameterNames, p.Name):
		if nearest, ok := suggest.Nearest(p.Name, argoParameterNames); ok {
			return fmt.Errorf("there is no such parameter; did you mean %q?", nearest)
		}
		return fmt.Errorf("there is no such parameter; use one of %s", strings.Join(argoParameterNames, ", "))
	case len(p.Map) > 0:
		return errors.New("it cannot be a map")
	case p.Name == "values":
		a.values = slices.DeleteFunc(slices.Concat(a.values, p.Array, []string{p.String}), func(file string) bool { return file == "" })
	case len(p.Array) > 0:
		return errors.New("it must be a string, not an array")
	case p.Name == "release":
		a.release = p.String
	case p.String != "":
		return a.layer.Set(p.Name, p.String)
	}
	return nil
}

// repository returns the root of the repository that holds dir, or the best stand-in and false.
func (a argoApp) repository(dir string) (root string, ok bool) {
	root, err := filepath.Abs(dir)
	if a.sourcePath == "" || err != nil {
		var disk source.Disk
		return disk.RepositoryRoot(dir), len(disk.FindUp(".git", dir, "")) > 0
	}
	// Argo CD's copy need not have .git, and may start below the true root. So climb while the names agree.
	for rest := path.Clean(a.sourcePath); filepath.Base(root) == path.Base(rest) && rest != path.Dir(rest); rest = path.Dir(rest) {
		root = filepath.Dir(root)
	}
	return root, true
}

// valuesFiles resolves the values parameter as Argo CD does its own: from dir, or with a leading slash from the root.
func (a argoApp) valuesFiles(dir string, root build.Root) ([]string, error) {
	dir, err := root.Resolve(dir)
	if err != nil {
		return nil, err
	}
	files := make([]string, len(a.values))
	for i, name := range a.values {
		from := dir
		if path.IsAbs(name) {
			from = root.Dir()
		}
		// One message for both causes, so that it cannot tell which files the sidecar has.
		if files[i], err = root.Resolve(filepath.Join(from, name)); err != nil {
			return nil, fmt.Errorf(`parameter "values": %q is missing, or outside the repository`, name)
		}
	}
	return files, nil
}
