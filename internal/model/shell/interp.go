package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// runScript runs a script in this shell, line by line up to any syntax error.
func (s *shell) runScript(sc *Script) status {
	outer, outerStatement, at := s.script, s.statement, s.line
	defer func() { s.script, s.statement, s.line = outer, outerStatement, at }()
	s.script = sc
	st, refused := success, sc.rejection(s.dialect)
	for i, stmt := range sc.Stmts {
		s.moveTo(stmt.Pos())
		if refused.node != nil && refused.before == i {
			s.moveTo(refused.node.Pos())
			return s.refuse(refused)
		}
		s.statement = statement{stmt, sc}
		st = s.mergedStmt(stmt)
		if s.stopped() {
			return st
		}
	}
	if sc.Invalid != nil {
		s.moveTo(sc.Invalid.Pos)
		offset := int(sc.Invalid.Pos.Offset())
		return s.abort(Fault{Kind: Syntax, Word: sc.Word(offset, offset+1), Detail: sc.Invalid.Text})
	}
	if sc.unread {
		return s.abandon()
	}
	return st
}

// abort records a fault on which a shell exits, whatever guards it.
func (s *shell) abort(f Fault) status {
	if f.Call == nil {
		f.Call = s.newCall()
	}
	st := s.fail(f)
	s.jump, s.last = exiting, st
	return st
}

// finish ends the shell process.
func (s *shell) finish(st status) status {
	if s.jump == exiting {
		st = s.last
	}
	if handler := s.onExit; handler != nil && s.end == running {
		s.onExit, s.jump, s.outermost = nil, none, false
		if handled := s.runScript(s.load(*handler, "", nil)); s.jump == exiting {
			st = handled
		}
	}
	return s.contain(st)
}

func (s *shell) stmts(list []*syntax.Stmt) status {
	st := success
	for _, stmt := range list {
		st = s.mergedStmt(stmt)
		if s.stopped() {
			break
		}
	}
	return st
}

func (s *shell) stmt(stmt *syntax.Stmt) status {
	s.depth++
	defer func() { s.depth-- }()
	if !s.spend(1+len(stmt.Redirs)) || s.depth > maxDepth || stmt.Coprocess {
		return s.abandon()
	}
	var st status
	switch {
	case stmt.Background:
		s.concurrent = true
		s.wait()
		st = success
	case stmt.Negated:
		st, _ = s.condition(func() status { return s.redirected(stmt) })
		st.ok, st.code, st.refusal = st.ok.Not(), 0, nil
	default:
		st = s.redirected(stmt)
	}
	if s.stopped() {
		return s.last
	}
	s.last = st
	if !stmt.Negated && heedsErrexit(stmt.Cmd) {
		return s.checkErrexit(st)
	}
	return st
}

// heedsErrexit is false for compound commands, since set -e has already looked at their parts.
func heedsErrexit(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
	case *syntax.Block, *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause:
		return false
	}
	return true
}

func (s *shell) checkErrexit(st status) status {
	if st.ok == vfs.Yes || s.tested || s.errexit == vfs.No {
		return st
	}
	// Nothing else matters once the container has failed, so that path is not followed.
	if st.ok == vfs.Maybe && s.failureEndsContainer() {
		s.assumedSuccess, s.last = true, s.assume(st)
		return s.last
	}
	if st = s.decide(st); st.ok == vfs.No && s.settle(s.errexit) {
		s.jump = exiting
	}
	return st
}

func (s *shell) failureEndsContainer() bool {
	return s.errexit == vfs.Yes && s.outermost && s.onExit == nil
}

// survives settles whether a step gets past a doubt. A failure that would end the container is not followed.
func (s *shell) survives() bool {
	isCommand := s.outermost && (s.replaced || s.script == nil)
	if ends := isCommand || s.failureEndsContainer() && !s.tested; !ends {
		return s.choose()
	}
	s.assumedSuccess = true
	return true
}

