package diagnosis

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// GarbledScript returns what spoils a script's text as a whole, or nil. Its other faults follow from that.
func GarbledScript(in Invocation) *finding.Finding {
	for _, sc := range in.Run.Scripts {
		for _, check := range []func(Invocation, *shell.Script) *finding.Finding{windowsLines, openHereDocument, escapedSpaces, commentedLines, joinedLines} {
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

func windowsLines(in Invocation, sc *shell.Script) *finding.Finding {
	if lines := strings.Count(sc.Text, "\r\n"); lines == 0 || lines != strings.Count(sc.Text, "\n") || !strings.Contains(sc.At.Text(), "\r\n") {
		return nil
	}
	h := Harm{Severity: finding.Warning, Stops: true, Symptom: `Steps fail with messages such as "\r: command not found".`}
	if brokenKeyword().MatchString(sc.Text) {
		h = in.exits()
	}
	return in.misshapen(shell.Word{At: rule.At(sc.At.Value)}, h, scriptedit.DropCarriageReturns(sc.At.Value),
		"runs a script with Windows line endings, and the shell takes each carriage return for part of a word.")
}

var hereDocument = memo.Regexp(`<<-? *['"]?([A-Z_]+)['"]?`)

// openHereDocument finds a here-document whose end is indented, so that it takes in the rest of the script.
func openHereDocument(in Invocation, sc *shell.Script) *finding.Finding {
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
	return in.misshapen(w, in.suspected("The lines after it are written out and never run."), scriptedit.New().Source(w, 0, end[3]-end[2], "").Repair("remove its indentation"),
		"runs a script whose here-document never ends, since %s is indented.", m[1])
}
