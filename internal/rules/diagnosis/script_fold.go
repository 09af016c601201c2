package diagnosis

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// escapedSpaces finds a backslash that was meant to continue its line.
func escapedSpaces(in Invocation, sc *shell.Script) *finding.Finding {
	if !strings.Contains(sc.Text, `\ `) {
		return nil
	}
	var escapes []shell.Word
	shell.EachNode(sc, func(call *syntax.CallExpr) {
		for _, arg := range call.Args {
			lit, isLit := arg.Parts[0].(*syntax.Lit)
			// To some programs, as in cut -d \ , a lone space is an argument.
			if !isLit || !strings.HasPrefix(lit.Value, `\ `) || isTextTool(call.Args[0].Lit()) {
				continue
			}
			if w := sc.WordOf(lit); len(lit.Value) > 2 || len(arg.Parts) > 1 || endsLine(w) {
				escapes = append(escapes, w)
			}
		}
	})
	if len(escapes) == 0 {
		return nil
	}
	r := scriptedit.New()
	for _, w := range escapes {
		if endsLine(w) && len(w.Text) == 2 {
			r.Source(w, 1, 2+len(w.TextAfter())-len(strings.TrimLeft(w.TextAfter(), " ")), "")
		} else {
			r.Source(w, 0, 2, "")
		}
	}
	repair := r.Repair("remove the escaped spaces")
	if folds, text := sc.At.Folds(), sc.At.Text(); len(folds) > 0 && !slices.ContainsFunc(folds, func(fold int) bool { return !lineEnd().MatchString(text[:fold]) }) {
		repair = Unfold(sc)
	}
	return in.misshapen(escapes[0], in.suspected("The next word begins with a space, so a program does not know it."), repair,
		"runs a script in which a backslash escapes a space, as when YAML folds a continued line: %s.", rule.Show(escapes[0].Text))
}

func endsLine(w shell.Word) bool {
	rest := strings.TrimLeft(w.TextAfter(), " ")
	return w.InScript() && strings.HasPrefix(rest, "\n") && strings.TrimSpace(rest) != ""
}

// lineEnd matches what makes a line break as good as a space.
var lineEnd = memo.Regexp(`(\\|&&|\|\|?|;|\b(then|do|else))$`)

func isTextTool(name string) bool {
	return slices.Contains([]string{"echo", "printf", "cut", "tr", "grep", "sed", "awk"}, name)
}

func Unfold(sc *shell.Script) *finding.Repair {
	return scriptedit.New(manifest.Unfold(sc.At.Value)).Repair("keep the line breaks, with | in place of >")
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

// isUnmistakable reports whether a file tool has a chmod, with its mode, among its arguments.
func isUnmistakable(args []*syntax.Word, i int) bool {
	fileTools := []string{"cp", "curl", "mv", "tar", "wget"}
	return args[i].Lit() == "chmod" && i+2 < len(args) && AddsExecute(args[i+1].Lit()) && slices.Contains(fileTools, args[0].Lit())
}

func (in Invocation) joined(sc *shell.Script, w shell.Word, problem string, args ...any) *finding.Finding {
	f := in.misshapen(w, in.suspected("That line never runs."), nil, "runs a script whose lines YAML joins into one, so "+problem, args...)
	if f.Otherwise = "Write the script as a | block."; len(sc.At.Folds()) > 0 {
		f.Repair = Unfold(sc)
	}
	return f
}

// foldedShebang matches a script that is one #! line with its commands behind it.
var foldedShebang = memo.Regexp(`^#!\S*sh +[^-\s].* .*\n?$`)

// commentedLines finds a line that folding put behind a comment.
func commentedLines(in Invocation, sc *shell.Script) *finding.Finding {
	if foldedShebang().MatchString(sc.Text) && sc.Shell != nil {
		return in.joined(sc, shell.Word{At: rule.At(sc.At.Value)}, "all of it is a comment.")
	}
	folds, text := typedFolds(sc), sc.At.Text()
	if len(folds) == 0 || !strings.Contains(text, "#") || !sc.IsWhole() {
		return nil
	}
	file, err := shell.Parse(sc.Text)
	if err != nil {
		return nil
	}
	var found *finding.Finding
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			w := sc.WordOf(comment)
			if slices.ContainsFunc(folds, func(fold int) bool { return w.At.Start < fold && fold+1 < w.At.End && text[fold+1] != '#' }) {
				found = in.joined(sc, w, "a comment takes in the next line.")
			}
		}
		return found == nil
	})
	return found
}

