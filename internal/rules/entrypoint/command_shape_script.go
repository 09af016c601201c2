package entrypoint

import (
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// misshapenScript reports a flaw in how a shell is given its script.
func misshapenScript(f *diagnosis.Flaw) finding.Finding {
	w, text := f.Word, rule.Show(f.Word.Text)
	switch f.Kind {
	case diagnosis.ScriptInOption:
		return flawFinding(f, splitOption(w), "gives its shell %q as one item, which it reads as options.", text)
	case diagnosis.NoScript:
		report := f.Finding("gives its shell %s and no script.", text)
		report.Advice = "Add the script as the next item."
		return report
	case diagnosis.ScriptAsFile:
		return flawFinding(f, scriptedit.ReplaceItem(w, "-c", w.Source()).Repair("put -c before the script"),
			"gives its shell a script without -c, so it is taken for a file's name.")
	case diagnosis.QuotedScript:
		quoted := strings.TrimSpace(w.Source())
		return flawFinding(f, scriptedit.ReplaceItem(w, quoted[1:len(quoted)-1]).Repair("remove the quotes"),
			"gives sh -c a script within quotes of its own, so all of it is taken for a program's name.")
	case diagnosis.ReferenceInScript:
		return flawFinding(f, useShellVariables(f), "has $(%s) in a script that the kubelet does not expand.", w.Text)
	default:
		return flawFinding(f, joinItems(f), "gives sh -c its script in several items, and the shell runs only the first, %q.", text)
	}
}

func splitOption(w shell.Word) *finding.Repair {
	option, script, _ := strings.Cut(w.Source(), " ")
	if words, plain := scriptedit.SplitLine(script); plain && len(words) == 1 {
		script = words[0]
	}
	texts := []string{option}
	if script = strings.TrimSpace(script); script != "" {
		texts = append(texts, script)
	}
	return scriptedit.ReplaceItem(w, texts...).Repair("make %s an item of its own", option)
}

// useShellVariables rewrites all references in the field, since the script may end at the first, before the walk meets the others.
func useShellVariables(f *diagnosis.Flaw) *finding.Repair {
	r, field := scriptedit.New(), f.Word.At.Value
	for _, m := range shell.ReferencePattern().FindAllStringSubmatchIndex(field.Text(), -1) {
		if name := field.Text()[m[2]:m[3]]; f.Container.Declares(name) {
			r.Text(field, m[0], m[1], "${"+name+"}")
		}
	}
	return r.Repair("write ${%s}", f.Word.Text)
}

func joinItems(f *diagnosis.Flaw) *finding.Repair {
	script, ok := joinCommands(append([]shell.Word{f.Word}, f.Others...)), true
	if f.Kind == diagnosis.WordsAfterScript {
		script, ok = scriptedit.ContinueLine(strings.TrimSpace(f.Word.Source()), f.Others)
	}
	return scriptedit.New(manifest.Set(f.Word.At.Value, manifest.String(script))).DropItems(f.Others).Require(ok).Repair("join the items into one script")
}

func joinCommands(items []shell.Word) string {
	parts := []string{strings.TrimSpace(items[0].Source())}
	for _, w := range items[1:] {
		next := strings.TrimSpace(w.Source())
		parts = append(parts, separatorBetween(parts[len(parts)-1], next), next)
	}
	return strings.Join(parts, "")
}

func separatorBetween(script, next string) string {
	switch {
	case strings.TrimRight(script, ";&|") != script || strings.IndexAny(next, "-&|") == 0:
		return " "
	case strings.Contains(script+next, "\n"):
		return "\n"
	default:
		return " && "
	}
}
