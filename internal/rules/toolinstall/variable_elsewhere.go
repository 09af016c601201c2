package toolinstall

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var variableElsewhere = &rule.Rule{
	Name:   "variable-elsewhere",
	Family: "tool-install",
	Step:   finding.Run,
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

func checkVariableElsewhere(p *rule.Pass, c *startup.Container) {
	var reported []string
	report := func(h diagnosis.Harm, w shell.Word, v *diagnosis.ForeignVariable) {
		if !slices.Contains(reported, v.Name) {
			reported = append(reported, v.Name)
			p.Report(variableFinding(v, diagnosis.CommandOf(c), h, w))
		}
	}
	for _, f := range diagnosis.Failures(c, diagnosis.UnsetVariable) {
		if v := diagnosis.SetElsewhere(c, f.Word); v != nil {
			report(f.Harm, f.Word, v)
			continue
		}
		unset := f.Finding("insists on $%s, which neither the manifest nor %s sets.", f.Detail, f.Image())
		unset.Advice = "Add it to the container's env, or to cluster.injected.env if a webhook sets it."
		p.Report(unset)
	}
	for _, m := range diagnosis.Misdirections(c) {
		if v := diagnosis.SetElsewhere(c, m.Word); v != nil {
			report(m.Harm, m.Word, v)
		}
	}
	for _, w := range c.Main().Writes {
		if v := diagnosis.SetElsewhere(c, w.Word); v != nil && isLost(c, w) {
			report(diagnosis.Harm{Severity: finding.Warning, Symptom: "The file lands outside the volumes, and is lost when the container ends."}, w.Word, v)
		}
	}
	for _, d := range c.Main().Downloads {
		if v := diagnosis.SetElsewhere(c, d.URL); v != nil {
			report(diagnosis.Harm{Severity: finding.Warning, Symptom: "The download asks for another URL than was meant."}, d.URL, v)
		}
	}
}

// isLost reports whether the manifest's script writes a file that goes with its init container.
func isLost(c *startup.Container, w shell.Write) bool {
	return c.Role == workload.Init && w.Place.InImage() && !w.Call.InImage()
}

func variableFinding(v *diagnosis.ForeignVariable, in diagnosis.Invocation, h diagnosis.Harm, w shell.Word) finding.Finding {
	f := h.Finding(w, in.Actor()+" uses "+rule.ShowWord(w)+", but only container "+v.Setter.Name+" sets "+v.Name+".")
	f.Subject = v.Name
	f.Related = append([]finding.Related{{At: rule.At(v.Entry), Note: "set for another container"}}, f.Related...)
	f.Repair = scriptedit.New(manifest.Append(v.List, manifest.Copy(v.Entry))).Repair("give this container the entry that sets %s", v.Name)
	return f
}
