package command

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
)

// spelt names a program as the word names its own: by path, or by name alone.
func (f failure) spelt(w shell.Word, program string) string {
	found := f.onPath(program)
	switch sibling := path.Join(path.Dir(w.Text), program); {
	case found == "":
		return ""
	case !strings.Contains(w.Text, "/"):
		return program
	case isExecutable(f.c, f.resolve(sibling)):
		return sibling
	default:
		return found
	}
}

// supports reports whether another shell has all that its arguments ask of it.
func (f failure) supports(other string, args ...shell.Word) bool {
	argv := append([]shell.Word{shell.Supplied(other, f.Word.At.Value)}, args...)
	return !slices.ContainsFunc(shell.Run(f.run.Process, argv).Faults, func(fault *shell.Fault) bool { return fault.Kind == shell.Unsupported })
}

// otherShell takes the shell that the image has, if the script runs under it.
func otherShell(f failure) *finding.Repair {
	for _, name := range []string{"bash", "sh"} {
		if other := f.spelt(f.Word, name); other != "" && f.supports(other, f.Call.Words[1:]...) {
			return edit().word(f.Word, other).repair("use %s", other)
		}
	}
	return nil
}

// withoutShell runs a script that is one plain command directly.
func withoutShell(f failure) *finding.Repair {
	words := f.Call.Words
	if len(words) != 3 || !isInlineOption(words[1].Text) || f.Call.Script != nil {
		return nil
	}
	line := words[2].Source()
	if f.run.Purpose == startup.Command {
		line = shellVariable().ReplaceAllStringFunc(line, func(variable string) string {
			if name := strings.Trim(variable, "${}"); f.c.Declares(name) && !strings.Contains(line, "'") {
				return "$(" + name + ")"
			}
			return variable
		})
	}
	direct, plain := splitLine(line)
	if len(direct) > 1 && direct[0] == "exec" {
		direct = direct[1:]
	}
	if !plain || len(direct) == 0 {
		return nil
	}
	argv := []shell.Word{shell.Supplied(direct[0], f.Word.At.Value)}
	if slices.ContainsFunc(shell.Run(f.run.Process, argv).Faults, func(fault *shell.Fault) bool { return fault.Kind == shell.NotFound }) {
		return sleepAction(f, direct)
	}
	return f.replaceLine(direct).repair("run %s without a shell", show(direct[0]))
}

// sleepAction has the kubelet do the sleep of a preStop hook, which it can since Kubernetes 1.30.
func sleepAction(f failure, line []string) *finding.Repair {
	if f.run.Purpose != startup.PreStop || len(line) != 2 || path.Base(line[0]) != "sleep" || f.c.Walk.Version().Before(1, 30, 0) {
		return nil
	}
	seconds, err := strconv.ParseInt(strings.TrimSuffix(line[1], "s"), 10, 64)
	if err != nil {
		return nil
	}
	hook := f.c.Field.Get("lifecycle", "preStop")
	return edit(manifest.Set(hook.Get("sleep", "seconds"), manifest.Int(seconds)), manifest.Delete(hook.Get("exec"))).repair("use the hook's sleep action")
}

// shebangOf returns the interpreter in the #! line of a ConfigMap's script.
func shebangOf(sc *shell.Script) (shell.Word, bool) {
	line, _, _ := strings.Cut(sc.Text, "\n")
	fields := strings.Fields(strings.TrimPrefix(line, "#!"))
	if !strings.HasPrefix(line, "#!") || len(fields) == 0 {
		return shell.Word{}, false
	}
	interpreter := fields[0]
	if path.Base(interpreter) == "env" && len(fields) > 1 {
		interpreter = fields[1]
	}
	start := strings.LastIndex(line, interpreter)
	return sc.Word(start, start+len(interpreter)), true
}

func otherInterpreter(f failure) *finding.Repair {
	content := f.Place.Node.Content
	if content == nil || !content.Field.Exists() {
		return nil
	}
	other := f.onPath(path.Base(f.Detail))
	if other == "" && shell.IsShell(f.Detail) && f.supports("sh", shell.Supplied(f.Place.Path, content.Field)) {
		other = f.onPath("sh")
	}
	start := strings.Index(content.Text, f.Detail)
	if other == "" || start < 0 {
		return nil
	}
	return edit(replaceText(content.Field, len("#!"), start+len(f.Detail), other)).repair("run it with %s", other)
}

// underBash hands the script to bash, where the image has it.
func underBash(f failure) *finding.Repair {
	sc, named := f.Call.Script, f.Call.Words
	if sc != nil && sc.Shell != nil {
		named = sc.Shell.Words
	}
	if len(named) == 0 || !shell.IsShell(named[0].Text) {
		return nil
	}
	w := named[0]
	if sc != nil && !w.IsItem() && !w.InScript() {
		if w, _ = shebangOf(sc); !shell.IsShell(w.Text) {
			return nil
		}
	}
	if bash := f.spelt(w, "bash"); bash != "" {
		return edit().word(w, bash).repair("run the script with %s", bash)
	}
	return nil
}

// portable rewrites the features of bash that have a plain equivalent.
func portable(f failure) *finding.Repair {
	words := f.Call.Words
	switch f.Detail {
	case "source":
		return edit().word(f.Word, ".").repair("use . for source")
	case "set -o pipefail":
		i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "pipefail" })
		if options := strings.TrimSuffix(words[i-1].Text, "o"); options != "-" {
			return edit().word(words[i-1], options).word(words[i]).repair("leave pipefail out")
		}
		if len(words) == 3 {
			return dropCall(edit(), f.Call).repair("leave pipefail out")
		}
		return edit().word(words[i-1]).word(words[i]).repair("leave pipefail out")
	case "brace expansion":
		return expandBraces(f.Word)
	}
	return nil
}

func expandBraces(w shell.Word) *finding.Repair {
	word, err := syntax.NewParser().Document(strings.NewReader(w.Source()))
	if err != nil || !syntax.SplitBraces(word) {
		return nil
	}
	const most = 16
	var texts []string
	for alternative, err := range expand.BracesSeq(nil, word) {
		if texts = append(texts, alternative.Lit()); err != nil || len(texts) > most || !isPlainWord(alternative.Lit()) {
			return nil
		}
	}
	return edit().word(w, texts...).repair("write the paths out")
}
