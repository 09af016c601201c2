package shell

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// loop follows one loop of a script. While every condition is known it simply
// iterates. Once the number of turns is unknown, it forgets the variables that
// change, until a turn leaves everything as it was.
type loop struct {
	*shell
	turns, asked int
	// open is set when the number of turns is unknown.
	open bool
	// fs and vars are the state at the start of the turn before.
	fs   vfs.FS
	vars variables
	// result is the status of the last turn.
	result status
}

// openTurns is how many turns an open loop gets to come to rest.
const openTurns = 4

func (s *shell) newLoop() *loop {
	return &loop{shell: s, asked: s.asked, result: success}
}

// resting starts a turn, and reports whether it would only repeat the one before.
func (l *loop) resting() bool {
	s := l.shell
	if l.turns++; l.turns > maxIterations || l.open && l.turns > openTurns {
		s.abandon()
		return false
	}
	s.spend(len(s.vars.changed) / namesPerStep)
	same := l.turns > 1 && s.fs.Same(l.fs) && maps.Equal(s.vars.changed, l.vars.changed)
	if l.open && l.turns > 1 && !same {
		for name, v := range s.vars.changed {
			if old, was := l.vars.find(name); !was || old != v {
				s.set(name, Unknown)
			}
		}
		same = s.fs.Same(l.fs) && maps.Equal(s.vars.changed, l.vars.changed)
	}
	// The shell copies the variables when it next changes one.
	s.vars.borrowed = true
	l.fs, l.vars = s.fs, s.vars
	return same
}

// turn runs the body, and reports whether the loop goes on.
func (l *loop) turn(body []*syntax.Stmt) bool {
	repeats := l.repeats
	l.loops, l.repeats = l.loops+1, true
	l.result = l.stmts(body)
	l.loops, l.repeats = l.loops-1, repeats
	return l.goesOn()
}

func (l *loop) goesOn() bool {
	if l.jump != breaking && l.jump != continuing {
		return !l.stopped()
	}
	if l.levels--; l.levels > 0 {
		return false
	}
	again := l.jump == continuing
	l.jump = none
	return again
}

func (s *shell) whileClause(clause *syntax.WhileClause) status {
	l := s.newLoop()
	for {
		s.wait()
		l.open = l.open || s.asked > l.asked
		if l.resting() {
			// Another path covers every way out of this loop.
			s.end = looping
		}
		if s.stopped() {
			return unsure
		}
		condition := s.condition(func() status { return s.stmts(clause.Cond) })
		if s.stopped() || (condition.ok == vfs.Yes) == clause.Until || !l.turn(clause.Do) {
			return l.result
		}
	}
}

func (s *shell) forClause(clause *syntax.ForClause) status {
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok || clause.Select {
		return s.abandon()
	}
	words := s.params
	if iteration.InPos.IsValid() {
		words, _ = s.words(iteration.Items)
	}
	l := s.newLoop()
	if l.open = anyMaySplit(words); l.open {
		return l.overUnknown(iteration.Name.Value, clause.Do)
	}
	if len(words) > maxIterations {
		return s.abandon()
	}
	for _, word := range words {
		if s.stopped() {
			break
		}
		if s.set(iteration.Name.Value, word.Text); !l.turn(clause.Do) {
			break
		}
	}
	return l.result
}

// overUnknown runs a for loop over any number of unknown words.
func (l *loop) overUnknown(name string, body []*syntax.Stmt) status {
	for !l.resting() && !l.stopped() && l.choose() {
		if l.set(name, Unknown); !l.turn(body) {
			break
		}
	}
	return l.result
}

func anyMaySplit(words []Word) bool {
	for _, w := range words {
		if w.maySplit {
			return true
		}
	}
	return false
}
