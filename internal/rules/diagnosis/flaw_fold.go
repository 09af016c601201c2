package diagnosis

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/shell"
)

// This file finds the lines of a script that a > block of YAML has joined.

func (in Invocation) joined(kind FlawKind, w shell.Word, others ...shell.Word) *Flaw {
	return in.flaw(kind, in.suspected("That line never runs."), w, others...)
}

// typedFolds returns the folded line breaks, unless all could come from a YAML library, which wraps long lines at any space.
func typedFolds(sc *shell.Script) []int {
	const wrapColumn = 70
	folds, text, start := sc.At.Folds(), sc.At.Text(), 0
	for _, fold := range folds {
		start = max(start, strings.LastIndexByte(text[:fold], '\n')+1)
		if sc.At.Position().Column+fold-start < wrapColumn {
			return folds
		}
		start = fold + 1
	}
	return nil
}

// foldedShebang matches a script that is one #! line with its commands behind it.
var foldedShebang = memo.Regexp(`^#!\S*sh +[^-\s].* .*\n?$`)

func commentedLines(in Invocation, sc *shell.Script) *Flaw {
	if foldedShebang().MatchString(sc.Text) && sc.Shell != nil {
		return in.joined(FoldedShebang, wholeScript(sc))
	}
	folds, text := typedFolds(sc), sc.At.Text()
	if len(folds) == 0 || !strings.Contains(text, "#") || !sc.IsWhole() {
		return nil
	}
	file, err := shell.Parse(sc.Text)
	if err != nil {
		return nil
	}
	var found *Flaw
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			w := sc.WordOf(comment)
			if slices.ContainsFunc(folds, func(fold int) bool { return w.At.Start < fold && fold+1 < w.At.End && text[fold+1] != '#' }) {
				found = in.joined(FoldedComment, w)
			}
		}
		return found == nil
	})
	return found
}

func joinedLines(in Invocation, sc *shell.Script) *Flaw {
	folds, isFolded := typedFolds(sc), len(sc.At.Folds()) > 0
	startsLine := func(node syntax.Node) bool {
		return len(folds) > 0 && sc.WordOf(node).InScript() && slices.Contains(folds, sc.WordOf(node).At.Start-1)
	}
	// A build may have folded the lines already, and left no trace but one long line.
	mayBeJoined := len(folds) > 0 || !strings.Contains(strings.TrimSpace(sc.Text), "\n")
	if !mayBeJoined && !isFolded {
		return nil
	}
	var found *Flaw
	note := func(argument, command syntax.Node) {
		if found == nil {
			found = in.joined(FoldedCommand, sc.WordOf(argument), sc.WordOf(command))
		}
	}
	shell.EachNode(sc, func(call *syntax.CallExpr) {
		for i := 1; i < len(call.Args); i++ {
			switch first := startsLine(call.Args[i]); {
			case mayBeJoined && exceedsOperands(call.Args, i, first), first && beginsCommand(call.Args, i), isFolded && beginsChmod(call.Args, i):
				note(call.Args[i], call.Args[0])
			}
		}
	})
	shell.EachNode(sc, func(decl *syntax.DeclClause) {
		for i, arg := range decl.Args {
			name := sc.WordOf(arg).Text
			if isCommandName := arg.Naked && name != strings.ToUpper(name); i > 0 && isCommandName && startsLine(arg) {
				note(arg, decl.Variant)
			}
		}
	})
	return found
}

// beginsChmod reports whether a tool that leaves a file has a chmod, with its mode and a file, among its arguments.
func beginsChmod(args []*syntax.Word, i int) bool {
	isChmod := i+2 < len(args) && args[i].Lit() == "chmod" && AddsExecute(args[i+1].Lit())
	return isChmod && wellknown.LeavesFile.Has(args[0].Lit())
}

// AddsExecute reports whether a mode of chmod makes a file a program.
func AddsExecute(mode string) bool {
	return strings.HasSuffix(mode, "+x") || slices.Contains([]string{"755", "555", "775", "777"}, strings.TrimPrefix(mode, "0"))
}

func isOption(w *syntax.Word) bool {
	return strings.HasPrefix(w.Lit(), "-")
}

// exceedsOperands reports whether set or cd has got the next command as an argument.
func exceedsOperands(args []*syntax.Word, i int, startsLine bool) bool {
	mayBeCommand := startsLine || shell.IsCommon(args[i].Lit()) && i+1 < len(args)
	if i == 1 || isOption(args[i]) || !mayBeCommand {
		return false
	}
	isOperand := func(w *syntax.Word) bool { return w.Lit() == "--" || !isOption(w) && w.Lit() != "pipefail" }
	switch args[0].Lit() {
	case "set":
		return !strings.HasSuffix(args[i-1].Lit(), "o") && !slices.ContainsFunc(args[1:i], isOperand)
	case "cd":
		return i == 2 && !isOption(args[1])
	}
	return false
}

// beginsCommand reports whether an argument at the start of a line was meant to be the next command.
func beginsCommand(args []*syntax.Word, i int) bool {
	name, word, previous, operands := args[0].Lit(), args[i].Lit(), args[i-1], args[i+1:]
	switch {
	case i == 1 || previous.Lit() == "--", word == "" || isOption(args[i]):
		return false
	case name == "echo":
		isTool := len(operands) > 0 && (wellknown.NeverFirstWord.Has(word) || wellknown.NeverSubcommand.Has(word))
		return previous.Lit() == "" || strings.HasPrefix(strings.TrimPrefix(word, "."), "/") || isTool
	case wellknown.TakesProgramNames.Has(name):
		return shell.IsCommon(word) && slices.ContainsFunc(operands, func(w *syntax.Word) bool { return strings.Contains(w.Lit(), "/") })
	case len(operands) == 0 || wellknown.TakesCommand.Has(name) || wellknown.ReadsShellSyntax.Has(name):
		return false
	case shell.IsCommon(name) && name != "git":
		return shell.IsCommon(word)
	default:
		return (word == name || wellknown.NeverSubcommand.Has(word)) && !isOption(previous)
	}
}
