package shell

import (
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// shell is the state of one shell process, on one path.
type shell struct {
	*trace
	// User hides the process's, since a script may change user.
	User    *vfs.User
	dialect Dialect
	// posix is set for a shell that was called sh, as bash then follows POSIX more closely.
	posix  bool
	script *Script
	// statement is the outermost one that is running.
	statement statement
	line      line

	settings
	vars   variables
	funcs  []function // the newest last
	params []Word
	// callers names the running functions, the innermost last, with "source" for a sourced file.
	callers []string
	// locals are the running function's local variables.
	locals []local
	// name is $0. runsFile is set when that is the file which the shell reads.
	name     string
	runsFile bool
	// repeats is set where one word may stand for another value each time it runs.
	repeats bool

	stdin, stdout *stream
	// outputs are the files that redirections hold open.
	outputs []string

	// outermost is set when this shell's exit is the container's. replaced is set once it runs exec.
	outermost, replaced bool
	// startedByImage is set for a process that a line of the image's scripts has started.
	startedByImage bool
	// tested is set within a condition, where set -e does not apply. guarded says that the script expects a failure here.
	tested, guarded bool
	reason          reason
	last            status
	// substituted is the status of the last $(...) of the running command.
	substituted *status

	jump  jump
	loops int
	// levels counts the loops that a break or continue still has to leave.
	levels int
}

// settings are what a script changes with cd, umask, trap, exec, set and shopt.
type settings struct {
	dir    string
	umask  int64
	onExit *Word
	// logDescriptors has a bit for each descriptor above 2 that leads to the log or to /dev/null.
	logDescriptors uint16

	errexit                              vfs.Truth
	nounset, pipefail, noglob, allexport bool
	nullglob, nocasematch                bool
}

// jump is a transfer of control that is under way.
type jump uint8

const (
	none jump = iota
	breaking
	continuing
	returning
	exiting
)

type function struct {
	name   string
	body   *syntax.Stmt
	script *Script
}

// function returns the function of a name, or nil.
func (s *shell) function(name string) *function {
	for i := range slices.Backward(s.funcs) {
		if s.funcs[i].name == name {
			return &s.funcs[i]
		}
	}
	return nil
}

// stream is what flows through a pipe or into a file.
type stream struct {
	text   string
	origin *vfs.Origin
	// drained is set once a tool has read it to its end, and byLine once read has taken a line from it.
	drained, byLine bool
}

// drain returns all of the shell's input.
func (s *shell) drain() stream {
	all := *s.stdin
	*s.stdin = stream{drained: true}
	if !Known(all.text) {
		s.stdin.text = Unknown
	}
	return all
}

// consumeInput lets a program read any part of the shell's input. The programs in a loop over lines are taken not to.
func (s *shell) consumeInput() {
	if !s.stdin.byLine {
		s.stdin.text, s.stdin.origin = Unknown, nil
	}
}

// status is how a command ended.
type status struct {
	ok vfs.Truth
	// code is that of a failure, or 0 if it is not known.
	code int
	// fault or refusal is why it failed, if that is known.
	fault   *Fault
	refusal *refusal
	// When ok is Maybe, the file system may be either of two; ifOK is the one after success.
	either, ifOK *vfs.FS
}

var (
	success = status{ok: vfs.Yes}
	failure = status{ok: vfs.No, code: 1}
	unsure  = status{}
)

func statusOf(ok vfs.Truth) status {
	if ok == vfs.No {
		return failure
	}
	return status{ok: ok}
}

func newShell(t *trace) *shell {
	return &shell{
		trace: t, User: t.User, name: Unknown, vars: variables{environment: t.Env.Vars},
		settings: settings{dir: t.Dir, umask: 0o022, errexit: vfs.No},
		stdin:    t.terminal, stdout: t.log, outermost: true, last: success,
	}
}

// newCall returns a command that stands where the shell is.
func (s *shell) newCall(words ...Word) *Call {
	return &Call{Words: words, Script: s.script, statement: s.statement, line: s.line}
}

func (s *shell) inFunction() bool {
	return slices.ContainsFunc(s.callers, func(name string) bool { return name != sourced })
}

// subshell returns a copy of the shell whose variables and directory are its own.
func (s *shell) subshell() *shell {
	sub := *s
	sub.becomeSubshell()
	return &sub
}

// inSubshell makes s its own subshell for one step, to its end. A copy on the heap would be much of a script's garbage.
func (s *shell) inSubshell(run func() status) status {
	parent := *s
	s.becomeSubshell()
	st := s.finish(run())
	*s = parent
	return st
}

func (s *shell) becomeSubshell() {
	s.vars.borrowed, s.locals, s.startedByImage = true, slices.Clip(s.locals), s.line.inImage()
	s.outermost, s.onExit, s.loops = false, nil, 0
	s.spend(len(s.vars.changed) / namesPerStep)
}

// child returns a new shell process, which inherits only the environment.
func (s *shell) child(dialect Dialect) *shell {
	s.spend(len(s.vars.changed) / namesPerStep)
	c := newShell(s.trace)
	c.dialect, c.vars, c.dir, c.umask, c.stdin, c.stdout = dialect, s.vars.exported(), s.dir, s.umask, s.stdin, s.stdout
	c.User, c.outermost, c.guarded = s.User, s.outermost && (s.script == nil || s.replaced), s.guarded
	c.line, c.startedByImage, c.logDescriptors = s.line, s.line.inImage(), s.logDescriptors
	return c
}

func (s *shell) stopped() bool {
	return s.jump != none || s.end != running
}

// abandon gives up on this path: from here on anything may happen.
func (s *shell) abandon() status {
	s.disturb()
	s.installed, s.end = nil, abandoned
	return unsure
}

// disturb lets an unknown program do whatever it can.
func (s *shell) disturb() {
	before := s.fs
	s.spend(s.weight())
	s.forgot = s.forgot || s.forks > 0
	s.fs, s.installed, s.result.RanUnknown = s.fs.Disturb("/", s.User, nil), &before, true
}

// wait lets time pass, in which any concurrent process may change files.
func (s *shell) wait() {
	if s.concurrent {
		s.disturb()
		s.installed = nil
	}
}

// decide settles whether a command succeeded, and keeps the answer for $?.
func (s *shell) decide(st status) status {
	switch {
	case st.ok != vfs.Maybe:
	case s.choose():
		st = s.assume(st)
	default:
		st = status{ok: vfs.No}
	}
	s.last = st
	return st
}

// assume takes a command of unknown status to have succeeded.
func (s *shell) assume(st status) status {
	if st.ifOK != nil && s.fs.Same(*st.either) {
		s.fs = *st.ifOK
	}
	return success
}

// absolute returns the path that a word names. It keeps a final slash and each "..".
func (s *shell) absolute(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return s.dir + "/" + name
}

func (s *shell) print(text string) {
	if s.stdout == s.log {
		s.logged = append(s.logged, text)
		return
	}
	s.spend(len(text) / bytesPerStep)
	if s.stdout.text += text; len(s.stdout.text) > maxText {
		s.stdout.text = Unknown
	}
}
