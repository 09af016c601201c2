package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// runsDirectly reports whether no shell or script is known, or likely, to read the arguments.
func (in Invocation) runsDirectly() bool {
	return !slices.ContainsFunc(in.Run.Argv, func(w shell.Word) bool {
		name := path.Base(w.Text)
		return shell.IsShell(name) || slices.Contains([]string{"zsh", "ksh", "pwsh", "-e", "--eval"}, name) || shell.IsInlineOption(w.Text) && len(w.Text) <= 4
	}) && len(in.Run.Scripts) == 0 && !slices.ContainsFunc(in.Run.Programs, isUnreadShellScript) && !looksLikeScript(in.program())
}

func (in Invocation) program() string {
	return path.Base(shell.Unwrapped(in.Run.Argv)[0].Text)
}

func looksLikeScript(name string) bool {
	return path.Ext(name) == ".sh" || strings.Contains(name, "entrypoint")
}

// syntaxWithoutShell finds builtins, assignments, operators and patterns in a line that no shell reads.
func syntaxWithoutShell(in Invocation) *finding.Finding {
	argv := in.Run.Argv
	if !argv[0].IsItem() || !shell.Known(in.program()) {
		return nil
	}
	report := func(w shell.Word, h Harm, problem string) *finding.Finding {
		return in.misshapen(w, h, scriptedit.InShell(in.Container, in.Run, "", "").Repair("give the line to sh -c"), problem, rule.Show(w.Text))
	}
	if first := argv[0].Text; assignment().MatchString(first) || slices.Contains([]string{"cd", "export", "source", ".", "set", "exec", "exit"}, first) && !in.hasProgram() {
		return report(argv[0], in.unstartable(), "begins with %s, which only a shell understands.")
	}
	if !in.runsDirectly() {
		return nil
	}
	for _, w := range argv[1:] {
		if shell.IsOperator(w.Text) && !readsShellSyntax(in.program()) {
			return report(w, in.suspected("The program gets it as an argument, and what follows never runs."), "has %s in a command line that no shell reads.")
		}
		isPattern := strings.Contains(w.Text, "*") && !w.IsOption() && slices.Contains([]string{"cp", "mv", "chmod", "chown", "cat", "ls"}, in.program())
		if isPattern && w.IsItem() {
			return report(w, in.suspected("The program fails with \"No such file or directory\"."), "has the pattern %s in a command line that no shell expands.")
		}
	}
	return nil
}

// hasProgram reports whether the first item is known to be a file of the image.
func (in Invocation) hasProgram() bool {
	return len(in.Run.Programs) > 0 && !in.Run.Programs[0].Node.Maybe
}

// variableWithoutShell finds a variable of the container's env in a spelling that only a shell expands.
func variableWithoutShell(in Invocation) *finding.Finding {
	var variables []manifest.Span
	var first shell.Word
	for _, w := range in.Run.Argv {
		if spans := in.shellVariablesIn(w); len(spans) > 0 {
			if variables = append(variables, spans...); len(variables) == len(spans) {
				first = w
			}
		}
	}
	if len(variables) == 0 || !in.runsDirectly() || in.copesWithVariables() {
		return nil
	}
	r, spelling := scriptedit.New(), func(v manifest.Span) string { return v.Text()[v.Start:v.End] }
	for _, v := range variables {
		r.Edits = append(r.Edits, manifest.Replace(v, "$("+strings.Trim(spelling(v), "${}")+")"))
	}
	repair := r.Repair("write %s, which the kubelet expands", r.Edits[0].After())
	// The kubelet splits no value, expands nothing in a hook, and in a probe only what env gives as a value.
	if in.Run.Purpose != startup.Command {
		repair = scriptedit.InShell(in.Container, in.Run, "", "").Repair("give the line to sh -c")
	} else if scriptedit.OptionList().MatchString(first.Source()) {
		repair = scriptedit.InShell(in.Container, in.Run, "exec ", "").Repair("give the line to sh -c")
	}
	return in.misshapen(first, in.suspected("The program gets those letters, and not the value."), repair,
		"has %s in a command line that no shell expands.", spelling(variables[0]))
}

func (in Invocation) copesWithVariables() bool {
	program := in.program()
	return expandsVariables(program) || readsShellSyntax(program) ||
		in.Run.Purpose != startup.Command && passesAnyLogin(program)
}

func (in Invocation) shellVariablesIn(w shell.Word) (spans []manifest.Span) {
	text := w.Source()
	if !w.IsItem() || !strings.Contains(text, "$") {
		return nil
	}
	// A sentence or a template is more likely the program's own language, and so are Java's and Spring's properties.
	isProperty := javaProperty().MatchString(text) || in.program() == "java" && w.IsOption()
	if isProperty || strings.ContainsAny(text, " \n") && in.program() != "echo" || strings.Contains(text, "{{") || strings.ContainsAny(text, "`;") {
		return nil
	}
	for _, m := range shell.VariablePattern().FindAllStringIndex(text, -1) {
		name, escaped := strings.Trim(text[m[0]:m[1]], "${}"), strings.HasSuffix(text[:m[0]], "$") || strings.HasSuffix(text[:m[0]], `\`)
		fromSource := in.Container.EnvFrom.Len() > 0 && in.Container.Variables.MayBeSet(name) && name == strings.ToUpper(name) && shell.Known(in.program())
		if !escaped && (in.Container.Declares(name) || fromSource) {
			spans = append(spans, manifest.Span{Value: w.At.Value, Start: m[0], End: m[1]})
		}
	}
	return spans
}

var javaProperty = memo.Regexp(`^(-D|--(spring|server|management|logging)\.)`)

func isUnreadShellScript(program vfs.Place) bool {
	return slices.ContainsFunc(strings.Fields(program.Node.Program.Interpreter), shell.IsShell)
}

var assignment = memo.Regexp(`^[A-Za-z_]\w*=`)
