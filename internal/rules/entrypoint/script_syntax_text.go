package entrypoint

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// garbledScript reports a flaw in the text of a script.
func garbledScript(f *diagnosis.Flaw) finding.Finding {
	switch f.Kind {
	case diagnosis.WindowsLines:
		return flawFinding(f, dropCarriageReturns(f.Script.At.Value),
			"runs a script with Windows line endings, and the shell takes each carriage return for part of a word.")
	case diagnosis.OpenHereDocument:
		end := strings.TrimLeft(f.Word.Text, " ")
		return flawFinding(f, scriptedit.New().Source(f.Word, 0, len(f.Word.Text)-len(end), "").Repair("remove its indentation"),
			"runs a script whose here-document never ends, since %s is indented.", end)
	case diagnosis.EscapedSpace:
		return flawFinding(f, dropEscapes(f),
			"runs a script in which a backslash escapes a space, as when YAML folds a continued line: %s.", rule.Show(f.Word.Text))
	case diagnosis.FoldedShebang:
		return joinedLines(f, "all of it is a comment")
	case diagnosis.FoldedComment:
		return joinedLines(f, "a comment takes in the next line")
	default:
		return joinedLines(f, rule.Show(f.Word.Text)+" is an argument of "+rule.Show(f.Others[0].Text))
	}
}

func joinedLines(f *diagnosis.Flaw, outcome string) finding.Finding {
	report := f.Finding("runs a script whose lines YAML joins into one, so %s.", outcome)
	report.Repair, report.Otherwise = unfold(f.Script), "Write the script as a | block."
	return report
}

// unfold returns nil for a script that is no > block.
func unfold(sc *shell.Script) *finding.Repair {
	if len(sc.At.Folds()) == 0 {
		return nil
	}
	return scriptedit.New(manifest.Unfold(sc.At.Value)).Repair("keep the line breaks, with | in place of >")
}

func dropCarriageReturns(field manifest.Value) *finding.Repair {
	return scriptedit.New(manifest.Set(field, manifest.String(strings.ReplaceAll(field.Text(), "\r\n", "\n")))).Repair("remove the carriage returns")
}

// continuedLine matches the end of a line after which a line break is as good as a space.
var continuedLine = memo.Regexp(`(\\|&&|\|\|?|;|\b(then|do|else))$`)

func dropEscapes(f *diagnosis.Flaw) *finding.Repair {
	folds, text := f.Script.At.Folds(), f.Script.At.Text()
	if len(folds) > 0 && !slices.ContainsFunc(folds, func(fold int) bool { return !continuedLine().MatchString(text[:fold]) }) {
		return unfold(f.Script)
	}
	r := scriptedit.New()
	for _, w := range f.Others {
		if after := w.TextAfter(); w.EndsLine() && len(w.Text) == 2 {
			r.Source(w, 1, 2+len(after)-len(strings.TrimLeft(after, " ")), "")
		} else {
			r.Source(w, 0, 2, "")
		}
	}
	return r.Repair("remove the escaped spaces")
}
