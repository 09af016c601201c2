package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file finds the flaws in how a shell is given its script.

func shellWithoutScript(in Invocation) *Flaw {
	argv := shell.Unwrapped(in.Run.Argv)
	if len(argv) < 2 || !shell.IsShell(argv[0].Text) || !argv[1].IsItem() {
		return nil
	}
	switch option, _, more := strings.Cut(argv[1].Source(), " "); {
	case more && shell.IsInlineOption(option):
		return in.flaw(ScriptInOption, in.exits(), argv[1])
	case len(argv) == 2 && shell.IsInlineOption(argv[1].Text):
		return in.flaw(NoScript, in.exits(), argv[1])
	}
	if file := scriptFile(argv[1:]); file.IsItem() && in.isCodeAndNoPath(file.Text) {
		return in.flaw(ScriptAsFile, in.suspected(`The shell exits with "No such file or directory".`), file)
	}
	return nil
}

// scriptFile returns the argument that a shell takes for the name of its script, or the zero Word.
func scriptFile(args []shell.Word) shell.Word {
	for _, w := range args {
		switch {
		case !w.IsOption():
			return w
		case shell.IsInlineOption(w.Text) || strings.HasSuffix(w.Text, "o"):
			return shell.Word{}
		}
	}
	return shell.Word{}
}

func (in Invocation) isCodeAndNoPath(text string) bool {
	mayBePath := path.IsAbs(text) && in.Run.Succeeds != vfs.No && !strings.Contains(text, "\n")
	return shell.IsLine(text) && !mayBePath
}

// inlineScript returns the item that sh -c runs, and the items after it. ok is false for any other command line.
func inlineScript(argv []shell.Word) (script shell.Word, rest []shell.Word, ok bool) {
	i := slices.IndexFunc(argv, func(w shell.Word) bool { return shell.IsInlineOption(w.Text) }) + 1
	if i < 2 || i == len(argv) || !shell.IsShell(argv[0].Text) {
		return script, nil, false
	}
	isOperand := func(w shell.Word) bool { return !w.IsOption() && w.Text != "pipefail" }
	return argv[i], argv[i+1:], argv[i].IsItem() && !argv[i].IsOption() && !slices.ContainsFunc(argv[1:i], isOperand)
}

func scriptOverItems(in Invocation) *Flaw {
	script, rest, ok := inlineScript(shell.Unwrapped(in.Run.Argv))
	if !ok || len(rest) == 0 || mayBeParameters(script, rest[0]) {
		return nil
	}
	next, h := rest[0], in.suspected("The rest is ignored without a message.")
	sameList := script.At.Parent() == next.At.Parent()
	continuesCommand := shell.IsOperator(next.Text) || next.IsOption() && !strings.ContainsAny(script.Text, "\n;&")
	switch {
	case !shell.IsLine(script.Text) || sameList && continuesCommand:
		return in.flaw(WordsAfterScript, h, script, rest...)
	case shell.IsLine(next.Text) && (sameList || !next.IsOption()):
		return in.flaw(LinesAfterScript, h, script, rest...)
	default:
		return nil // Arguments that are left over from a base or a chart do no harm.
	}
}

// usesParameters matches a script that reads the items after it, or sources a file that may.
var usesParameters = memo.Regexp(`\$\{?[0-9@*#]|\b(getopts|shift|source)\b|(^|\s)\.\s|\bfor \w+\s*(;|\n|do)`)

// mayBeParameters reports whether the items from next on may be meant as $0, $1 and so on.
func mayBeParameters(script, next shell.Word) bool {
	mayRead := !shell.Known(script.Text) || usesParameters().MatchString(script.Text)
	return mayRead || !next.IsItem() || wellknown.ScriptNameArguments.Has(next.Text)
}

var wholeQuote = memo.Regexp(`^(?:'([^' ]+ [^']+)'|"([^" ]+ [^"]+)")$`)

func quotedScript(in Invocation) *Flaw {
	script, _, ok := inlineScript(in.Run.Argv)
	if !ok || len(in.Run.Argv) != 3 {
		return nil
	}
	m := wholeQuote().FindStringSubmatch(strings.TrimSpace(script.Source()))
	if m == nil || path.IsAbs(m[1]+m[2]) && in.Run.Succeeds != vfs.No {
		return nil
	}
	return in.flaw(QuotedScript, in.suspected(`The shell exits with "not found".`), script)
}

func referenceInScript(in Invocation) *Flaw {
	for _, f := range in.Run.Faults {
		if f.Kind == shell.NotFound && f.Word.IsSubstituted() && in.Container.Declares(f.Word.Text) {
			return in.flaw(ReferenceInScript, in.suspected("The shell finds no such command, and puts nothing there."), f.Word)
		}
	}
	return nil
}
