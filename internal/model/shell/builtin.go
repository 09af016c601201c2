package shell

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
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
	case "shopt":
		return (*shell).shopt
	case "getopts":
		return (*shell).getopts
	case "shift":
		return (*shell).shift
	case "umask":
		return (*shell).setUmask
	case "read":
		return (*shell).readBuiltin
	case "trap":
		return (*shell).trap
	}
	return controlBuiltin(name)
}

// controlBuiltin returns a builtin that leaves a script or runs other commands, or nil.
func controlBuiltin(name string) func(*shell, *Call) status {
	switch name {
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

func (s *shell) harmless(c *Call) status {
	if c.Name() == "wait" {
		s.pauses++
	}
	s.wait()
	s.print(Unknown)
	return unsure
}

func (s *shell) cd(c *Call) status {
	if len(c.Words) != 2 || !c.Words[1].isOperand() || s.searchesCDPath(c.Words[1].Text) {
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
	if _, assigned := s.vars.find("PWD"); assigned {
		s.set("PWD", s.pwd())
	}
	return success
}

func (s *shell) searchesCDPath(dir string) bool {
	return !path.IsAbs(dir) && s.vars.get("CDPATH").text != ""
}

// pwd returns the working directory as a script sees it.
func (s *shell) pwd() string {
	return strings.Replace(s.dir, UnknownDir, Unknown, 1)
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
		prefix, isPrefix := strings.CutSuffix(w.Text, Unknown)
		switch {
		case w.Text == "-v":
		case isPrefix && syntax.ValidName(prefix):
			for _, name := range s.vars.names() {
				if strings.HasPrefix(name, prefix) {
					s.forget(name)
				}
			}
		case w.Text == "IFS":
			s.set(w.Text, defaultIFS) // Words are split as by default.
		case !syntax.ValidName(w.Text) || s.function(w.Text) != nil:
			return s.abandon()
		default:
			s.vars.own()[w.Text] = variable{unset: true}
		}
	}
	return success
}

func (s *shell) shift(c *Call) status {
	n, ok := count(c)
	if isZero := len(c.Words) == 2 && c.Words[1].Text == "0"; isZero {
		return success
	}
	switch {
	case !ok:
		return s.abandon()
	case anyMaySplit(s.params[:min(n, len(s.params))]):
		s.params, s.assumedSuccess = anyWords, true
		return unsure
	case n <= len(s.params):
		s.params = s.params[n:]
		return success
	case s.dialect == Bash && !s.posix:
		return failure
	}
	return s.abandon() // dash exits.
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
	if len(c.Words) == 1 {
		s.print(fmt.Sprintf("%04o\n", s.umask))
		return success
	}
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

// getopts is followed only as far as a script that is given no option.
func (s *shell) getopts(c *Call) status {
	noOption := len(s.params) == 0 || s.params[0].isOperand()
	if _, moved := s.vars.find("OPTIND"); len(c.Words) != 3 || !noOption || moved {
		return s.abandon()
	}
	s.set("OPTIND", "1")
	s.forget(c.Words[2].Text)
	return failure
}

func (s *shell) trap(c *Call) status {
	if len(c.Words) < 3 || c.Words[1].IsOption() && c.Words[1].Text != "-" {
		return s.abandon()
	}
	for _, signal := range c.Words[2:] {
		switch strings.TrimPrefix(signal.Text, "SIG") {
		case "EXIT", "0":
			if s.onExit = &c.Words[1]; s.onExit.Text == "-" {
				s.onExit = nil
			}
		case "ERR":
			// Under set -e, an image's handler is taken to report the failure that ends the script.
			if s.dialect != Bash || s.errexit != vfs.Yes || !c.InImage() {
				return s.abandon()
			}
		case "TERM", "INT", "HUP", "QUIT", "USR1", "USR2", "ABRT", "WINCH", "1", "2", "3", "15":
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
		case s.reason.fault != nil:
			s.last = status{ok: vfs.No, code: int(code), fault: s.reason.fault}
		default:
			s.last = status{ok: vfs.No, code: int(code), refusal: s.refusalAt(c)}
		}
	}
	s.jump = exiting
	if c.Name() == "return" {
		if len(s.callers) == 0 {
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
	s.jump, s.levels, s.last = breaking, n, success
	if c.Name() == "continue" {
		s.jump = continuing
	}
	return success
}

// eval takes unknown text within its script for data, like the value of a variable.
func (s *shell) eval(c *Call) status {
	if len(c.Words) == 1 {
		return success
	}
	text := c.Words[1]
	for _, w := range c.Words[2:] {
		text = text.part(text.Text + " " + w.Text)
	}
	if anyMaySplit(c.Words) || strings.HasPrefix(strings.TrimSpace(text.Text), Unknown) {
		return s.abandon()
	}
	return s.include(text, "")
}

// include runs text in this shell. Shells differ on what a syntax error in it ends.
func (s *shell) include(text Word, file string) status {
	if !s.spend(len(text.Text)/parsedPerStep) || !s.Cache.parse(text.Text).IsWhole() {
		return s.abandon()
	}
	return s.runScript(s.load(text, file, nil))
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
		return s.includeFile(text, c.Words[1].Text)
	case st.ok != vfs.No:
		return s.abandon()
	}
	return st
}

// sourced stands among a shell's callers for a file that it is sourcing.
const sourced = "source"

// includeFile runs a sourced file, which return leaves.
func (s *shell) includeFile(text Word, file string) status {
	callers := s.callers
	s.callers = append(slices.Clip(callers), sourced)
	st := s.include(text, file)
	s.callers = callers
	if s.jump == returning {
		s.jump = none
	}
	return st
}

func (s *shell) exec(c *Call) status {
	if len(c.Words) == 1 && c.InImage() {
		return s.abandon() // The script expects a command, so something that the model cannot see may give it one.
	}
	if len(c.Words) == 1 {
		return success
	}
	// Shells differ on these options. Any other is an error, or else the name of a program.
	if first := c.Words[1].Text; first == "--" || execOption().MatchString(first) {
		return s.abandon()
	}
	handler := s.onExit
	s.onExit, s.replaced = nil, true
	if s.last = s.execute(c.from(1)); handler != nil && s.last.fault != nil {
		return s.abandon() // If the program could not be started, the trap still runs.
	}
	s.jump = exiting
	return s.last
}

var execOption = memo.Regexp(`^-[acl]`)

func (s *shell) commandBuiltin(c *Call) status {
	switch {
	case c.Name() == "type" && len(c.Words) == 2:
		defer s.print(Unknown)
		return s.locate(c, c.Words[1], true)
	case len(c.Words) == 3 && c.Words[1].Text == "-v":
		return s.locate(c, c.Words[2], true)
	case c.Name() == "type" || len(c.Words) == 1:
	case builtin(c.Words[1].Text) == nil && !c.Words[1].IsOption():
		return s.execute(c.from(1))
	}
	return s.abandon()
}