// condition runs something whose failure the script expects, and settles its status.
func (s *shell) condition(run func() status) (status, reason) {
	tested, guarded, inputs, forks := s.tested, s.guarded, len(s.inputs), s.forks
	s.tested, s.guarded = true, true
	st := run()
	s.tested, s.guarded = tested, guarded
	if !s.stopped() {
		st = s.decide(st)
	}
	if st.refusal != nil {
		return st, st.refusal.reason
	}
	return st, reason{fault: st.fault, inputs: s.inputs[inputs:], guessed: s.forks > forks}
}

func (s *shell) command(cmd syntax.Command) status {
	switch cmd := cmd.(type) {
	case nil:
		return success
	case *syntax.BinaryCmd:
		return s.binary(cmd)
	case *syntax.Block:
		return s.stmts(cmd.Stmts)
	case *syntax.Subshell:
		return s.inSubshell(func() status { return s.stmts(cmd.Stmts) })
	case *syntax.IfClause:
		return s.ifClause(cmd)
	case *syntax.CaseClause:
		return s.caseClause(cmd)
	case *syntax.ForClause:
		return s.forClause(cmd)
	case *syntax.WhileClause:
		return s.whileClause(cmd)
	case *syntax.DeclClause:
		return s.declare(cmd)
	case *syntax.TestClause:
		return s.testClause(cmd)
	case *syntax.ArithmCmd:
		return s.arithmeticCommand(cmd)
	case *syntax.FuncDecl:
		// With bash's command_not_found_handle a missing program need not fail.
		if cmd.Name != nil && len(s.funcs) < maxEntries && cmd.Name.Value != "command_not_found_handle" {
			// A subshell may append to its parent's list: the parent never looks past its own end.
			s.funcs = append(s.funcs, function{cmd.Name.Value, cmd.Body, s.script})
			return success
		}
	}
	return s.abandon()
}

func (s *shell) binary(cmd *syntax.BinaryCmd) status {
	if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
		return s.pipe(cmd)
	}
	guarded := s.guarded
	left, why := s.condition(func() status {
		// `a && b` suspends errexit for a, but does not expect it to fail.
		s.guarded = guarded || cmd.Op == syntax.OrStmt
		return s.stmt(cmd.X)
	})
	if s.stopped() || (left.ok == vfs.Yes) != (cmd.Op == syntax.AndStmt) {
		return left
	}
	return s.because(why, func() status { return s.stmt(cmd.Y) })
}

func (s *shell) ifClause(clause *syntax.IfClause) status {
	if clause == nil {
		return success
	}
	if len(clause.Cond) == 0 {
		return s.stmts(clause.Then)
	}
	condition, why := s.condition(func() status { return s.stmts(clause.Cond) })
	return s.because(why, func() status {
		switch {
		case s.stopped():
			return condition
		case condition.ok == vfs.Yes:
			return s.stmts(clause.Then)
		default:
			return s.ifClause(clause.Else)
		}
	})
}

func (s *shell) caseClause(clause *syntax.CaseClause) status {
	inputs, forks := len(s.inputs), s.forks
	subject := s.text(clause.Word)
	for _, item := range clause.Items {
		matches := vfs.No
		for _, word := range item.Patterns {
			matches = matches.Or(s.match(s.pattern(word), subject))
		}
		if s.stopped() {
			return s.last
		}
		if s.settle(matches) {
			if item.Op != syntax.Break {
				return s.abandon()
			}
			why := reason{inputs: s.inputs[inputs:], guessed: s.forks > forks}
			return s.because(why, func() status { return s.stmts(item.Stmts) })
		}
	}
	return success
}

func (s *shell) callFunction(f *function, args []Word) status {
	script, params, locals, callers, loops, repeats := s.script, s.params, s.locals, s.callers, s.loops, s.repeats
	s.script, s.params, s.locals, s.callers, s.loops, s.repeats = f.script, args, nil, append(slices.Clip(callers), f.name), 0, true
	st := s.stmt(f.body)
	for _, v := range s.locals {
		s.restore(v.name, v.hides)
	}
	s.script, s.params, s.locals, s.callers, s.loops, s.repeats = script, params, locals, callers, loops, repeats
	if s.jump == returning {
		s.jump = none
	}
	return st
}
