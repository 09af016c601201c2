package diagnosis

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// This file finds the flaws that editors and indentation leave in the text of a script.

// wholeScript returns the word for all of a script's field.
func wholeScript(sc *shell.Script) shell.Word {
	return shell.Word{At: rule.At(sc.At.Value)}
}

// brokenKeyword matches a keyword that a carriage return turns into a plain word.
var brokenKeyword = memo.Regexp(`(?m)(^\s*(fi|done|esac)|;\s*(then|do))\r$`)

func windowsLines(in Invocation, sc *shell.Script) *Flaw {
	if lines := strings.Count(sc.Text, "\r\n"); lines == 0 || lines != strings.Count(sc.Text, "\n") || !strings.Contains(sc.At.Text(), "\r\n") {
		return nil
	}
	h := Harm{Severity: finding.Warning, Stops: true, Symptom: `Steps fail with messages such as "\r: command not found".`}
	if brokenKeyword().MatchString(sc.Text) {
		h = in.exits()
	}
	return in.flaw(WindowsLines, h, wholeScript(sc))
}

var hereDocument = memo.Regexp(`<<-? *['"]?([A-Z_]+)['"]?`)

func openHereDocument(in Invocation, sc *shell.Script) *Flaw {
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
	end := regexp.MustCompile(`(?m)^( +` + m[1] + `)\n\s*\S`).FindStringSubmatchIndex(sc.Text[start:])
	if end == nil {
		return nil
	}
	return in.flaw(OpenHereDocument, in.suspected("The lines after it are written out and never run."), sc.Word(start+end[2], start+end[3]))
}

func escapedSpaces(in Invocation, sc *shell.Script) *Flaw {
	if !strings.Contains(sc.Text, `\ `) {
		return nil
	}
	var escapes []shell.Word
	shell.EachNode(sc, func(call *syntax.CallExpr) {
		for _, arg := range call.Args {
			lit, isLit := arg.Parts[0].(*syntax.Lit)
			if !isLit || !strings.HasPrefix(lit.Value, `\ `) || wellknown.TakesText.Has(call.Args[0].Lit()) {
				continue
			}
			if w := sc.WordOf(lit); len(lit.Value) > 2 || len(arg.Parts) > 1 || w.EndsLine() {
				escapes = append(escapes, w)
			}
		}
	})
	if len(escapes) == 0 {
		return nil
	}
	return in.flaw(EscapedSpace, in.suspected("The next word begins with a space, so a program does not know it."), escapes[0], escapes...)
}
