package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

func (s *shell) pipe(cmd *syntax.BinaryCmd) status {
	pipe := &stream{}
	before, needed, changed, faults := s.fs, len(s.needed), len(s.changed), len(s.faults)
	left := s.inSubshell(func() status {
		s.stdout = pipe
		return s.stmt(cmd.X)
	})
	if s.end != running {
		return unsure
	}
	if left.ok == vfs.No && pipe.text == "" {
		pipe.origin = &vfs.Origin{Broken: true}
	}
	wroteFiles := len(s.changed) > changed
	pipe.drained = pipe.text == ""
	if cmd.Op == syntax.PipeAll {
		pipe.text = Unknown
	}
	// The two sides run at once, so the reader may see the files as they were.
	written := s.fs
	s.fs = before.Join(written)
	either, inputs, changed := s.fs, slices.Concat(s.needed[needed:], s.changed[changed:]), len(s.changed)
	asReader := func(run func() status) status {
		return s.inSubshell(func() status {
			s.stdin = pipe
			return run()
		})
	}
	right := asReader(func() status { return s.piped(cmd.Y) })
	drained := pipe.drained
	races := func(name string) bool {
		return slices.Contains(inputs, name) || slices.Contains(inputs, path.Dir(name)+"/*")
	}
	// A reader that leaves early may end the writer half-way.
	if slices.ContainsFunc(s.changed[changed:], races) || !drained && wroteFiles {
		s.faults = s.faults[:faults]
		return asReader(s.abandon) // A race, as in cat f | tee f.
	}
	if s.fs.Same(either) {
		s.fs = written
	}
	if !drained && left.ok == vfs.Yes {
		left = unsure
	}
	if s.pipefail && right.ok != vfs.No && left.ok != vfs.Yes {
		return status{ok: left.ok, fault: left.fault, refusal: left.refusal}
	}
	return right
}

// piped runs the last command of a pipeline. The pipeline as a whole heeds errexit, not the command.
func (s *shell) piped(stmt *syntax.Stmt) status {
	if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && !stmt.Negated {
		return s.redirected(stmt)
	}
	return s.stmt(stmt)
}

// substitute returns the output of $(...), and keeps its status for an assignment.
func (s *shell) substitute(list []*syntax.Stmt) (string, status) {
	output := &stream{}
	st := s.inSubshell(func() status {
		s.stdout = output
		if s.dialect != Dash {
			// bash drops errexit here, but not when it is called sh.
			s.errexit = s.errexit.And(vfs.Maybe)
		}
		if s.tested {
			s.tested, s.errexit = false, s.errexit.And(vfs.Maybe)
		}
		return s.stmts(list)
	})
	if len(list) == 1 && list[0].Cmd == nil {
		return Unknown, st // $(<file)
	}
	return strings.TrimRight(output.text, "\n"), st
}

// outputOf returns what <(...) prints. It runs beside its reader, which may not yet see what it does to files.
func (s *shell) outputOf(list []*syntax.Stmt) stream {
	output, before := &stream{}, s.fs
	s.inSubshell(func() status {
		s.stdout, s.guarded = output, true
		return s.stmts(list)
	})
	if !s.fs.Same(before) {
		s.fs, s.concurrent = before.Join(s.fs), true
	}
	return *output
}
