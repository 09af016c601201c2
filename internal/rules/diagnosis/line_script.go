package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// shellWithoutScript finds a script that does not stand after -c as an item of its own.
func shellWithoutScript(in Invocation) *finding.Finding {
	argv := shell.Unwrapped(in.Run.Argv)
	if len(argv) < 2 || !shell.IsShell(argv[0].Text) || !argv[1].IsItem() {
		return nil
	}
	w := argv[1]
	option, script, glued := strings.Cut(w.Source(), " ")
	switch {
	case glued && shell.IsInlineOption(option):
		texts := []string{option}
		if words, plain := scriptedit.SplitLine(script); plain && len(words) == 1 {
			script = words[0]
		}
		if script = strings.TrimSpace(script); script != "" {
			texts = append(texts, script)
		}
		return in.misshapen(w, in.exits(), scriptedit.ReplaceItem(w, texts...).Repair("make %s an item of its own", option),
			"gives its shell %q as one item, which it reads as options.", rule.Show(w.Text))
	case len(argv) == 2 && shell.IsInlineOption(w.Text) && shell.Known(w.Text):
		f := in.misshapen(w, in.exits(), nil, "gives its shell %s and no script.", w.Text)
		f.Advice = "Add the script as the next item."
		return f
	}
	if i := slices.IndexFunc(argv[1:], func(w shell.Word) bool { return !w.IsOption() }) + 1; i > 0 && argv[i].IsItem() &&
		!slices.ContainsFunc(argv[1:i], func(w shell.Word) bool { return shell.IsInlineOption(w.Text) || strings.HasSuffix(w.Text, "o") }) {
		w = argv[i]
		if fields := strings.Fields(w.Text); len(fields) > 1 && (!path.IsAbs(w.Text) || in.Run.Succeeds == vfs.No || strings.Contains(w.Text, "\n")) {
			return in.misshapen(w, in.suspected("The shell exits with \"No such file or directory\"."),
				scriptedit.ReplaceItem(w, "-c", w.Source()).Repair("put -c before the script"), "gives its shell a script without -c, so it is taken for a file's name.")
		}
	}
	return nil
}

// inlineScript returns the script of sh -c and the items after it, unless the script reads those.
func inlineScript(argv []shell.Word) (script shell.Word, unread []shell.Word) {
	i := slices.IndexFunc(argv, func(w shell.Word) bool { return shell.IsInlineOption(w.Text) }) + 1
	isOperand := func(w shell.Word) bool { return !w.IsOption() && w.Text != "pipefail" }
	if i < 2 || i+1 >= len(argv) || !shell.IsShell(argv[0].Text) || argv[i].IsOption() || slices.ContainsFunc(argv[1:i], isOperand) {
		return script, nil
	}
	script = argv[i]
	isName := slices.Contains([]string{"--", "-", "_", "sh", "bash"}, argv[i+1].Text)
	if isName || !script.IsItem() || !argv[i+1].IsItem() || !shell.Known(script.Text) || usesArguments().MatchString(script.Text) {
		return script, nil
	}
	return script, argv[i+1:]
}

// scriptOverItems finds items after the script of sh -c that were meant to be part of it.
func scriptOverItems(in Invocation) *finding.Finding {
	script, rest := inlineScript(shell.Unwrapped(in.Run.Argv))
	if len(rest) == 0 {
		return nil
	}
	isLine := func(w shell.Word) bool { return len(strings.Fields(w.Text)) > 1 }
	joined := strings.TrimSpace(script.Source())
	switch together := script.At.Parent() == rest[0].At.Parent(); {
	case !isLine(script) || together && (shell.IsOperator(rest[0].Text) || rest[0].IsOption() && !strings.ContainsAny(script.Text, "\n;&")):
		words, ok := scriptedit.JoinLine(rest)
		if joined += " " + words; !ok {
			return nil
		}
	case isLine(rest[0]) && (together || !rest[0].IsOption()):
		joined = joinCommands(joined, rest)
	default:
		return nil // Arguments that are left over from a base or a chart do no harm.
	}
	return in.misshapen(script, in.suspected("The rest is ignored without a message."),
		scriptedit.New(manifest.Set(script.At.Value, manifest.String(joined))).DropItems(rest).Repair("join the items into one script"),
		"gives sh -c its script in several items, and the shell runs only the first, %q.", rule.Show(script.Text))
}

func joinCommands(first string, rest []shell.Word) string {
	parts := []string{first}
	for _, w := range rest {
		next := strings.TrimSpace(w.Source())
		parts = append(parts, joinerOf(parts[len(parts)-1], next), next)
	}
	return strings.Join(parts, "")
}

func joinerOf(script, next string) string {
	switch {
	case strings.HasSuffix(script, ";") || strings.HasSuffix(script, "&") || strings.HasSuffix(script, "|") || strings.IndexAny(next, "-&|") == 0:
		return " "
	case strings.Contains(script+next, "\n"):
		return "\n"
	default:
		return " && "
	}
}

// quotedScript finds a script inside quotes that only a shell outside of it would have removed.
func quotedScript(in Invocation) *finding.Finding {
	argv := in.Run.Argv
	if len(argv) != 3 || !shell.IsShell(argv[0].Text) || !shell.IsInlineOption(argv[1].Text) || !argv[2].IsItem() {
		return nil
	}
	m := wholeQuote().FindStringSubmatch(strings.TrimSpace(argv[2].Source()))
	if m == nil || path.IsAbs(m[1]+m[2]) && in.Run.Succeeds != vfs.No {
		return nil
	}
	return in.misshapen(argv[2], in.suspected("The shell exits with \"not found\"."), scriptedit.ReplaceItem(argv[2], m[1]+m[2]).Repair("remove the quotes"),
		"gives sh -c a script within quotes of its own, so all of it is taken for a program's name.")
}

var wholeQuote = memo.Regexp(`^(?:'([^' ]+ [^']+)'|"([^" ]+ [^"]+)")$`)

// usesArguments matches a script that reads the items after it.
var usesArguments = memo.Regexp(`\$\{?[0-9@*#]|\b(getopts|shift|source)\b|(^|\s)\.\s|\bfor \w+\s*(;|\n|do)`)

// referenceInScript finds a $(NAME) in a hook or a script's file, where the shell takes it for a command.
func referenceInScript(in Invocation) *finding.Finding {
	i := slices.IndexFunc(in.Run.Faults, func(f *shell.Fault) bool {
		return f.Kind == shell.NotFound && f.Word.IsSubstituted() && in.Container.Declares(f.Word.Text)
	})
	if i < 0 {
		return nil
	}
	first, r := in.Run.Faults[i].Word, scriptedit.New()
	// The script may end at the first, before the walk has met the others.
	field, name := first.At.Value, first.Text
	for _, m := range shell.ReferencePattern().FindAllStringSubmatchIndex(field.Text(), -1) {
		if other := field.Text()[m[2]:m[3]]; in.Container.Declares(other) {
			r.Edits = append(r.Edits, scriptedit.ReplaceText(field, m[0], m[1], "${"+other+"}"))
		}
	}
	return in.misshapen(first, in.suspected("The shell finds no such command, and puts nothing there."), r.Repair("write ${%s}", name),
		"has $(%s) in a script that the kubelet does not expand.", name)
}
