package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// builtin returns the shell's own command of that name, or nil.
func builtin(name string) func(*shell, *Call) status {
	switch name {
	case ":", "true":
		return func(*shell, *Call) status { return success }
	case "false":
		return func(*shell, *Call) status { return failure }
	case "ulimit", "hash", "kill", "wait", "jobs", "times", "bg":
		return (*shell).harmless
	case "echo", "printf", "pwd", "test", "[":
		return func(s *shell, c *Call) status { return s.newTool(c).run(model(name)) }
	case "cd":
		return (*shell).cd
	case "set":
		return (*shell).setBuiltin
	case "unset":
		return (*shell).unsetBuiltin
	case "shift":
		return (*shell).shift
	case "umask":
		return (*shell).setUmask
	case "read":
		return (*shell).readBuiltin
	case "trap":
		return (*shell).trap
	case "exit", "return":
		return (*shell).leave
	case "break", "continue":
		return (*shell).leaveLoop
	case "eval":
		return (*shell).eval
	case ".", "source":
		return (*shell).source
	case "exec":
		return (*shell).exec
	case "command", "type":
		return (*shell).commandBuiltin
	}
	if slices.Contains(lists().UnfollowedBuiltins, name) {
		return func(s *shell, _ *Call) status { return s.abandon() }
	}
	return nil
}

// IsBuiltin reports whether a name is a command that only a shell has.
func IsBuiltin(name string) bool {
	switch name {
	case "export", "local", "readonly":
		return true
	case "kill":
		return false
	}
	return model(name) == nil && builtin(name) != nil
}

func (s *shell) harmless(*Call) status {
	s.wait()
	s.print(Unknown)
	return unsure
}

func (s *shell) cd(c *Call) status {
	if len(c.Words) != 2 || !c.Words[1].isOperand() {
		return s.abandon()
	}
	dir := path.Clean(s.absolute(c.Words[1].Text))
	place := s.fs.Resolve(dir, s.User)
	if s.shellsDifferOnParent(c.Words[1].Text, place) {
		return s.abandon()
	}
	if place.Is(vfs.Dir) == vfs.No && !place.Barred {
		return s.fail(Fault{Kind: NoDirectory, Call: c, Word: c.Words[1], Place: place})
	}
	enters := vfs.No
	if place.Node != nil {
		enters = place.Is(vfs.Dir).And(s.User.Can(vfs.Execute, place.Node))
	}
	if enters == vfs.No {
		return s.fail(Fault{Kind: Unreadable, Call: c, Word: c.Words[1], Place: place})
	}
	if !s.settle(enters) {
		return status{ok: vfs.No}
	}
	s.dir = dir
	return success
}

// shellsDifferOnParent reports whether a path has ".." after a link or a missing directory, so that it may not lead to cleaned.
func (s *shell) shellsDifferOnParent(name string, cleaned vfs.Place) bool {
	if !strings.Contains(name, "..") {
		return false
	}
	name = s.absolute(name)
	return s.dir == UnknownDir || cleaned.Path != s.fs.Resolve(name, nil).Path || cleaned.Exists() != s.fs.Resolve(name, s.User).Exists()
}

func (s *shell) unsetBuiltin(c *Call) status {
	for _, w := range c.Words[1:] {
		if !syntax.ValidName(w.Text) || w.Text == "IFS" || s.function(w.Text) != nil {
			return s.abandon()
		}
		s.vars.own()[w.Text] = variable{unset: true}
	}
	return success
}

func (s *shell) shift(c *Call) status {
	n, ok := count(c)
	if !ok || n > len(s.params) {
		return s.abandon()
	}
	s.params = s.params[n:]
	return success
}

// count reads the optional number after shift, break and continue.
func count(c *Call) (int, bool) {
	if len(c.Words) == 1 {
		return 1, true
	}
	n, ok := integer(c.Words[1].Text)
	return int(n), ok && n > 0 && len(c.Words) == 2
}

func (s *shell) setUmask(c *Call) status {
	if len(c.Words) != 2 {
		return s.harmless(c)
	}
	mask, err := strconv.ParseUint(c.Words[1].Text, 8, 9)
	if err != nil {
		return s.abandon()
	}
	s.umask = int64(mask)
	return success
}

