package shell

import (
	"slices"
	"strings"
	"unicode"

	"github.com/podmend/podmend/internal/model/vfs"
)

// Input is something that a script has read, and that a manifest can set.
type Input struct {
	// Name is that of an environment variable, or else Arguments or UserID.
	Name string
	// Empty is set for a variable that is known to be unset or empty.
	Empty bool
}

// The inputs that are no variables.
const (
	Arguments = "$@"
	UserID    = "id -u"
)

// reason is why the running branch was taken.
type reason struct {
	// fault made the condition fail, or one around it.
	fault *Fault
	// inputs are what the condition read.
	inputs []Input
	// guessed is set when the condition was unknown.
	guessed bool
	// logged and pauses are the length of the log and the count of pauses when the branch began.
	logged, pauses int
}

// because runs a branch that a condition chose, so that an exit in it can name what is behind it.
func (s *shell) because(condition reason, branch func() status) status {
	outer := s.reason
	defer func() { s.reason = outer }()
	if ownCause := s.line.inImage() && len(condition.inputs) > 0; condition.fault == nil && !ownCause {
		condition.fault = outer.fault
	}
	if len(condition.inputs) == 0 {
		condition.inputs, condition.guessed = outer.inputs, condition.guessed || outer.guessed
	}
	condition.logged, condition.pauses = len(s.logged), s.pauses
	s.reason = condition
	return branch()
}

// noteRead records that the script reads a parameter. By custom a name in lower case is the
// script's own, and stands for the input that its value came from.
func (s *shell) noteRead(name, value string) {
	switch v := s.vars.get(name); {
	case isPositional(name):
		if !s.inFunction() {
			s.inputs = append(s.inputs, Input{Name: Arguments})
		}
	case name == "EUID" || name == "UID":
		s.inputs = append(s.inputs, Input{Name: UserID})
	case v.lacks != "" && value == "":
		s.inputs = append(s.inputs, Input{Name: v.lacks, Empty: true})
	case strings.ContainsFunc(name, unicode.IsUpper) && !strings.ContainsFunc(name, unicode.IsLower) && v.from.Name != UserID:
		s.inputs = append(s.inputs, Input{Name: name, Empty: value == ""})
	case v.from.Name != "":
		s.inputs = append(s.inputs, v.from)
	}
}

// refusal is an exit or return with a status that is not 0, and which no fault explains.
type refusal struct {
	reason
	call   *Call
	user   *vfs.User
	fs     vfs.FS
	dir    string
	logged []string
}

// refusalAt returns nil for an exit that may only report that the server has ended.
func (s *shell) refusalAt(c *Call) *refusal {
	if s.pauses > s.reason.pauses || s.blocked {
		return nil
	}
	logged := s.logged[min(s.reason.logged, len(s.logged)):]
	return &refusal{reason: s.reason, call: c, user: s.User, fs: s.fs, dir: s.dir, logged: logged}
}

// isLike reports whether one refusal can stand for another. Those after an unknown condition all say as little.
func (r *refusal) isLike(other *refusal) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.guessed == other.guessed && (r.guessed || r.call.line == other.call.line)
}

// refusing returns the path whose refusal is why a command cannot succeed, or nil.
func refusing(traces []*trace) *trace {
	refuses := func(t *trace) bool {
		return t.status.refusal != nil && !slices.ContainsFunc(t.faults, mayMisleadScript)
	}
	if i := slices.IndexFunc(traces, func(t *trace) bool { return refuses(t) && !t.status.refusal.guessed }); i >= 0 {
		return traces[i]
	}
	if slices.ContainsFunc(traces, func(t *trace) bool { return !refuses(t) }) {
		return nil
	}
	return traces[0]
}

// mayMisleadScript reports whether a failed step may have left a value empty, which the script then refuses.
func mayMisleadScript(f *Fault) bool {
	return !f.Guarded && slices.Contains([]FaultKind{NotFound, Unsupported, NoSource, Unreadable}, f.Kind)
}

func (r *refusal) fault() *Fault {
	f := &Fault{Kind: Refused, Call: r.call, Word: r.call.Words[0], User: r.user, FS: r.fs, Dir: r.dir, Fatal: true}
	for _, input := range r.inputs {
		if !r.guessed && !slices.Contains(f.Inputs, input) {
			f.Inputs = append(f.Inputs, input)
		}
	}
	for line := range strings.Lines(strings.Join(r.logged, "")) {
		// A line without a letter is a rule or a gap.
		if line = strings.TrimSpace(line); strings.ToLower(line) != strings.ToUpper(line) {
			f.Detail = line
			break
		}
	}
	return f
}
