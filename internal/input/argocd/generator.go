package argocd

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/deployed"
	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/wildcard"
)

// maxElements bounds what one matrix generates.
const maxElements = 10_000

// element is what a generator gives for one Application.
type element struct {
	parameters
	// written are the entries of lists that the parameters come from.
	written []source.Values
}

// generate returns a generator's elements. outer are the parameters of the first generator of a matrix, for the second.
func (s *set) generate(generator deployed.Place, outer parameters) (elements []element, err error) {
	switch {
	case generator.Has("list"):
		elements, err = s.list(generator.Get("list"), outer)
	case generator.Has("git", "directories"):
		elements, err = s.directories(generator.Get("git"), outer)
	case generator.Has("matrix"):
		elements, err = s.matrix(generator.Get("matrix", "generators").Items(), outer)
	default:
		return nil, &build.UnavailableError{
			Reason: fmt.Sprintf("podmend does not follow its generator %q, so the folders that it deploys are judged by themselves", nameOf(generator)),
			Cure:   "Save what `argocd appset generate -o yaml` prints into the repository, and check that file.",
		}
	}
	if err != nil {
		return nil, err
	}
	return selected(elements, generator.Get("selector"))
}

func nameOf(generator deployed.Place) string {
	for name := range generator.Entries() {
		if name == "git" {
			return "git files"
		} else if name != "selector" {
			return name
		}
	}
	return ""
}

// decode reads a generator, with the outer parameters filled in. Its values and its template need its own too, and are left out.
func (s *set) decode(generator deployed.Place, outer parameters, into any) (err error) {
	plain := deployed.Plain(generator.Value)
	if fields, ok := plain.(map[string]any); ok && outer != nil {
		delete(fields, "values")
		delete(fields, "template")
		if plain, err = s.fillAll(plain, outer); err != nil {
			return err
		}
	}
	return deployed.DecodePlain(plain, into)
}

func (s *set) list(generator deployed.Place, outer parameters) ([]element, error) {
	var list struct {
		Elements     []parameters `json:"elements"`
		ElementsYAML string       `json:"elementsYaml"`
	}
	var more []parameters
	err := s.decode(generator, outer, &list)
	if err = cmp.Or(err, yaml.Unmarshal([]byte(list.ElementsYAML), &more)); err != nil {
		return nil, fmt.Errorf("its list generator: %w", err)
	}
	written := generator.Get("elements").Items()
	var elements []element
	for i, p := range append(list.Elements, more...) {
		e := element{parameters: p}
		if i < len(written) {
			e.written = []source.Values{{Value: written[i].Value}}
		}
		elements = append(elements, e)
	}
	return elements, nil
}

type gitGenerator struct {
	RepoURL         string `json:"repoURL"`
	PathParamPrefix string `json:"pathParamPrefix"`
	Directories     []struct {
		Path    string `json:"path"`
		Exclude bool   `json:"exclude"`
	} `json:"directories"`
}

func (g gitGenerator) takes(dir string) (taken bool) {
	for _, pattern := range g.Directories {
		if wildcard.Match(pattern.Path, dir) {
			if pattern.Exclude {
				return false
			}
			taken = true
		}
	}
	return taken
}

func (s *set) directories(generator deployed.Place, outer parameters) ([]element, error) {
	var g gitGenerator
	if err := s.decode(generator, outer, &g); err != nil {
		return nil, fmt.Errorf("its git generator: %w", err)
	}
	if !s.HasRemote(g.RepoURL) {
		return nil, s.Elsewhere(g.RepoURL)
	}
	var elements []element
	err := deployed.Walk(s.Dir, func(dir string, entry fs.DirEntry) error {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if !entry.IsDir() || !g.takes(dir) {
			return nil
		}
		p, values := s.pathParameters(dir, g.PathParamPrefix), map[string]any{}
		for name, template := range generator.Get("values").Texts() {
			var err error
			if values[name], err = s.fill(template, joined(p, outer)); err != nil {
				return fmt.Errorf("its git generator: %w", err)
			}
		}
		if len(values) > 0 {
			p["values"] = values
		}
		elements = append(elements, element{parameters: p})
		return nil
	})
	return elements, err
}

func (s *set) pathParameters(dir, prefix string) parameters {
	base, segments := path.Base(dir), strings.Split(dir, "/")
	p := parameters{"path": map[string]any{"path": dir, "basename": base, "basenameNormalized": normalize(base), "segments": segments}}
	if !s.isGo {
		p = parameters{"path": dir, "path.basename": base, "path.basenameNormalized": normalize(base)}
		for i, segment := range segments {
			p[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if prefix != "" {
		return parameters{prefix: p}
	}
	return p
}

func (s *set) matrix(generators []deployed.Place, outer parameters) ([]element, error) {
	if len(generators) != 2 {
		return nil, fmt.Errorf("its matrix has %d generators, and must have two", len(generators))
	}
	firsts, err := s.generate(generators[0], outer)
	if err != nil {
		return nil, err
	}
	var elements []element
	for _, first := range firsts {
		seconds, err := s.generate(generators[1], joined(outer, first.parameters))
		if err != nil {
			return nil, err
		}
		for _, second := range seconds {
			elements = append(elements, element{joined(first.parameters, second.parameters), slices.Concat(second.written, first.written)})
		}
		if len(elements) > maxElements {
			return nil, fmt.Errorf("its matrix generates more than %d Applications", maxElements)
		}
	}
	return elements, nil
}

// joined merges two sets of parameters, in which the first wins.
func joined(first, second parameters) parameters {
	all := parameters{}
	maps.Copy(all, second)
	for name, value := range first {
		inner, isMap := value.(parameters)
		if other, isMapToo := all[name].(parameters); isMap && isMapToo {
			value = joined(inner, other)
		}
		all[name] = value
	}
	return all
}

func selected(elements []element, selector deployed.Place) ([]element, error) {
	var written metav1.LabelSelector
	if err := selector.Decode(&written); err != nil {
		return nil, err
	}
	wanted, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return nil, fmt.Errorf("its selector: %w", err)
	}
	var kept []element
	for _, e := range elements {
		if wanted.Matches(labels.Set(flatten(e.parameters))) {
			kept = append(kept, e)
		}
	}
	return kept, nil
}
