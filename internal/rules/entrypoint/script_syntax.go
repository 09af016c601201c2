package entrypoint

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var scriptSyntax = &rule.Rule{
	Name:   "script-syntax",
	Family: "entrypoint",
	Step:   finding.Run,
	Start:  checkScriptSyntax,
	Doc: rule.Doc{
		Finds: "A script that does not parse, has Windows line endings, lacks its `#!` line, or lost its line breaks to YAML folding.",
		Why: "A shell takes a carriage return for part of the last word. A `>` block joins its lines with spaces, " +
			"so commands run together and a `\\` at the end of a line escapes that space.",
		Repair: "Removes the carriage returns, adds the `#!` line, or turns `>` into `|`. That is unsafe.",
		Limits: "kustomize rewrites a `>` block before a function sees it, so lines that ran together are best found by `podmend check` on the source file.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  containers:
    - name: worker
      image: registry.example.com/worker:1.0
      command: [sh, -c]
      args:
        - >-
          exec worker \
          --queue mail
`,
	},
}

func checkScriptSyntax(p *rule.Pass, c *startup.Container) {
	for _, flaw := range diagnosis.Flaws(c, diagnosis.BadSyntax) {
		report := garbledScript(flaw)
		report.Subject = ""
		p.Report(report)
	}
	for _, f := range diagnosis.Failures(c, diagnosis.BadSyntax) {
		if f.Kind == shell.Syntax {
			report := f.Finding("runs a script that does not parse: %s.", rule.Show(f.Detail))
			report.Otherwise = "Correct the script; `sh -n FILE` checks one without running it."
			report.Subject, report.Repair = "", unfold(f.Call.Script)
			p.Report(report)
			continue
		}
		p.Report(badFirstLine(f))
	}
}

func badFirstLine(f diagnosis.Failure) finding.Finding {
	var field manifest.Value
	if content := f.Place.Node.Content; content != nil {
		field = content.Field
	}
	report := f.Finding("runs %s, which has Windows line endings, so the kernel looks for %s.", rule.ShowWord(f.Word), rule.Show(f.Detail))
	if report.Repair = dropCarriageReturns(field); f.Detail == "" {
		report = f.Finding("runs %s, which does not begin with a #! line: \"exec format error\".", rule.ShowWord(f.Word))
		if rest := strings.TrimLeft(field.Text(), " \n\ufeff"); strings.HasPrefix(rest, "#!") {
			report.Repair = scriptedit.New().Text(field, 0, len(field.Text())-len(rest), "").Repair("remove what stands before #!")
		} else {
			report.Repair = scriptedit.New().Text(field, 0, 0, "#!/bin/sh\n").Repair("begin it with #!/bin/sh")
		}
	}
	if field.Exists() {
		report.At, report.Related = rule.At(field), append(report.Related, finding.Related{At: f.Word.At, Note: "run here"})
	}
	return report
}