// joinedLines finds commands that folding made one.
func joinedLines(in Invocation, sc *shell.Script) *finding.Finding {
	folds := typedFolds(sc)
	startsLine := func(node syntax.Node) bool {
		return len(folds) > 0 && sc.WordOf(node).InScript() && slices.Contains(folds, sc.WordOf(node).At.Start-1)
	}
	oneLine := len(folds) > 0 || !strings.Contains(strings.TrimSpace(sc.Text), "\n")
	if !oneLine && len(sc.At.Folds()) == 0 {
		return nil
	}
	var found *finding.Finding
	report := func(node syntax.Node, command string) {
		if w := sc.WordOf(node); found == nil {
			found = in.joined(sc, w, "%s is an argument of %s.", rule.Show(w.Text), rule.Show(command))
		}
	}
	shell.EachNode(sc, func(call *syntax.CallExpr) {
		for i := 1; i < len(call.Args); i++ {
			if oneLine && exceedsOperands(call.Args, i, startsLine(call.Args[i])) || startsLine(call.Args[i]) && beginsCommand(call.Args, i) ||
				len(sc.At.Folds()) > 0 && isUnmistakable(call.Args, i) {
				report(call.Args[i], sc.WordOf(call.Args[0]).Text)
			}
		}
	})
	shell.EachNode(sc, func(decl *syntax.DeclClause) {
		for i, arg := range decl.Args {
			if name := sc.WordOf(arg).Text; i > 0 && arg.Naked && name != strings.ToUpper(name) && startsLine(arg) {
				report(arg, decl.Variant.Value)
			}
		}
	})
	return found
}

// exceedsOperands reports whether set or cd has got the next command as an argument.
func exceedsOperands(args []*syntax.Word, i int, startsLine bool) bool {
	word := args[i].Lit()
	if i == 1 || strings.HasPrefix(word, "-") || !startsLine && (!shell.IsCommon(word) || i+1 == len(args)) {
		return false
	}
	isSetting := func(w *syntax.Word) bool {
		return strings.HasPrefix(w.Lit(), "-") && w.Lit() != "--" || w.Lit() == "pipefail"
	}
	switch args[0].Lit() {
	case "set":
		return !strings.HasSuffix(args[i-1].Lit(), "o") && !slices.ContainsFunc(args[1:i], func(w *syntax.Word) bool { return !isSetting(w) })
	case "cd":
		return i == 2 && !strings.HasPrefix(args[1].Lit(), "-")
	}
	return false
}

var (
	// neverProse lists those that a message would not begin a line with.
	neverProse = append(strings.Fields("cp exec export ln mv rm"), neverSubcommand...)
	// neverSubcommand lists the usual tools whose names no other program takes for a verb.
	neverSubcommand = strings.Fields("cd chmod chown curl echo mkdir sleep tar touch wget")
)

// beginsCommand reports whether an argument at the start of a line was meant to be the next command.
func beginsCommand(args []*syntax.Word, i int) bool {
	name, word, previous := args[0].Lit(), args[i].Lit(), args[i-1]
	switch hasOperands := i+1 < len(args); {
	case i == 1 || word == "" || strings.HasPrefix(word, "-") || previous.Lit() == "--":
		return false
	case name == "echo":
		return previous.Lit() == "" || strings.HasPrefix(strings.TrimPrefix(word, "."), "/") || hasOperands && slices.Contains(neverProse, word)
	case takesProgramNames(name):
		return shell.IsCommon(word) && hasOperands && slices.ContainsFunc(args[i+1:], func(w *syntax.Word) bool { return strings.Contains(w.Lit(), "/") })
	case !hasOperands || takesCommand(name) || readsShellSyntax(name):
		return false
	case shell.IsCommon(name) && name != "git":
		return shell.IsCommon(word)
	default:
		return (word == name || slices.Contains(neverSubcommand, word)) && !strings.HasPrefix(previous.Lit(), "-")
	}
}
