package patch

import (
	"fmt"
	"path/filepath"
	"reflect"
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
	signature = "# Written by `podmend fix`."
	header    = signature + " If a test below fails the build, the base has changed:\n" +
		"# remove this patch, and run `podmend fix` again.\n"

	filePrefix  = "podmend-"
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

	// partners must be kept or dropped together with this one.
	partners []*draft
	// isServed is set when a partner's patch selects this resource too, and makes the same change.
	isServed bool
	// obstacle tells why there can be no such patch, or is "".
	obstacle string
}

func (k *kustomization) drafts(outcome *engine.Outcome) ([]*draft, error) {
	var text strings.Builder
	if err := k.app.Files[0].Write(&text, outcome.Resources, manifest.Literal{}); err != nil {
		return nil, err
	}
	repaired, err := decode(text.String())
	if err != nil {
		return nil, err
	}
	notes, generated := notesByResource(outcome), k.generatedNames()
	taken := map[string]bool{}
	var drafts []*draft
	for i, r := range k.app.Resources() {
		if outcome.Resources[i] == r {
			continue
		}
		d := &draft{index: i, resource: r, repaired: repaired[i], operations: difference("", k.built[i], repaired[i])}
		body, err := yaml.Marshal(d.operations)
		if err != nil {
			return nil, err
		}
		d.file, d.text = k.freeName(r, taken), []byte(header+k.app.Secrets.Hide(notes[r])+generated.Replace(string(body)))
		if d.changesSecretData() || k.app.Secrets.In(string(body)) {
			d.obstacle = "a patch would have to spell out a Secret's data"
		}
		drafts = append(drafts, d)
	}
	k.link(drafts, outcome)
	return drafts, nil
}

func (d *draft) changesSecretData() bool {
	return d.resource.IsSecret() && slices.ContainsFunc(d.operations, func(o operation) bool {
		return strings.HasPrefix(o.Path, "/data") || strings.HasPrefix(o.Path, "/stringData")
	})
}

// link makes partners of the drafts that one repair needs, and of those that one target selects.
func (k *kustomization) link(drafts []*draft, outcome *engine.Outcome) {
	draftOf := map[*manifest.Resource]*draft{}
	for _, d := range drafts {
		draftOf[d.resource] = d
	}
	for _, f := range outcome.Findings {
		if f.Applied {
			for _, r := range f.Repair.Targets() {
				draftOf[f.Repair.Target().Original()].join(draftOf[r.Original()])
			}
		}
	}
	selections := k.selections()
	for _, d := range drafts {
		for _, r := range selections[k.targetOf(d.resource)] {
			switch other := draftOf[r]; {
			case other == d || d.isServed:
			case other != nil && reflect.DeepEqual(other.operations, d.operations):
				other.isServed = true
				d.join(other)
			default:
				d.obstacle = fmt.Sprintf("a patch would also change %s, since kustomize selects by the name and namespace in the base too", report.Describe(r))
			}
		}
	}
}

// join makes two drafts partners. Either is nil if later repairs took all of its edits back.
func (d *draft) join(other *draft) {
	if d != nil && other != nil && d != other {
		d.partners, other.partners = append(d.partners, other), append(other.partners, d)
	}
}

// groupsOf parts drafts into groups that no partnership crosses.
func groupsOf(drafts []*draft) [][]*draft {
	var groups [][]*draft
	seen := map[*draft]bool{}
	for _, first := range drafts {
		var group []*draft
		for queue := []*draft{first}; len(queue) > 0; queue = queue[1:] {
			if d := queue[0]; !seen[d] {
				seen[d], group, queue = true, append(group, d), append(queue, d.partners...)
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// notesByResource says in comments what the patch of each resource is for.
func notesByResource(outcome *engine.Outcome) map[*manifest.Resource]string {
	notes := map[*manifest.Resource]string{}
	for _, f := range outcome.Findings {
		if !f.Applied {
			continue
		}
		note := "# " + report.Plain(f.Rule+": "+f.Repair.Summary) + "\n"
		for _, target := range f.Repair.Targets() {
			if !strings.Contains(notes[target.Original()], note) {
				notes[target.Original()] += note
			}
		}
	}
	return notes
}

// generatedNames takes the hash off references, since kustomize puts the current one back.
func (k *kustomization) generatedNames() *strings.Replacer {
	var pairs []string
	for _, r := range k.app.Resources() {
		if name := build.UnhashedName(r); name != r.Name {
			pairs = append(pairs, r.Name, name)
		}
	}
	return strings.NewReplacer(pairs...)
}

var unfitForFileName = memo.Regexp(`[^a-z0-9.-]+`)

func (k *kustomization) freeName(r *manifest.Resource, taken map[string]bool) string {
	stem := unfitForFileName().ReplaceAllString(strings.ToLower(filePrefix+r.Kind+"-"+k.targetOf(r).name), "-")
	stem = stem[:min(len(stem), maxFileStem)]
	name := stem + ".yaml"
	for n := 2; ; n++ {
		if !build.Exists(filepath.Join(k.app.Dir, name)) && !taken[name] {
			taken[name] = true
			return name
		}
		name = fmt.Sprintf("%s-%d.yaml", stem, n)
	}
}
