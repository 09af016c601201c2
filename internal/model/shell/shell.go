package shell

import (
	"maps"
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
	script  *Script
	// statement is the outermost one that is running.
	statement *Word

	vars variables
	// shadowed holds what the running function's local variables hide.
	shadowed map[string]*variable
	funcs    []function // the newest last
	params   []Word
	// name is $0.
	name string
	// repeats is set where one word may stand for another value each time it runs.
	repeats bool
	dir     string
	umask   int64
	onExit  *Word

	errexit                   vfs.Truth
	nounset, pipefail, noglob bool

	stdin  stream
	stdout *stream
	// outputs are the files that redirections hold open.
	outputs []string

	// outermost is set when this shell's exit is the container's.
	outermost bool
	// tested is set within a condition, where set -e does not apply. guarded says that the script expects a failure here.
	tested, guarded bool
	// reason is the fault that led into the running branch.
	reason *Fault
	last   status
	// substituted is the status of the last $(...) of the running command.
	substituted *status

	jump  jump
	loops int
	// levels counts the loops that a break or continue still has to leave.
	levels int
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
	// drained, for a pipe, is set once a tool has read it to its end.
	drained *bool
}

// drain returns all of the shell's input.
func (s *shell) drain() stream {
	if s.stdin.drained != nil {
		*s.stdin.drained = true
	}
	return s.stdin
}

// status is how a command ended.
type status struct {
	ok vfs.Truth
	// code is that of a failure, or 0 if it is not known.
	code  int
	fault *Fault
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
		trace: t, User: t.User, name: Unknown, vars: variables{environment: t.Env.Vars}, dir: t.Dir, umask: 0o022, errexit: vfs.No,
		stdin: stream{text: Unknown}, stdout: t.log, outermost: true, last: success,
	}
}

// subshell returns a copy of the shell whose variables and directory are its own.
func (s *shell) subshell() *shell {
	sub := *s
	sub.vars.borrowed, sub.shadowed = true, maps.Clone(s.shadowed)
	sub.outermost, sub.onExit, sub.loops = false, nil, 0
	s.spend(len(s.vars.changed) / namesPerStep)
	return &sub
}

// child returns a new shell process, which inherits only the environment.
func (s *shell) child(dialect Dialect) *shell {
	s.spend(len(s.vars.changed) / namesPerStep)
	c := newShell(s.trace)
	c.dialect, c.vars, c.dir, c.umask, c.stdin, c.stdout = dialect, s.vars.exported(), s.dir, s.umask, s.stdin, s.stdout
	c.User, c.outermost, c.guarded = s.User, s.outermost && s.script == nil, s.guarded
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
		return
	}
	s.spend(len(text) / bytesPerStep)
	if s.stdout.text += text; len(s.stdout.text) > maxText {
		s.stdout.text = Unknown
	}
}
