package scriptedit

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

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

// SplitLine takes a command line apart as a shell would, if it needs nothing else of one. A $(NAME) and a template's tag stay whole.
func SplitLine(line string) (words []string, plain bool) {
	file, err := shell.Parse(shell.MaskTags(line))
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
			literal = !strings.Contains(part.Value, `\`) && (quoted || !strings.ContainsAny(part.Value, "*?[~"))
			piece = strings.TrimSuffix(piece, "\\\n")
			literal = literal && len(piece) == len(part.Value)
		case *syntax.SglQuoted:
			piece, literal = piece[1:len(piece)-1], !part.Dollar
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

// InShell has a shell run a command line that had none, with more code around it.
func InShell(c *startup.Container, run *startup.Run, before, after string) *Rewrite {
	argv := run.Argv
	if run.Forwarded != nil {
		argv = run.Forwarded
	}
	script, ok := ContinueLine("", argv)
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
