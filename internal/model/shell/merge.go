package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/podmend/podmend/internal/model/vfs"
)

// An image's script asks too many unknown questions for each path through it to be followed to its end.
// So the paths through each of its statements are merged: those that go on in the same way become one,
// which knows what all of them agree on.

// merge is a statement whose paths are merged.
type merge struct {
	// asked counts the choices that lead to it.
	asked int
	ends  []*state
}

// state is all that a statement can change.
type state struct {
	shell         shell
	progress      progress
	stdin, stdout stream
	status        status
}

// mergedStmt runs a statement and, in an image's script, merges its paths. Plain assignments are most of
// a long script and seldom fork, so they are not merged, which saves a copy of the variables for each.
func (s *shell) mergedStmt(stmt *syntax.Stmt) status {
	if !s.line.inImage() || s.isPlainAssignment(stmt) {
		return s.stmt(stmt)
	}
	return s.merged(func() status { return s.stmt(stmt) })
}

func (s *shell) isPlainAssignment(stmt *syntax.Stmt) bool {
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	_, declares := stmt.Cmd.(*syntax.DeclClause)
	assigns := declares || isCall && len(call.Args) == 0
	return assigns && !strings.ContainsAny(s.script.WordOf(stmt).Text, "(`")
}

// merged runs a statement, or a turn of a loop. In an image's script it runs each path through it, and goes on with one merged end.
func (s *shell) merged(run func() status) status {
	if !s.line.inImage() {
		return run()
	}
	r := s.route
	r.met++
	if r.met > len(r.merges) {
		ends, forked := s.ends(run)
		r.merges = append(r.merges, merge{r.asked, ends})
		if !forked {
			return ends[0].status
		}
	}
	ends := r.merges[r.met-1].ends
	for len(ends) > 1 && !s.choose() {
		ends = ends[1:]
	}
	s.resume(ends[0])
	return ends[0].status
}

// ends returns the ways in which a statement can end. If it forks, the shell is left as it was found, and else at the one end.
func (s *shell) ends(run func() status) (ends []*state, forked bool) {
	start, outer, recorder := s.capture(status{}), s.route, s.recorder
	defer func() { s.route, s.recorder = outer, recorder }()
	for count, r := 0, (&route{inner: true}); r != nil; count, r = count+1, r.next() {
		s.route = r
		if count == maxPaths {
			run, r.choices = s.abandon, nil
		}
		end := s.capture(run())
		if count == 0 && len(r.choices) == 0 {
			return []*state{end}, false
		}
		if i := slices.IndexFunc(ends, end.goesOnLike); i >= 0 {
			s.join(ends[i], end)
		} else {
			ends = append(ends, end)
		}
		s.resume(start)
		s.recorder = nil // Only the first path is shown.
	}
	return ends, true
}

func (s *shell) capture(st status) *state {
	if !s.vars.borrowed {
		s.spend(len(s.vars.changed) / namesPerStep) // They were copied since the last capture.
	}
	s.vars.borrowed = true
	return &state{shell: *s, progress: s.progress, stdin: *s.stdin, stdout: *s.stdout, status: st}
}

// resume makes a state the shell's own. The state may stem from another path, which had other streams.
func (s *shell) resume(saved *state) {
	t, stdin, stdout := s.trace, s.stdin, s.stdout
	s.spend((len(t.inputs) + len(t.logged) + len(t.needed)) / copiedPerStep)
	*s, t.progress, *stdin, *stdout = saved.shell, saved.progress, saved.stdin, saved.stdout
	s.trace, s.stdin, s.stdout = t, stdin, stdout
	// The lists are shared with other states, so the next append must copy them.
	s.funcs, s.locals = slices.Clip(s.funcs), slices.Clip(s.locals)
	t.faults, t.launches, t.inputs = slices.Clip(t.faults), slices.Clip(t.launches), slices.Clip(t.inputs)
	t.needed, t.changed, t.logged = slices.Clip(t.needed), slices.Clip(t.changed), slices.Clip(t.logged)
}

// goesOnLike reports whether two states differ only in what a merged one can leave unknown.
func (a *state) goesOnLike(b *state) bool {
	switch {
	case a.progress.end != running || b.progress.end != running:
		return a.progress.end == b.progress.end
	case a.shell.jump != b.shell.jump:
		return false
	case a.shell.jump == exiting || a.shell.jump == returning:
		if !a.shell.last.endsLike(b.shell.last) {
			return false
		}
	}
	return a.shell.settings == b.shell.settings && a.shell.levels == b.shell.levels && a.shell.hasScopeOf(&b.shell)
}

// hasScopeOf reports whether two shells have the same parameters, functions and local variables.
func (s *shell) hasScopeOf(other *shell) bool {
	sameName := func(a, b local) bool { return a.name == b.name }
	return sameTexts(s.params, other.params) && slices.Equal(s.funcs, other.funcs) && slices.EqualFunc(s.locals, other.locals, sameName)
}

// endsLike reports whether two statuses tell the same story.
func (st status) endsLike(other status) bool {
	return st.ok == other.ok && st.fault == other.fault && st.refusal.isLike(other.refusal)
}

// join makes a know only what b agrees on.
func (s *shell) join(a, b *state) {
	s.spend(len(a.shell.vars.changed)/namesPerStep + s.weight())
	a.shell.vars = s.joinVariables(a.shell.vars, b.shell.vars)
	a.status, a.shell.last = a.status.join(b.status), a.shell.last.join(b.shell.last)
	a.stdin, a.stdout = a.stdin.join(b.stdin), a.stdout.join(b.stdout)
	a.progress.join(&b.progress)
}

func (st status) join(other status) status {
	if st.ok != other.ok || st.ok == vfs.Maybe {
		return unsure
	}
	if !st.endsLike(other) {
		st.fault, st.refusal = nil, nil
	}
	if st.code != other.code {
		st.code = 0
	}
	return st
}

func (a stream) join(b stream) stream {
	return stream{text: agreed(a.text, b.text), origin: cmp.Or(a.origin, b.origin), drained: a.drained && b.drained, byLine: a.byLine && b.byLine}
}

func (p *progress) join(other *progress) {
	if p.installed != nil || other.installed != nil {
		p.installed = new(cmp.Or(p.installed, &p.fs).Join(*cmp.Or(other.installed, &other.fs)))
	}
	p.fs = p.fs.Join(other.fs)
	p.faults, p.launches = common(p.faults, other.faults), common(p.launches, other.launches)
	p.needed, p.changed = combined(p.needed, other.needed), combined(p.changed, other.changed)
	p.forks, p.pauses, p.temporaries = max(p.forks, other.forks), max(p.pauses, other.pauses), max(p.temporaries, other.temporaries)
	p.assumedSuccess, p.concurrent = p.assumedSuccess || other.assumedSuccess, p.concurrent || other.concurrent
	p.blocked, p.inspected = p.blocked || other.blocked, p.inspected || other.inspected
	p.downloadFailed = p.downloadFailed || other.downloadFailed
}

// common returns the items that both lists have.
func common[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !slices.Contains(b, item) })
}

// combined returns a, and then what b has after the start that both share.
func combined(a, b []string) []string {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return append(slices.Clip(a), b[shared:]...)
}

// joinVariables leaves unknown each variable that differs between two paths.
func (s *shell) joinVariables(a, b variables) variables {
	joined := a
	for _, changed := range []map[string]variable{a.changed, b.changed} {
		for name := range changed {
			if first, second := s.variableIn(a, name), s.variableIn(b, name); !first.equals(second) {
				joined.own()[name] = first.join(second)
			}
		}
	}
	joined.borrowed = true
	return joined
}
