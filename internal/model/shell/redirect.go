package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// output is a file that a statement's output goes to.
type output struct {
	word Word
	// path is resolved when the file is opened, since the command may change directory.
	path   string
	stream *stream
}

// redirected runs a statement's command with its redirections.
func (s *shell) redirected(stmt *syntax.Stmt) (ended status) {
	defer func(outer line) { s.line = outer }(s.line)
	s.moveTo(stmt.Pos())
	simple, isSimple := stmt.Cmd.(*syntax.CallExpr)
	s.substituted = nil
	if !isSimple && len(stmt.Redirs) == 0 && !s.stopped() {
		return s.command(stmt.Cmd)
	}
	call := s.newCall()
	if isSimple {
		call.Words, call.vanished = s.words(simple.Args)
	}
	if s.stopped() {
		return s.last
	}
	if s.recorder != nil && len(call.Words) > 0 {
		defer s.record(call)(&ended)
	}
	run := func() status {
		if isSimple {
			return s.simple(simple, call)
		}
		return s.command(stmt.Cmd)
	}
	if len(stmt.Redirs) == 0 {
		return run()
	}
	if len(call.Words) == 1 && call.Name() == "exec" {
		return s.redirectShell(stmt.Redirs)
	}
	return s.withRedirections(stmt, call, run)
}

func (s *shell) withRedirections(stmt *syntax.Stmt, call *Call, run func() status) status {
	_, isSimple := stmt.Cmd.(*syntax.CallExpr)
	stdin, stdout, open, guarded := s.stdin, s.stdout, s.outputs, s.guarded
	defer func() { s.stdin, s.stdout, s.outputs, s.guarded = stdin, stdout, open, guarded }()
	opener, needed := s.newTool(call), len(s.needed)
	outputs := opener.open(stmt.Redirs)
	if slices.ContainsFunc(s.needed[needed:], func(input string) bool { return slices.Contains(s.outputs, input) }) {
		return s.abandon() // The input is emptied, or grows, before it is read.
	}
	opened := opener.finish()
	switch {
	case s.jump == exiting && (s.dialect.mayBeBash() || slices.ContainsFunc(stmt.Redirs, hasDocument)):
		// A bad expansion in a here-document, or under bash in any redirection, may fail only the command.
		s.jump = none
		return s.abandon()
	case s.stopped():
		return s.last
	case opened.ok == vfs.No:
		return s.failRedirection(opened, isSimple, call)
	case opened.ok == vfs.Maybe && s.redirectionMayExit(isSimple, call) != vfs.No && !s.choose():
		return s.failRedirection(status{ok: vfs.No}, isSimple, call)
	case opened.ok == vfs.Maybe:
		s.assume(opened)
	}
	needed, changed, faults := len(s.needed), len(s.changed), len(s.faults)
	st := run()
	for _, out := range outputs {
		touches := func(name string) bool { return linux.Within(out.path, name) }
		if out.path != "" && (slices.Contains(s.needed[needed:], out.path) || slices.ContainsFunc(s.changed[changed:], touches)) {
			s.faults = s.faults[:faults]
			return s.abandon() // The command reads or moves the file that takes its output.
		}
		s.fill(out, st)
	}
	if opened.ok == vfs.Maybe && s.end == running {
		return s.perhaps(opener.before, st)
	}
	return st
}

// redirectionMayExit reports whether the shell ends when a command's redirection fails, apart from what set -e does for a simple command.
// It does for a special builtin, except under bash. Shells and versions differ on whether set -e applies to a compound command.
func (s *shell) redirectionMayExit(isSimple bool, c *Call) vfs.Truth {
	switch {
	case !isSimple:
		return s.errexit.And(vfs.Is(!s.tested)).And(vfs.Maybe)
	case slices.Contains(lists().SpecialBuiltins, c.Name()):
		return vfs.Is(!s.dialect.mayBeBash()).Or(vfs.Maybe)
	}
	return vfs.No
}

func (s *shell) failRedirection(st status, isSimple bool, c *Call) status {
	if s.settle(s.redirectionMayExit(isSimple, c)) {
		s.jump, s.last = exiting, st
	}
	return st
}

func hasDocument(r *syntax.Redirect) bool { return r.Hdoc != nil }

// redirectShell runs exec without a command. It follows the redirections that only rearrange the container's log.
func (s *shell) redirectShell(redirects []*syntax.Redirect) status {
	for _, r := range redirects {
		target, descriptor := r.Word.Lit(), descriptorOf(r, 1)
		toLog := r.Op == syntax.DplOut && (target == "2" || target == "1" && s.stdout == s.log)
		switch toNowhere := r.Op == syntax.RdrOut && target == "/dev/null"; {
		case descriptor > 2 && (toLog || toNowhere):
			s.logDescriptors |= 1 << descriptor
		case toLog && s.stdout == s.log && descriptor > 0:
		default:
			return s.abandon()
		}
	}
	return success
}

// descriptorOf returns the number before a redirection, or -1 if that is not one digit.
func descriptorOf(r *syntax.Redirect, otherwise int) int {
	if r.N == nil {
		return otherwise
	}
	return digit(r.N.Value)
}

func digit(text string) int {
	if len(text) != 1 {
		return -1
	}
	return strings.Index("0123456789", text)
}

