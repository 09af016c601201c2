package scriptedit

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
)

// ContinueLine adds arguments to a script, which may be empty, as they were meant: operators, patterns and variables are live.
func ContinueLine(script string, words []shell.Word) (longer string, ok bool) {
	written := []string{script}
	for _, w := range words {
		text := w.Source()
		switch name, value, _ := strings.Cut(text, "="); {
		case isCode(text, written[len(written)-1]) || len(words) == 1 && mayBeRestOfLine(script, text):
			ok = true
		case shell.IsAssignment(text):
			value, ok = spell(value)
			text = name + "=" + value
		default:
			text, ok = spell(text)
		}
		if !ok {
			return "", false
		}
		written = append(written, text)
	}
	return strings.TrimSpace(strings.Join(written, " ")), true
}

// mayBeRestOfLine reports whether the one item after a program's name is all its arguments, which a shell can read.
func mayBeRestOfLine(script, text string) bool {
	if script == "" || shell.IsLine(script) || !shell.IsLine(text) {
		return false
	}
	_, err := shell.Parse(shell.MaskTags(script + " " + text))
	return err == nil
}

// isCode reports whether an item with spaces is a part of the script, and no single argument:
// it stands where a command begins, or is an option followed by more.
func isCode(text, previous string) bool {
	words := strings.Fields(shell.MaskTags(text))
	if len(words) < 2 || shell.IsAssignment(text) {
		return false
	}
	endsCommand := previous == "" || strings.TrimRight(previous, ";&|") != previous
	beginsCommand := endsCommand || shell.IsAssignment(previous) || wellknown.TakesCommand.Has(previous)
	hasOptions := strings.HasPrefix(text, "-") && !strings.Contains(words[0], "=")
	return beginsCommand || hasOptions
}

// spell writes one argument for a shell.
func spell(text string) (string, bool) {
	bare := strings.NewReplacer("*", "", "?", "").Replace(shell.ReferencePattern().ReplaceAllString(text, "x"))
	isSyntax := shell.IsOperator(text) || text == ";" || HoldsOptions(text)
	needsNoQuotes := text != "" && IsPlainWord(bare+"x") || IsPlainWord(strings.TrimSuffix(bare, ";"))
	switch {
	case isSyntax || needsNoQuotes:
		return text, true
	case shell.VariablePattern().MatchString(text) && !strings.ContainsAny(shell.VariablePattern().ReplaceAllString(bare, ""), "$`\"\\"):
		return `"` + text + `"`, true
	}
	quoted, err := syntax.Quote(text, syntax.LangPOSIX)
	return quoted, err == nil && shell.KeepsTags(text, quoted)
}

// HoldsOptions reports whether a text is one variable that is named as if it held several arguments.
func HoldsOptions(text string) bool {
	return shell.VariablePattern().FindString(text) == text && wellknown.OptionVariables.Ends(strings.TrimSuffix(text, "}"))
}
