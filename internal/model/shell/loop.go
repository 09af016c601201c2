package shell

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/model/vfs"
)

// loop follows one loop of a script. While every condition is known it simply
// iterates. Once the number of turns is unknown, it forgets the variables that
// change, until a turn leaves everything as it was.
type loop struct {
	*shell
	turns int
	// forks counts the unknown conditions before the loop, and idle the turns since that used up nothing.
	forks, idle int
	// open is set when the number of turns is unknown.
	open bool
	// fs, vars and left are the state at the start of the turn before.
	fs   vfs.FS
	vars variables
	left remainder
	// result is the status of the last turn.
	result status
}

// remainder is what a loop can work through without changing a variable.
type remainder struct {
	params int
	input  string
	dir    string
}

// openTurns is how many turns an open loop gets to come to rest.
const openTurns = 4

func (s *shell) newLoop() *loop {
	return &loop{shell: s, forks: s.forks, result: success}
}

// resting starts a turn, and reports whether it would only repeat the one before.
func (l *loop) resting() bool {
	s := l.shell
	left := remainder{len(s.params), s.stdin.text, s.dir}
	advanced := l.turns > 0 && left != l.left
	l.turns, l.left = l.turns+1, left
	if !advanced {
		l.idle++
	}
	if l.turns > maxIterations || l.open && l.idle > openTurns {
		s.abandon()
		return false
	}
	s.spend(len(s.vars.changed) / namesPerStep)
	mayRepeat := l.turns > 1 && !advanced
	same := mayRepeat && s.fs.Same(l.fs) && maps.Equal(s.vars.changed, l.vars.changed)
	if l.open && mayRepeat && !same {
		for name, v := range s.vars.changed {
			if old, was := l.vars.find(name); !was || old != v {
				s.vars.own()[name] = variable{text: Unknown, maybe: !was || old.presence().And(v.presence()) != vfs.Yes, exported: v.exported}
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
	l.result = l.merged(func() status {
		st := l.stmts(body)
		if l.jump == continuing && l.levels == 1 {
			l.jump, l.levels = none, 0
		}
		return st
	})
	l.loops, l.repeats = l.loops-1, repeats
	return l.goesOn()
}

func (l *loop) goesOn() bool {
	if l.jump != breaking && l.jump != continuing {
		return !l.stopped()
	}
	l.levels--
	if l.levels > 0 {
		return false
	}
	again := l.jump == continuing
	l.jump = none
	return again
}

func (s *shell) whileClause(clause *syntax.WhileClause) status {
	l := s.newLoop()
	for guessed := false; ; {
		s.wait()
		l.open = l.open || s.forks > l.forks
		if l.resting() {
			s.end = looping
			if guessed && s.isMeantToEnd(clause) {
				s.end = waiting // Another path covers every way out of this loop.
			}
		}
		if s.stopped() {
			return unsure
		}
		condition, why := s.condition(func() status { return s.stmts(clause.Cond) })
		guessed = why.guessed
		if s.jump == breaking || s.jump == continuing {
			s.jump = none
			return s.abandon() // In a condition they are meant for this loop, which does not count itself there.
		}
		if s.stopped() || (condition.ok == vfs.Yes) == clause.Until || !l.turn(clause.Do) {
			return l.result
		}
	}
}

// isMeantToEnd reports whether a loop of an image's script waits for something to work, or works through
// lines or arguments. Any other may watch over the server, for as long as the container runs.
func (s *shell) isMeantToEnd(clause *syntax.WhileClause) bool {
	if !s.line.inImage() {
		return false
	}
	condition := clause.Cond[len(clause.Cond)-1]
	return clause.Until != condition.Negated || takesNextItem().MatchString(s.script.WordOf(condition).Text)
}

var takesNextItem = memo.Regexp(`\bread |\$#`)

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
		s.set(iteration.Name.Value, word.Text)
		if !l.turn(clause.Do) {
			break
		}
	}
	return l.result
}

// overUnknown runs a for loop over any number of unknown words.
func (l *loop) overUnknown(name string, body []*syntax.Stmt) status {
	for !l.resting() && !l.stopped() && l.choose() {
		l.set(name, Unknown)
		if !l.turn(body) {
			break
		}
	}
	return l.result
}