// perhaps returns the status of a step that may have failed before it did anything.
func (s *shell) perhaps(before vfs.FS, st status) status {
	ifOK := s.fs
	if st.ifOK != nil && s.fs.Same(*st.either) {
		ifOK = *st.ifOK
	}
	either := before.Join(s.fs)
	s.fs = either
	if st.ok == vfs.No {
		return st
	}
	return status{either: &either, ifOK: &ifOK}
}

// open performs redirections, and returns the files that take output.
func (t *tool) open(redirects []*syntax.Redirect) (outputs []output) {
	for _, r := range redirects {
		switch descriptor := descriptorOf(r, 1); r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			t.feed(r, stream{text: t.hereDocument(r)})
		case syntax.WordHdoc:
			t.feed(r, stream{text: t.text(r.Word) + "\n"})
		case syntax.RdrIn:
			t.feed(r, t.openInput(r.Word))
		case syntax.DplOut:
			t.duplicate(descriptor, digit(t.text(r.Word)))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
			outputs = append(outputs, t.openOutput(r, descriptor == 1, descriptor == 2))
		case syntax.RdrAll, syntax.AppAll:
			if t.dialect != Bash && t.dialect != Ash {
				// dash runs the command in the background, and goes on.
				t.abandon()
			}
			outputs = append(outputs, t.openOutput(r, true, true))
		default:
			t.abandon()
		}
		if t.fault != nil || t.stopped() {
			break
		}
	}
	return outputs
}

// feed makes a stream the command's input, unless the redirection is of another descriptor, as in 3<file.
func (t *tool) feed(r *syntax.Redirect, input stream) {
	if descriptorOf(r, 0) == 0 {
		t.stdin = &input
	}
}

// lacksSockets reports a fault for /dev/tcp, which is no file: bash opens a socket in its place.
func (t *tool) lacksSockets(w Word) bool {
	lacks := strings.HasPrefix(w.Text, "/dev/tcp/") && !t.dialect.mayBeBash()
	if lacks {
		t.report(Fault{Kind: Unsupported, Word: w, Detail: "/dev/tcp"})
	}
	return lacks
}

func (t *tool) openInput(node *syntax.Word) stream {
	if source, ok := node.Parts[0].(*syntax.ProcSubst); ok && len(node.Parts) == 1 && source.Op == syntax.CmdIn {
		return t.outputOf(source.Stmts)
	}
	w := t.word(node)
	if t.lacksSockets(w) {
		return stream{}
	}
	if t.look(w, true).Is(vfs.Dir) == vfs.Yes {
		t.abandon() // It opens, and fails only the command that reads it.
		return stream{}
	}
	return t.read(w)
}

func (t *tool) duplicate(from, to int) {
	switch {
	case from == 2 && to == 1:
		t.print(Unknown)
		t.guarded = t.guarded || t.stdout.origin == discarded
	case from == 1 && (to == 2 || to > 2 && t.logDescriptors&(1<<to) != 0):
		t.stdout = t.log
	default:
		t.abandon()
	}
}

// discarded marks the stream into /dev/null.
var discarded = &vfs.Origin{}

func (t *tool) openOutput(r *syntax.Redirect, takesOutput, takesErrors bool) output {
	out := output{word: t.word(r.Word), stream: &stream{}}
	if takesOutput {
		t.stdout = out.stream
	}
	if isDevice(out.word.Text) {
		// Whoever hides a command's complaints expects them.
		t.guarded = t.guarded || takesErrors && out.word.Text == "/dev/null"
		out.stream.origin = discarded
		if out.word.Text != "/dev/null" && !t.lacksSockets(out.word) {
			t.doubt()
		}
		return out
	}
	if takesErrors || !takesOutput {
		out.stream.text = Unknown
	}
	if place, ok := t.place(out.word); ok && t.write(out.word, place, stream{}, r.Op == syntax.AppOut || r.Op == syntax.AppAll) {
		out.path, t.outputs = place.Path, append(slices.Clip(t.outputs), place.Path)
	}
	return out
}

func isDevice(name string) bool {
	return strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") || strings.HasPrefix(name, "/proc/")
}

// fill puts what a command printed into the file that was opened for it.
func (s *shell) fill(out output, st status) {
	if out.path == "" || s.end != running {
		return
	}
	printed := *out.stream
	if st.ok == vfs.Maybe {
		printed.text = Unknown
	}
	if place := s.fs.Resolve(out.path, nil); place.Is(vfs.Dir) != vfs.Yes && place.Node != nil {
		s.fs = s.fs.Put(place, appended(place.Node, printed))
	}
}

func appended(file *vfs.Node, more stream) *vfs.Node {
	if more.origin == nil && (more.text == "" || file.Content == nil) {
		return file
	}
	return file.With(func(n *vfs.Node) {
		if more.origin != nil {
			n.Origin = more.origin
		}
		n.Content = nil
		if file.Content != nil && Known(more.text) && len(file.Content.Text) < maxText {
			n.Content = &vfs.Content{Text: file.Content.Text + more.text}
		}
	})
}

var leadingTabs = memo.Regexp(`(?m)^\t+`)

func (s *shell) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	text := r.Hdoc.Lit()
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		x := expansion{shell: s}
		x.parts(r.Hdoc.Parts, true)
		text = x.joined(false)
		if strings.Contains(s.script.WordOf(r.Hdoc).Text, `\"`) {
			return Unknown
		}
	}
	if r.Op == syntax.DashHdoc {
		return leadingTabs().ReplaceAllString(text, "")
	}
	return text
}
