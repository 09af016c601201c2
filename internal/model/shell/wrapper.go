package shell

import (
	"slices"
	"strings"
)

// isInit reports whether a program only runs its arguments as a child, and reaps orphans.
func isInit(name string) bool {
	return lists().Inits[name] != nil
}

// wrapped returns the command that a wrapper such as env or tini runs, or nil.
func wrapped(c *Call) *Call {
	i := 1
	skip := func(accepts func(string) bool) {
		for i < len(c.Words) && !c.Words[i].maySplit && accepts(c.Words[i].Text) {
			i++
		}
	}
	switch name := c.Name(); {
	case isInit(name):
		skip(func(arg string) bool { return arg == "--" || slices.Contains(lists().Inits[name], arg) })
	case name == "env":
		skip(func(arg string) bool {
			// env also takes names that a shell would not, such as discovery.type.
			variable, _, assigns := strings.Cut(arg, "=")
			return assigns && Known(variable) && !strings.HasPrefix(variable, "-")
		})
	case name != "nohup":
		return nil
	}
	if i == len(c.Words) || c.Words[i].IsOption() || !Known(c.Words[i].Text) {
		return nil
	}
	return c.from(i)
}

// Unwrapped returns a command line without the wrappers that lead it.
func Unwrapped(argv []Word) []Word {
	c := &Call{Words: argv}
	for len(c.Words) > 0 && wrapped(c) != nil {
		c = wrapped(c)
	}
	return c.Words
}

func (s *shell) executeWrapped(c *Call) status {
	inner := wrapped(c)
	sub := s.wrapper()
	for _, arg := range c.Words[1 : len(c.Words)-len(inner.Words)] {
		if name, text, assigns := strings.Cut(arg.Text, "="); assigns {
			sub.vars.own()[name] = variable{text: text, exported: true}
		}
	}
	return sub.executeFromWrapper(inner)
}

// wrapper returns the state of a program that is about to execute another in its own place.
func (s *shell) wrapper() *shell {
	sub := s.subshell()
	sub.outermost = s.outermost
	return sub
}

// executeFromWrapper is execute, but hands a file without #! to sh, as wrappers do and the runtime does not.
func (s *shell) executeFromWrapper(c *Call) status {
	if program, fault := s.find(c.Words[0]); fault == nil && lacksShebang(program) {
		return s.runUnknown(c)
	}
	return s.execute(c)
}
