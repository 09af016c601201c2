package shell

import (
	"path"

	"mvdan.cc/sh/v3/syntax"
)

// Call is one simple command.
type Call struct {
	Words []Word
	// Script is nil for a command that the runtime starts itself, or that the image's entrypoint only passes on.
	Script *Script
	line   line
	// statement is the outermost one of the script that holds the command.
	statement statement

	// args is what the model of the program has made of Words. It is empty if there is no model.
	args arguments
	// vanished is the last word that an unset variable made into no argument at all.
	vanished *Word
}

// statement is a top-level statement, with the script that holds it.
type statement struct {
	*syntax.Stmt
	script *Script
}

// Statement returns the statement of the script that holds the command, or the zero Word.
func (c *Call) Statement() Word {
	if c.statement.Stmt == nil {
		return Word{}
	}
	return c.statement.script.WordOf(c.statement.Stmt)
}

// Name returns the program's name without its directory.
func (c *Call) Name() string {
	if len(c.Words) == 0 {
		return "the shell"
	}
	return path.Base(c.Words[0].Text)
}

// from returns the call that begins at a later word, as after exec or env.
func (c *Call) from(i int) *Call {
	return c.with(c.Words[i:])
}

// with returns the call of another command from the same place.
func (c *Call) with(words []Word) *Call {
	return &Call{Words: words, Script: c.Script, statement: c.statement, line: c.line}
}

func (c *Call) isFromRuntime() bool {
	return c.Script == nil && !c.line.inImage()
}
