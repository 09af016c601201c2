package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// simple runs a simple command whose words are expanded.
func (s *shell) simple(cmd *syntax.CallExpr, c *Call) status {
	if len(c.Words) == 0 {
		for _, assignment := range cmd.Assigns {
			s.assign(assignment)
		}
		if s.stopped() {
			return s.last
		}
		if s.substituted != nil {
			return *s.substituted
		}
		return success
	}
	name := c.Words[0].Text
	f := s.function(name)
	for _, assignment := range cmd.Assigns {
		if s.assignmentsMayLast(name) {
			defer s.forget(assignment.Name.Value)
		} else {
			defer s.restore(assignment.Name.Value, s.saved(assignment.Name.Value))
		}
		s.assign(assignment)
		s.export(assignment.Name.Value)
	}
	if s.stopped() {
		return s.last
	}
	s.installed = nil
	s.noteLiteralBraces(cmd, c)
	switch own := builtin(name); {
	case !Known(name) && !strings.Contains(name, "/") && !c.InImage():
		return s.abandon() // It may be a builtin or a function. In an image's script it is taken for a program.
	case f != nil:
		return s.callFunction(f, c.Words[1:])
	case s.dialect.lacksBuiltin(name):
		return s.fail(Fault{Kind: Unsupported, Call: c, Word: c.Words[0], Detail: name})
	case own != nil:
		return own(s, c)
	}
	return s.execute(c)
}

// assignmentsMayLast reports whether shells differ on whether assignments before a command outlive it.
func (s *shell) assignmentsMayLast(name string) bool {
	if s.function(name) != nil {
		return s.dialect != Bash || s.posix
	}
	return name != "exec" && slices.Contains(lists().SpecialBuiltins, name)
}

// noteLiteralBraces records {a,b} in a path, which this shell takes for a file's name.
func (s *shell) noteLiteralBraces(cmd *syntax.CallExpr, c *Call) {
	if s.dialect.mayBeBash() || !slices.Contains([]string{"mkdir", "cp", "mv", "touch", "chmod", "chown"}, c.Name()) {
		return
	}
	for _, node := range cmd.Args {
		if s.splitBraces(node) != nil {
			s.fail(Fault{Kind: Unsupported, Call: c, Word: s.script.WordOf(node), Detail: "brace expansion"})
		}
	}
}
