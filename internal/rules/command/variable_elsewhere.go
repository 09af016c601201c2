package command

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var variableElsewhere = &rule.Rule{
	Name:   "variable-elsewhere",
	Family: "tool-install",
	Start:  checkVariableElsewhere,
	Doc: rule.Doc{
		Finds: "A path or URL that needs a variable which only another container of the pod sets.",
		Why: "Containers share volumes, but not their environment. The variable expands to nothing, " +
			"so the step reads or writes another path. Under `set -u` the script ends there.",
		Repair: "Copies the other container's `env` entry. That is unsafe.",
		Limits: "The image must be in a lock or the catalog, since it may set the variable. " +
			"So may an `envFrom` that is not in the input, or an injector.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: plugins
      image: alpine:3.22
      command: [sh, -ec, 'cp /bin/busybox $PLUGIN_DIR/busybox']
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      env:
        - {name: PLUGIN_DIR, value: /plugins}
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  volumes:
    - {name: plugins, emptyDir: {}}
`,
	},
}

// foreignVariable is an env entry of another container.
type foreignVariable struct {
	name   string
	setter *workload.Container
	// entry is an item of the setter's env or envFrom, and list is the same field of the container that lacks it.
	entry, list manifest.Value
}

func checkVariableElsewhere(p *rule.Pass, c *startup.Container) {
	var reported []string
	report := func(h harm, w shell.Word, v *foreignVariable) {
		if !slices.Contains(reported, v.name) {
			reported = append(reported, v.name)
			p.Report(v.finding(invocation{c, c.Main()}, h, w))
		}
	}
	for _, f := range failures(c, unsetVariable) {
		if v := f.variableElsewhere(); v != nil {
			report(f.harm, f.Word, v)
			continue
		}
		unset := f.finding("insists on $%s, which neither the manifest nor %s sets.", f.Detail, f.image())
		unset.Advice = "Add it to the container's env, or to cluster.injected.env if a webhook sets it."
		p.Report(unset)
	}
	for _, m := range misdirections(c) {
		if v := setElsewhere(c, m.word); v != nil {
			report(m.harm, m.word, v)
		}
	}
	for _, w := range c.Main().Writes {
		if v := setElsewhere(c, w.Word); v != nil && c.Role == workload.Init && w.Place.InImage() {
			report(harm{severity: finding.Warning, symptom: "The file lands outside the volumes, and is lost when the container ends."}, w.Word, v)
		}
	}
	for _, d := range c.Main().Downloads {
		if v := setElsewhere(c, d.URL); v != nil {
			report(harm{severity: finding.Warning, symptom: "The download asks for another URL than was meant."}, d.URL, v)
		}
	}
}

func (v *foreignVariable) finding(in invocation, h harm, w shell.Word) finding.Finding {
	f := h.finding(w, in.actor()+" uses "+showWord(w)+", but only container "+v.setter.Name+" sets "+v.name+".")
	f.Subject = v.name
	f.Related = append([]finding.Related{{At: rule.At(v.entry), Note: "set for another container"}}, f.Related...)
	f.Repair = edit(manifest.Append(v.list, manifest.Copy(v.entry))).repair("give this container the entry that sets %s", v.name)
	return f
}

func (f failure) variableElsewhere() *foreignVariable {
	return setElsewhere(f.c, f.Word)
}

// kubernetesReference matches a $(NAME) that the kubelet left as it was.
var kubernetesReference = memo.Regexp(`\$\(([A-Z_][A-Z0-9_]*)\)`)

// setElsewhere finds a variable that a word lacks and another container has.
func setElsewhere(c *startup.Container, w shell.Word) *foreignVariable {
	names := slices.Clone(w.Unset)
	source := w.Source()
	if isSubstituted(w) {
		source = "$(" + source + ")" // The shell took the reference for a command.
	}
	for _, m := range kubernetesReference().FindAllStringSubmatch(source, -1) {
		if !c.Declares(m[1]) && !c.Variables.MayBeSet(m[1]) {
			names = append(names, m[1])
		}
	}
	for _, name := range names {
		for _, other := range c.Walk.Containers {
			if other == c || !other.Declares(name) {
				continue
			}
			for _, entry := range other.Env.Items() {
				if entry.TextOf("name") == name {
					return &foreignVariable{name, other.Container, entry, c.Env}
				}
			}
			if sources := other.EnvFrom.Items(); len(sources) == 1 {
				return &foreignVariable{name, other.Container, sources[0], c.EnvFrom}
			}
		}
	}
	return nil
}