func (s *shell) readBuiltin(c *Call) status {
	for _, w := range append(slices.Clip(c.Words[1:]), Word{Text: "REPLY"}) {
		if syntax.ValidName(w.Text) {
			s.set(w.Text, Unknown)
		}
	}
	s.stdin = stream{text: Unknown}
	return unsure
}

func (s *shell) trap(c *Call) status {
	if len(c.Words) < 3 || strings.HasPrefix(c.Words[1].Text, "-") {
		return s.abandon()
	}
	for _, signal := range c.Words[2:] {
		switch strings.TrimPrefix(signal.Text, "SIG") {
		case "EXIT", "0":
			s.onExit = &c.Words[1]
		case "TERM", "INT", "HUP", "QUIT", "1", "2", "3", "15":
			// dash refuses the SIG prefix.
			s.assumedSuccess = s.assumedSuccess || strings.HasPrefix(signal.Text, "SIG")
		default:
			return s.abandon()
		}
	}
	return success
}

// leave runs exit and return.
func (s *shell) leave(c *Call) status {
	if len(c.Words) > 1 && c.Words[1].Source() != "$?" {
		code, known := integer(c.Words[1].Text)
		switch {
		case !known || code < 0 || code > 255:
			s.last = unsure
		case code == 0:
			s.last = success
		default:
			s.last = status{ok: vfs.No, code: int(code), fault: s.reason}
		}
	}
	if s.jump = exiting; c.Name() == "return" {
		if s.shadowed == nil {
			return s.abandon()
		}
		s.jump = returning
	}
	return s.last
}

func (s *shell) leaveLoop(c *Call) status {
	n, ok := count(c)
	if !ok || n > s.loops {
		return s.abandon()
	}
	if s.jump, s.levels, s.last = breaking, n, success; c.Name() == "continue" {
		s.jump = continuing
	}
	return success
}

func (s *shell) eval(c *Call) status {
	if len(c.Words) != 2 || !Known(c.Words[1].Text) {
		return s.abandon()
	}
	return s.include(c.Words[1])
}

// include runs text in this shell. Shells differ on what a syntax error in it ends.
func (s *shell) include(text Word) status {
	if !s.spend(len(text.Text)/parsedPerStep) || !s.Cache.parse(text.Text).IsWhole() {
		return s.abandon()
	}
	return s.runScript(s.load(text, nil))
}

func (s *shell) source(c *Call) status {
	// A bare name is looked for on PATH.
	if len(c.Words) != 2 || !Known(c.Words[1].Text) || !strings.Contains(c.Words[1].Text, "/") {
		return s.abandon()
	}
	text, st := s.scriptFile(c, c.Words[1])
	switch {
	case st.ok == vfs.No && s.settle(vfs.Is(s.dialect == Dash || s.dialect == Ash).Or(vfs.Maybe)):
		// bash goes on, unless it is called sh.
		s.jump, s.last = exiting, st
	case st.ok == vfs.Yes:
		return s.include(text)
	case st.ok != vfs.No:
		return s.abandon()
	}
	return st
}

func (s *shell) exec(c *Call) status {
	if len(c.Words) == 1 {
		return success
	}
	if strings.HasPrefix(c.Words[1].Text, "-") || s.onExit != nil {
		return s.abandon()
	}
	s.last = s.execute(c.from(1))
	s.jump = exiting
	return s.last
}

func (s *shell) commandBuiltin(c *Call) status {
	switch {
	case c.Name() == "type" && len(c.Words) == 2:
		defer s.print(Unknown)
		return s.locate(c, c.Words[1], true)
	case len(c.Words) == 3 && c.Words[1].Text == "-v":
		return s.locate(c, c.Words[2], true)
	case c.Name() == "type" || len(c.Words) == 1:
	case builtin(c.Words[1].Text) == nil && !strings.HasPrefix(c.Words[1].Text, "-"):
		return s.execute(c.from(1))
	}
	return s.abandon()
}
