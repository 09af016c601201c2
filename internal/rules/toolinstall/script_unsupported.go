package toolinstall

import (
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var scriptUnsupported = &rule.Rule{
	Name:   "script-unsupported",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkScriptUnsupported,
	Doc: rule.Doc{
		Finds: "A shell, a tool, an option or a feature of bash that the image does not have.",
		Why: "Distroless images have no shell, Alpine has no bash and no curl, BusyBox lacks many of GNU's options, " +
			"and Debian's `sh` is dash, which refuses `set -o pipefail`, `source` and `[[`.",
		Repair: "Uses what the image has: its other shell, no shell for a single command, `wget` for `curl`, or the option's equivalent. That is unsafe.",
		Limits: "The image must be in a lock or the catalog. After a package manager, any tool may exist.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: plugin
      image: alpine:3.22
      command: [sh, -ec]
      args:
        - curl -fsSL -o /plugins/audit.jar https://downloads.example.com/audit.jar
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  volumes:
    - {name: plugins, emptyDir: {}}
`,
	},
}

func checkScriptUnsupported(p *rule.Pass, c *startup.Container) {
	for _, f := range diagnosis.Failures(c, diagnosis.NotInImage) {
		var report finding.Finding
		switch {
		case f.Kind == shell.NoInterpreter:
			report = f.Finding("runs %s, a script for %s, which is not in %s.", rule.ShowWord(f.Word), rule.Show(f.Detail), f.Image())
			report.Repair = otherInterpreter(f)
		case f.Kind == shell.NotFound && shell.IsShell(f.Word.Text):
			report = f.Finding("runs the shell %s, which is not in %s.", rule.ShowWord(f.Word), f.Image())
			if report.Repair = otherShell(f); report.Repair == nil {
				report.Repair = withoutShell(f)
			}
		case f.Kind == shell.NotFound:
			report = f.Finding("runs %s, which is not in %s.", rule.ShowWord(f.Word), f.Image())
			if report.Repair = otherDownloader(f); f.Call.Script == nil && len(f.Call.Words) == 2 && f.Call.Name() == "sleep" {
				report.Repair = sleepAction(f, []string{"sleep", f.Call.Words[1].Text})
			}
		case strings.HasPrefix(f.Detail, f.Call.Name()+" -") && f.Call.Name() != "set":
			report = f.Finding("runs %s, an option that the %s of %s does not have.", rule.Show(f.Detail), f.Call.Name(), f.Image())
			report.Repair = otherOption(f)
		default:
			report = f.Finding("uses %s, which its shell (%s) does not have.", f.Detail, shellOf(f))
			if report.Repair = underBash(f); report.Repair == nil {
				report.Repair = portable(f)
			}
		}
		report.Otherwise = "Use an image that has it, or do without it."
		scriptedit.Report(p, c, report)
	}
}

func shellOf(f diagnosis.Failure) string {
	if f.Call.Script != nil && f.Call.Script.Dialect == shell.Ash {
		return "BusyBox ash"
	}
	return "dash"
}

func otherOption(f diagnosis.Failure) *finding.Repair {
	switch {
	case f.Equivalent == nil:
		return nil
	case len(f.Equivalent) == 0:
		return scriptedit.New().Word(f.Word).Repair("leave it out")
	default:
		return scriptedit.New().Word(f.Word, f.Equivalent...).Repair("use %s", strings.Join(f.Equivalent, " "))
	}
}
