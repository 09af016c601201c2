package scriptedit

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
)

var plainWord = memo.Regexp(`^[\w@%+=:,./-]+$`)

// IsPlainWord reports whether a shell reads a text as that one word.
func IsPlainWord(text string) bool {
	return plainWord().MatchString(text)
}

// HoldsOptions reports whether a text is one variable that is named as if it held several arguments.
func HoldsOptions(text string) bool {
	return shell.VariablePattern().FindString(text) == text && wellknown.OptionVariables.Ends(strings.TrimSuffix(text, "}"))
}

// SplitLine takes a command line apart as a shell would, if it needs nothing else of one. A $(NAME) stays for the kubelet.
func SplitLine(line string) (words []string, plain bool) {
	file, err := shell.Parse(line)
	if err != nil || len(file.Stmts) != 1 {
		return nil, false
	}
	call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !simple || len(call.Assigns) > 0 || hasOperators(file.Stmts[0]) {
		return nil, false
	}
	for _, arg := range call.Args {
		text, literal := literalText(line, arg.Parts, false)
		if !literal {
			return nil, false
		}
		words = append(words, text)
	}
	return words, words[0] == "exec" || !shell.IsBuiltin(words[0])
}

func hasOperators(stmt *syntax.Stmt) bool {
	return len(stmt.Redirs) > 0 || stmt.Negated || stmt.Background
}

func literalText(line string, parts []syntax.WordPart, quoted bool) (text string, literal bool) {
	for _, part := range parts {
		piece := line[part.Pos().Offset():part.End().Offset()]
		switch part := part.(type) {
		case *syntax.Lit:
			literal = !strings.Contains(piece, `\`) && (quoted || !strings.ContainsAny(piece, "*?[~"))
		case *syntax.SglQuoted:
			piece, literal = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			piece, literal = literalText(line, part.Parts, true)
		default:
			literal = shell.ReferencePattern().FindString(piece) == piece
		}
		if !literal {
			return "", false
		}
		text += piece
	}
	return text, true
}

// JoinLine writes arguments as the script that they were meant to be: operators, patterns and variables are live.
func JoinLine(words []shell.Word) (script string, ok bool) {
	var written []string
	for _, w := range words {
		text := w.Source()
		bare := strings.NewReplacer("*", "", "?", "").Replace(shell.ReferencePattern().ReplaceAllString(text, "x"))
		isSyntax := shell.IsOperator(text) || text == ";" || HoldsOptions(text)
		needsNoQuotes := text != "" && IsPlainWord(bare+"x") || IsPlainWord(strings.TrimSuffix(bare, ";"))
		switch {
		case isSyntax || needsNoQuotes:
		case shell.VariablePattern().MatchString(text) && !strings.ContainsAny(shell.VariablePattern().ReplaceAllString(bare, ""), "$`\"\\"):
			text = `"` + text + `"`
		default:
			quoted, err := syntax.Quote(text, syntax.LangPOSIX)
			if text = quoted; err != nil {
				return "", false
			}
		}
		written = append(written, text)
	}
	return strings.Join(written, " "), true
}

// InShell has a shell run a command line that had none, with more code around it.
func InShell(c *startup.Container, run *startup.Run, before, after string) *Rewrite {
	script, ok := JoinLine(run.Argv)
	return ReplaceLine(c, run, []string{"sh", "-c", before + script + after}).Require(ok && shell.Known(script))
}

// ReplaceLine puts other items in the place of a whole command line.
func ReplaceLine(c *startup.Container, run *startup.Run, texts []string) *Rewrite {
	line := manifest.List(stringItems(texts)...)
	if run.Purpose != startup.Command {
		return New(manifest.Set(run.Argv[0].At.Parent(), line))
	}
	// An operator may add arguments of its own.
	r := New().Require(!c.Omits(workload.Defaults) && !c.Script.Exists())
	switch inArgs := c.Args.Len() > 0; {
	case inArgs && run.Argv[0].IsItem() && c.Command.Len() == 0:
		return r.Add([]manifest.Edit{manifest.Set(c.Args, line)}, true)
	case inArgs:
		return r.Add([]manifest.Edit{manifest.Set(c.Command, line), manifest.Delete(c.Args)}, true)
	default:
		return r.Add([]manifest.Edit{manifest.Set(c.Command, line)}, true)
	}
}

// ReplaceItem puts several items, each taken as it is, in the place of one.
func ReplaceItem(w shell.Word, texts ...string) *Rewrite {
	r, steps := New(manifest.Set(w.At.Value, manifest.String(texts[0]))), w.At.Steps()
	if len(texts) > 1 {
		r.edits = append(r.edits, manifest.Insert(w.At.Parent(), steps[len(steps)-1].Index+1, stringItems(texts[1:])...))
	}
	return r
}

// DropItems removes the last items of a command line, and a list that they leave empty.
func (r *Rewrite) DropItems(words []shell.Word) *Rewrite {
	for i, w := range words {
		if steps := w.At.Steps(); steps[len(steps)-1].Index == 0 && w.At.Parent().Len() == len(words)-i {
			return r.Add([]manifest.Edit{manifest.Delete(w.At.Parent())}, true)
		}
		r.Add([]manifest.Edit{manifest.Delete(w.At.Value)}, w.IsItem())
	}
	return r
}

func stringItems(texts []string) []manifest.Literal {
	var items []manifest.Literal
	for _, text := range texts {
		items = append(items, manifest.String(text))
	}
	return items
}
