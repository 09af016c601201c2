package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
)

var (
	plainWord  = memo.Regexp(`^[\w@%+=:,./-]+$`)
	assignment = memo.Regexp(`^[A-Za-z_]\w*=`)
	// optionList matches a variable that holds several arguments.
	optionList = memo.Regexp(`^\$\{?\w*(OPTS|OPTIONS|ARGS|FLAGS)\}?$`)
	// shellVariable matches $NAME and ${NAME}.
	shellVariable = memo.Regexp(`\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}`)
)

// isPlainWord reports whether a shell reads a text as that one word.
func isPlainWord(text string) bool {
	return plainWord().MatchString(text)
}

// isInlineOption reports whether a shell's option makes it run its next argument.
func isInlineOption(text string) bool {
	letters, ok := strings.CutPrefix(text, "-")
	return ok && strings.Trim(letters, "abcdefghijklmnopqrstuvwxyz") == "" && strings.Contains(letters, "c")
}

func isOperator(text string) bool {
	return slices.Contains([]string{"&&", "||", "|", ">", ">>", "2>&1"}, text)
}

// splitLine takes a command line apart as a shell would, if it needs nothing else of one. A $(NAME) stays for the kubelet.
func splitLine(line string) (words []string, plain bool) {
	file, err := shell.Parse(line)
	if err != nil || len(file.Stmts) != 1 {
		return nil, false
	}
	stmt := file.Stmts[0]
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	if !simple || len(call.Assigns) > 0 || len(stmt.Redirs) > 0 || stmt.Negated || stmt.Background {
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
			literal = kubernetesReference().FindString(piece) == piece
		}
		if !literal {
			return "", false
		}
		text += piece
	}
	return text, true
}

// joinLine writes arguments as the script that they were meant to be: operators, patterns and variables are live.
func joinLine(words []shell.Word) (script string, ok bool) {
	var written []string
	for _, w := range words {
		text := w.Source()
		bare := strings.NewReplacer("*", "", "?", "").Replace(kubernetesReference().ReplaceAllString(text, "x"))
		switch {
		case isOperator(text) || optionList().MatchString(text) || text == ";" || text != "" && isPlainWord(bare+"x") || isPlainWord(strings.TrimSuffix(bare, ";")):
		case shellVariable().MatchString(text) && !strings.ContainsAny(shellVariable().ReplaceAllString(bare, ""), "$`\"\\"):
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

// inShell has a shell run a command line that had none, with more code around it.
func (in invocation) inShell(before, after string) *rewrite {
	script, ok := joinLine(in.run.Argv)
	return in.replaceLine([]string{"sh", "-c", before + script + after}).add(nil, ok && shell.Known(script))
}

// replaceLine puts other items in the place of a whole command line.
func (in invocation) replaceLine(texts []string) *rewrite {
	line := manifest.List(stringItems(texts)...)
	if in.run.Purpose != startup.Command {
		return edit(manifest.Set(in.run.Argv[0].At.Parent(), line))
	}
	// An operator may add arguments of its own.
	r := edit().add(nil, !in.c.Implicit && !in.c.Script.Exists())
	switch inArgs := in.c.Args.Len() > 0; {
	case inArgs && in.run.Argv[0].IsItem() && in.c.Command.Len() == 0:
		return r.add([]manifest.Edit{manifest.Set(in.c.Args, line)}, true)
	case inArgs:
		return r.add([]manifest.Edit{manifest.Set(in.c.Command, line), manifest.Delete(in.c.Args)}, true)
	default:
		return r.add([]manifest.Edit{manifest.Set(in.c.Command, line)}, true)
	}
}

// replaceItem puts several items, each taken as it is, in the place of one.
func replaceItem(w shell.Word, texts ...string) *rewrite {
	r, steps := edit(manifest.Set(w.At.Value, manifest.String(texts[0]))), w.At.Steps()
	if len(texts) > 1 {
		r.edits = append(r.edits, manifest.Insert(w.At.Parent(), steps[len(steps)-1].Index+1, stringItems(texts[1:])...))
	}
	return r
}

// dropItems removes the last items of a command line, and a list that they leave empty.
func (r *rewrite) dropItems(words []shell.Word) *rewrite {
	for i, w := range words {
		if steps := w.At.Steps(); steps[len(steps)-1].Index == 0 && w.At.Parent().Len() == len(words)-i {
			return r.add([]manifest.Edit{manifest.Delete(w.At.Parent())}, true)
		}
		r.add([]manifest.Edit{manifest.Delete(w.At.Value)}, w.IsItem())
	}
	return r
}

func replaceText(field manifest.Value, start, end int, text string) manifest.Edit {
	return manifest.Replace(manifest.Span{Value: field, Start: start, End: end}, text)
}
