package toolinstall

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
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// spellLike names a program as the word names its own: by path, or by name alone.
func spellLike(f diagnosis.Failure, w shell.Word, program string) string {
	found := f.OnPath(program)
	switch sibling := path.Join(path.Dir(w.Text), program); {
	case found == "":
		return ""
	case !strings.Contains(w.Text, "/"):
		return program
	case diagnosis.IsExecutable(f.Container, f.Resolve(sibling)):
		return sibling
	default:
		return found
	}
}

// supports reports whether another shell has all that its arguments ask of it.
func supports(f diagnosis.Failure, other string, args ...shell.Word) bool {
	argv := append([]shell.Word{shell.Supplied(other, f.Word.At.Value)}, args...)
	return !slices.ContainsFunc(shell.Run(f.Run.Process, argv).Faults, func(fault *shell.Fault) bool { return fault.Kind == shell.Unsupported })
}

// otherShell takes the shell that the image has, if the script runs under it.
func otherShell(f diagnosis.Failure) *finding.Repair {
	for _, name := range []string{"bash", "sh"} {
		if other := spellLike(f, f.Word, name); other != "" && supports(f, other, f.Call.Words[1:]...) {
			return scriptedit.New().Word(f.Word, other).Repair("use %s", other)
		}
	}
	return nil
}

// withoutShell runs a script that is one plain command directly.
func withoutShell(f diagnosis.Failure) *finding.Repair {
	words := f.Call.Words
	if len(words) != 3 || !shell.IsInlineOption(words[1].Text) || f.Call.Script != nil {
		return nil
	}
	line := words[2].Source()
	if f.IsCommand() {
		line = shell.VariablePattern().ReplaceAllStringFunc(line, func(variable string) string {
			if name := strings.Trim(variable, "${}"); f.Container.Declares(name) && !strings.Contains(line, "'") {
				return "$(" + name + ")"
			}
			return variable
		})
	}
	direct, plain := scriptedit.SplitLine(line)
	if len(direct) > 1 && direct[0] == "exec" {
		direct = direct[1:]
	}
	if !plain || len(direct) == 0 {
		return nil
	}
	argv := []shell.Word{shell.Supplied(direct[0], f.Word.At.Value)}
	if slices.ContainsFunc(shell.Run(f.Run.Process, argv).Faults, func(fault *shell.Fault) bool { return fault.Kind == shell.NotFound }) {
		offPath := f.ExecutablesNamed(path.Base(direct[0]))
		if len(offPath) != 1 {
			return sleepAction(f, direct)
		}
		direct[0] = offPath[0].Name
	}
	return scriptedit.ReplaceLine(f.Container, f.Run, direct).Repair("run %s without a shell", rule.Show(direct[0]))
}

// sleepAction has the kubelet do the sleep of a preStop hook, which it can since Kubernetes 1.30.
func sleepAction(f diagnosis.Failure, line []string) *finding.Repair {
	if isSleep := len(line) == 2 && path.Base(line[0]) == "sleep"; !isSleep || f.Run.Purpose != startup.PreStop || f.Container.Walk.Version().Before(1, 30, 0) {
		return nil
	}
	seconds, err := strconv.ParseInt(strings.TrimSuffix(line[1], "s"), 10, 64)
	if err != nil {
		return nil
	}
	hook := f.Container.Field.Get("lifecycle", "preStop")
	return scriptedit.New(manifest.Set(hook.Get("sleep", "seconds"), manifest.Int(seconds)), manifest.Delete(hook.Get("exec"))).Repair("use the hook's sleep action")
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

func otherInterpreter(f diagnosis.Failure) *finding.Repair {
	content := f.Place.Node.Content
	if content == nil || !content.Field.Exists() {
		return nil
	}
	other := f.OnPath(path.Base(f.Detail))
	if other == "" && shell.IsShell(f.Detail) && supports(f, "sh", shell.Supplied(f.Place.Path, content.Field)) {
		other = f.OnPath("sh")
	}
	start := strings.Index(content.Text, f.Detail)
	if other == "" || start < 0 {
		return nil
	}
	return scriptedit.New().Text(content.Field, len("#!"), start+len(f.Detail), other).Repair("run it with %s", other)
}

// underBash hands the script to bash, where the image has it.
func underBash(f diagnosis.Failure) *finding.Repair {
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
	if bash := spellLike(f, w, "bash"); bash != "" {
		return scriptedit.New().Word(w, bash).Repair("run the script with %s", bash)
	}
	return nil
}

// portable rewrites the features of bash that have a plain equivalent.
func portable(f diagnosis.Failure) *finding.Repair {
	words := f.Call.Words
	switch f.Detail {
	case "source":
		return scriptedit.New().Word(f.Word, ".").Repair("use . for source")
	case "set -o pipefail":
		i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "pipefail" })
		if options := strings.TrimSuffix(words[i-1].Text, "o"); options != "-" {
			return scriptedit.New().Word(words[i-1], options).Word(words[i]).Repair("leave pipefail out")
		}
		if len(words) == 3 {
			return scriptedit.New().DropCall(f.Call).Repair("leave pipefail out")
		}
		return scriptedit.New().Word(words[i-1]).Word(words[i]).Repair("leave pipefail out")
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
		if texts = append(texts, alternative.Lit()); err != nil || len(texts) > most || !scriptedit.IsPlainWord(alternative.Lit()) {
			return nil
		}
	}
	return scriptedit.New().Word(w, texts...).Repair("write the paths out")
}
