package command

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var scriptSyntax = &rule.Rule{
	Name:   "script-syntax",
	Family: "entrypoint",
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
	for _, run := range c.Runs {
		in := invocation{c, run}
		if f := garbledScript(in); f != nil && misshapenLine(in) == nil {
			p.Report(*f)
		}
	}
	for _, f := range failures(c, badSyntax) {
		if f.Kind == shell.Syntax {
			report := f.finding("runs a script that does not parse: %s.", show(f.Detail))
			report.Otherwise = "Correct the script; `sh -n FILE` checks one without running it."
			if report.Subject = ""; len(f.Call.Script.At.Folds()) > 0 {
				report.Repair = unfold(f.Call.Script)
			}
			p.Report(report)
			continue
		}
		p.Report(badFirstLine(f))
	}
}

func badFirstLine(f failure) finding.Finding {
	var field manifest.Value
	if content := f.Place.Node.Content; content != nil {
		field = content.Field
	}
	report := f.finding("runs %s, which has Windows line endings, so the kernel looks for %s.", showWord(f.Word), show(f.Detail))
	if report.Repair = dropCarriageReturns(field); f.Detail == "" {
		report = f.finding("runs %s, which does not begin with a #! line: \"exec format error\".", showWord(f.Word))
		if rest := strings.TrimLeft(field.Text(), " \n\ufeff"); strings.HasPrefix(rest, "#!") {
			report.Repair = edit(replaceText(field, 0, len(field.Text())-len(rest), "")).repair("remove what stands before #!")
		} else {
			report.Repair = edit(replaceText(field, 0, 0, "#!/bin/sh\n")).repair("begin it with #!/bin/sh")
		}
	}
	if field.Exists() {
		report.At, report.Related = rule.At(field), append(report.Related, finding.Related{At: f.Word.At, Note: "run here"})
	}
	return report
}

func dropCarriageReturns(field manifest.Value) *finding.Repair {
	return edit(manifest.Set(field, manifest.String(strings.ReplaceAll(field.Text(), "\r\n", "\n")))).repair("remove the carriage returns")
}

// garbledScript returns what spoils a script's text as a whole, or nil. Its other faults follow from that.
func garbledScript(in invocation) *finding.Finding {
	for _, sc := range in.run.Scripts {
		for _, check := range []func(invocation, *shell.Script) *finding.Finding{windowsLines, openHereDocument, escapedSpaces, commentedLines, joinedLines} {
			if f := check(in, sc); f != nil {
				f.Subject = ""
				return f
			}
		}
	}
	return nil
}

// brokenKeyword matches a keyword that a carriage return turns into a plain word.
var brokenKeyword = memo.Regexp(`(?m)(^\s*(fi|done|esac)|;\s*(then|do))\r$`)

func windowsLines(in invocation, sc *shell.Script) *finding.Finding {
	if lines := strings.Count(sc.Text, "\r\n"); lines == 0 || lines != strings.Count(sc.Text, "\n") || !strings.Contains(sc.At.Text(), "\r\n") {
		return nil
	}
	h := harm{severity: finding.Warning, stops: true, symptom: `Steps fail with messages such as "\r: command not found".`}
	if brokenKeyword().MatchString(sc.Text) {
		h = in.exits()
	}
	return in.misshapen(shell.Word{At: rule.At(sc.At.Value)}, h, dropCarriageReturns(sc.At.Value),
		"runs a script with Windows line endings, and the shell takes each carriage return for part of a word.")
}

var hereDocument = memo.Regexp(`<<-? *['"]?([A-Z_]+)['"]?`)

// openHereDocument finds a here-document whose end is indented, so that it takes in the rest of the script.
func openHereDocument(in invocation, sc *shell.Script) *finding.Finding {
	if !strings.Contains(sc.Text, "<<") || sc.IsWhole() {
		return nil
	}
	var unclosed syntax.ParseError
	if _, err := shell.Parse(sc.Text); !errors.As(err, &unclosed) || !strings.Contains(unclosed.Text, "unclosed here-document") {
		return nil
	}
	start := int(unclosed.Pos.Offset())
	m := hereDocument().FindStringSubmatch(sc.Text[start:])
	if m == nil {
		return nil
	}
	end := regexp.MustCompile(`(?m)^( +)` + m[1] + `\n\s*\S`).FindStringSubmatchIndex(sc.Text[start:])
	if end == nil {
		return nil
	}
	w := sc.Word(start+end[2], start+end[3]+len(m[1]))
	return in.misshapen(w, in.suspected("The lines after it are written out and never run."), edit().source(w, 0, end[3]-end[2], "").repair("remove its indentation"),
		"runs a script whose here-document never ends, since %s is indented.", m[1])
}
