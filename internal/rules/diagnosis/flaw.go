package diagnosis

import (
	"fmt"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Flaw is a mistake in how a command line or its script is written. The steps that fail in it are only symptoms.
type Flaw struct {
	Kind FlawKind
	Invocation
	Harm
	// Word is where the mistake lies, and Others are the further words that its kind names.
	Word   shell.Word
	Others []shell.Word
	// Script is set for a flaw in the text of a script.
	Script *shell.Script
}

// FlawKind says what is wrong with a command line or script.
type FlawKind uint8

// The flaws of a command line.
const (
	// LineInOneItem is a first item that holds the program and its arguments.
	LineInOneItem FlawKind = iota + 1
	// ArgumentAsProgram is a flag or subcommand where the program belongs.
	ArgumentAsProgram
	// ProgramAsArgument is a whole command line in args, behind the image's entrypoint.
	ProgramAsArgument
	// ScriptInOption is a shell's -c and its script in one item.
	ScriptInOption
	// NoScript is a shell's -c with nothing after it.
	NoScript
	// ScriptAsFile is a script with no -c before it.
	ScriptAsFile
	// QuotedScript is a script within quotes of its own.
	QuotedScript
	// WordsAfterScript is the script of sh -c with its last words in Others.
	WordsAfterScript
	// LinesAfterScript is the script of sh -c with its further commands in Others.
	LinesAfterScript
	// ReferenceInScript is a $(NAME) where the kubelet expands none, so that the shell takes it for a command.
	ReferenceInScript
	// BuiltinAsProgram is a first item that only a shell understands.
	BuiltinAsProgram
	// OperatorWithoutShell is an operator such as && in a line that no shell reads.
	OperatorWithoutShell
	// PatternWithoutShell is a * in a line that no shell reads.
	PatternWithoutShell
	// VariableWithoutShell is a ${NAME} in a line that no shell reads. Others are all such variables.
	VariableWithoutShell
	// ValueInFlag is a long flag that shares its item with its value.
	ValueInFlag
)

// The flaws in the text of a script.
const (
	// WindowsLines are lines that end in a carriage return.
	WindowsLines FlawKind = iota + ValueInFlag + 1
	// OpenHereDocument is the indented end of a here-document.
	OpenHereDocument
	// EscapedSpace is a backslash that was meant to continue its line. Others are all such backslashes.
	EscapedSpace
	// FoldedShebang is a script that folding put behind its #! line.
	FoldedShebang
	// FoldedComment is a comment that folding joined with the next line.
	FoldedComment
	// FoldedCommand is a command that folding made an argument of the one in Others.
	FoldedCommand
)

// Flaws returns the first flaw of each of a container's command lines, if it has the given cause.
func Flaws(c *startup.Container, want Cause) (flaws []*Flaw) {
	for _, run := range c.Runs {
		if f := (Invocation{c, run}).firstFlaw(); f != nil && f.cause() == want {
			flaws = append(flaws, f)
		}
	}
	return flaws
}

// Finding starts the report of a flaw. The problem continues a sentence about its container.
func (f *Flaw) Finding(problem string, args ...any) finding.Finding {
	return f.Harm.Finding(f.Word, f.Actor()+" "+fmt.Sprintf(problem, args...))
}

func (f *Flaw) cause() Cause {
	if f.Script != nil {
		return BadSyntax
	}
	return MisshapenLine
}

// isFlawed reports whether the command line has a flaw, whose finding explains whatever else goes wrong in it.
func (in Invocation) isFlawed() bool {
	return in.firstFlaw() != nil
}

func (in Invocation) firstFlaw() *Flaw {
	type key struct{ run *startup.Run }
	return startup.Memo(in.Container, key{in.Run}, func() *Flaw {
		if f := in.lineFlaw(); f != nil {
			return f
		}
		return in.scriptFlaw()
	})
}

func (in Invocation) lineFlaw() *Flaw {
	if in.Container.Script.Exists() && in.IsCommand() {
		return nil // An operator writes this line.
	}
	for _, find := range []func(Invocation) *Flaw{
		lineInOneItem, argumentAsProgram, programAsArgument, shellWithoutScript, quotedScript, scriptOverItems,
		referenceInScript, syntaxWithoutShell, variableWithoutShell, valueInFlag,
	} {
		if f := find(in); f != nil {
			return f
		}
	}
	return nil
}

func (in Invocation) scriptFlaw() *Flaw {
	for _, sc := range in.Run.Scripts {
		for _, find := range []func(Invocation, *shell.Script) *Flaw{windowsLines, openHereDocument, escapedSpaces, commentedLines, joinedLines} {
			if f := find(in, sc); f != nil {
				f.Script = sc
				return f
			}
		}
	}
	return nil
}

func (in Invocation) flaw(kind FlawKind, h Harm, w shell.Word, others ...shell.Word) *Flaw {
	return &Flaw{Kind: kind, Invocation: in, Harm: h, Word: w, Others: others}
}
