package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file finds the flaws of a command line that no shell reads.

// runsDirectly reports whether no shell or script is known, or likely, to read the arguments.
func (in Invocation) runsDirectly() bool {
	runsScript := len(in.Run.Scripts) > 0 || slices.ContainsFunc(in.Run.Programs, isShellScript)
	return !runsScript && !slices.ContainsFunc(in.Run.Argv, mayRunCode) && !wellknown.ScriptNames.Within(in.program())
}

func mayRunCode(w shell.Word) bool {
	name := path.Base(w.Text)
	isShellOption := shell.IsInlineOption(w.Text) && len(w.Text) <= len("-euc")
	return shell.IsShell(name) || isShellOption || wellknown.RunsCode.Has(name)
}

func isShellScript(program vfs.Place) bool {
	return slices.ContainsFunc(strings.Fields(program.Node.Program().Interpreter), shell.IsShell)
}

func (in Invocation) program() string {
	return path.Base(shell.Unwrapped(in.Run.Argv)[0].Text)
}

func syntaxWithoutShell(in Invocation) *Flaw {
	first := in.Run.Argv[0]
	if !first.IsItem() || !shell.Known(in.program()) {
		return nil
	}
	inImage := len(in.Run.Programs) > 0 && !in.Run.Programs[0].Node.Maybe
	if shell.IsAssignment(first.Text) || !inImage && wellknown.OnlyInShell.Has(first.Text) {
		return in.flaw(BuiltinAsProgram, in.unstartable(), first)
	}
	for _, w := range in.Run.Argv[1:] {
		isPattern := w.IsItem() && !w.IsOption() && strings.Contains(w.Text, "*")
		switch {
		case shell.IsOperator(w.Text) && in.runsDirectly() && !wellknown.ReadsShellSyntax.Has(in.program()):
			return in.flaw(OperatorWithoutShell, in.suspected("The program gets it as an argument, and what follows never runs."), w)
		case isPattern && in.runsDirectly() && wellknown.TakesFiles.Has(in.program()):
			return in.flaw(PatternWithoutShell, in.suspected(`The program fails with "No such file or directory".`), w)
		}
	}
	return nil
}

func variableWithoutShell(in Invocation) *Flaw {
	var first shell.Word
	var variables []shell.Word
	for _, w := range in.Run.Argv {
		if len(variables) == 0 {
			first = w
		}
		variables = append(variables, in.shellVariablesIn(w)...)
	}
	if len(variables) == 0 || !in.runsDirectly() || in.copesWithVariables() {
		return nil
	}
	return in.flaw(VariableWithoutShell, in.suspected("The program gets those letters, and not the value."), first, variables...)
}

func (in Invocation) copesWithVariables() bool {
	program := in.program()
	ignoresThem := !in.IsCommand() && wellknown.PassesAnyLogin.Has(program)
	return wellknown.ExpandsVariables.Has(program) || wellknown.ReadsShellSyntax.Has(program) || ignoresThem
}

// shellVariablesIn returns the variables of the container that an item spells as only a shell would expand them.
func (in Invocation) shellVariablesIn(w shell.Word) (variables []shell.Word) {
	text := w.Source()
	if !w.IsItem() || !strings.Contains(text, "$") || in.isOwnLanguage(w) {
		return nil
	}
	for _, m := range shell.VariablePattern().FindAllStringIndex(text, -1) {
		spelling, escaped := text[m[0]:m[1]], strings.HasSuffix(text[:m[0]], "$") || strings.HasSuffix(text[:m[0]], `\`)
		if name := strings.Trim(spelling, "${}"); !escaped && (in.Container.Declares(name) || in.mayComeFromEnvFrom(name)) {
			variables = append(variables, shell.Word{Text: spelling, At: manifest.Span{Value: w.At.Value, Start: m[0], End: m[1]}})
		}
	}
	return variables
}

// isOwnLanguage reports whether an item is a sentence, a template or a property, in which the program may expand variables itself.
func (in Invocation) isOwnLanguage(w shell.Word) bool {
	text := w.Source()
	isSentence := strings.ContainsAny(text, " \n") && in.program() != "echo"
	isTemplate := strings.Contains(text, "{{") || strings.ContainsAny(text, "`;")
	isProperty := w.IsOption() && (wellknown.ExpandedOptions.Begins(text) || wellknown.ExpandsOptions.Has(in.program()))
	return isSentence || isTemplate || isProperty
}

func (in Invocation) mayComeFromEnvFrom(name string) bool {
	mayBeSet := in.Container.EnvFrom.Len() > 0 && in.Container.Variables.MayBeSet(name)
	return mayBeSet && name == strings.ToUpper(name) && shell.Known(in.program())
}

var flagWithValue = memo.Regexp(`^--[a-z][\w.-]* +[^\s'"]+$`)

func valueInFlag(in Invocation) *Flaw {
	for i, w := range in.Run.Argv[1:] {
		if !w.IsItem() || !strings.Contains(w.Text, " ") || mayTakeValue(in.Run.Argv[i]) {
			continue
		}
		if flagWithValue().MatchString(w.Source()) && in.refusesJoinedFlags() {
			return in.flaw(ValueInFlag, in.suspected("Most programs refuse that as an unknown flag."), w)
		}
	}
	return nil
}

func mayTakeValue(w shell.Word) bool {
	return w.IsOption() && !strings.Contains(w.Text, "=")
}

func (in Invocation) refusesJoinedFlags() bool {
	return shell.Known(in.program()) && in.runsDirectly() && !wellknown.SplitsFlags.Has(in.program())
}
