package patch

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/podmend/podmend/internal/engine"
	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/output/report"
)

const (
	header = "# Written by `podmend fix`. If a test below fails the build, the base has changed:\n" +
		"# remove this patch, and run `podmend fix` again.\n"

	maxFileStem = 100
)

// draft is a patch for one resource, not yet proven.
type draft struct {
	index      int
	resource   *manifest.Resource // as built
	repaired   object
	operations []operation

	file string
	text []byte
}

func (d draft) showsSecret() bool {
	return d.resource.IsSecret() && slices.ContainsFunc(d.operations, func(o operation) bool {
		return strings.HasPrefix(o.Path, "/data") || strings.HasPrefix(o.Path, "/stringData")
	})
}

func (p *planner) drafts(outcome *engine.Outcome) ([]draft, error) {
	var text bytes.Buffer
	if err := p.app.Files[0].Write(&text, outcome.Resources, manifest.Literal{}); err != nil {
		return nil, err
	}
	repaired, err := decode(text.Bytes())
	if err != nil {
		return nil, err
	}
	notes, generated := notesByResource(outcome), p.generatedNames()
	taken := map[string]bool{}
	var drafts []draft
	for i, r := range p.app.Resources() {
		if outcome.Resources[i] == r {
			continue
		}
		d := draft{index: i, resource: r, repaired: repaired[i], operations: difference("", p.built[i], repaired[i])}
		body, err := yaml.Marshal(d.operations)
		if err != nil {
			return nil, err
		}
		d.file, d.text = p.freeName(r, taken), []byte(header+notes[r]+generated.Replace(string(body)))
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// notesByResource says in comments what the patch of each resource is for.
func notesByResource(outcome *engine.Outcome) map[*manifest.Resource]string {
	notes := map[*manifest.Resource]string{}
	for _, f := range outcome.Findings {
		if !f.Applied {
			continue
		}
		target, note := f.Repair.Target().Original(), "# "+report.Plain(f.Rule+": "+f.Repair.Summary)+"\n"
		if !strings.Contains(notes[target], note) {
			notes[target] += note
		}
	}
	return notes
}

// generatedNames takes the hash off references, since kustomize puts the current one back.
func (p *planner) generatedNames() *strings.Replacer {
	var pairs []string
	for _, r := range p.app.Resources() {
		if name := unhashedName(r); name != r.Name {
			pairs = append(pairs, r.Name, name)
		}
	}
	return strings.NewReplacer(pairs...)
}

func unhashedName(r *manifest.Resource) string {
	if r.Kind != "ConfigMap" && r.Kind != "Secret" {
		return r.Name
	}
	return nameHash().ReplaceAllString(r.Name, "")
}

// nameWhenPatched undoes what the kustomization does to a name after its patches.
func (p *planner) nameWhenPatched(r *manifest.Resource) string {
	if p.list() == latePatches {
		return unhashedName(r)
	}
	return strings.TrimPrefix(strings.TrimSuffix(unhashedName(r), p.setting("nameSuffix").Text()), p.setting("namePrefix").Text())
}

// target selects a resource as it is when patches are applied.
func (p *planner) target(r *manifest.Resource) manifest.Literal {
	namespace := r.Namespace
	if p.setting("namespace").Exists() {
		namespace = ""
	}
	var pairs []manifest.Pair
	for _, part := range [][2]string{{"group", r.Group()}, {"kind", r.Kind}, {"name", p.nameWhenPatched(r)}, {"namespace", namespace}} {
		if key, value := part[0], part[1]; value != "" {
			pairs = append(pairs, manifest.Pair{Key: key, Value: manifest.String(value)})
		}
	}
	return manifest.Map(pairs...)
}

var unfitForFileName = memo.Regexp(`[^a-z0-9.-]+`)

func (p *planner) freeName(r *manifest.Resource, taken map[string]bool) string {
	stem := unfitForFileName().ReplaceAllString(strings.ToLower("podmend-"+r.Kind+"-"+p.nameWhenPatched(r)), "-")
	stem = stem[:min(len(stem), maxFileStem)]
	name := stem + ".yaml"
	for n := 2; ; n++ {
		if !build.Exists(filepath.Join(p.app.Dir, name)) && !taken[name] {
			taken[name] = true
			return name
		}
		name = fmt.Sprintf("%s-%d.yaml", stem, n)
	}
}
