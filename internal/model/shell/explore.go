package shell

import (
	"iter"
	"slices"

	"github.com/podmend/podmend/internal/model/vfs"
)

// explorer runs a command once for each path through it.
type explorer struct {
	Process
	result          Result
	failingDownload *Download
	// recorder is nil unless the steps are to be shown.
	recorder *recorder
	// steps counts the work so far, and firstSteps that on the first path.
	steps, firstSteps int
	// fork is the state at the first unknown condition, which all paths share.
	fork progress
	// provesNothing is set once a path has come through with no fault of its own, but with an unknown program.
	// No later fault can then be certain, and little can be known of the files.
	provesNothing bool
	// imageScripts are those of the image that some path has read.
	imageScripts []*Script
}

// trace is one path through a command.
type trace struct {
	*explorer
	progress
	route *route
	// terminal and log are the container's own input and output.
	terminal, log *stream
	depth         int
	// forgot is set once an unknown program has run after the first unknown condition.
	forgot bool
	status status
}

// progress is what a path has done so far.
type progress struct {
	fs  vfs.FS
	end ending
	// installed is fs from before the last command, if that was an unknown program.
	installed *vfs.FS
	faults    []*Fault
	launches  []*Launch
	// needed and changed list, in order, the paths of the files that tools needed and changed. A listing is needed as DIR/*.
	needed, changed []string
	// inputs lists what the script has read that a manifest can set, and logged what it has printed to the log.
	inputs []Input
	logged []string
	// forks counts the unknown conditions so far.
	forks int
	// pauses counts the steps that may have been the server, or a wait for it.
	pauses      int
	temporaries int
	// assumedSuccess is set once the path took for granted a step whose failure ends the container.
	assumedSuccess bool
	concurrent     bool
	// blocked is set once a step has run that never ends by itself, such as tail -f.
	blocked bool
	// downloadFailed is set once the download that Unnoticed asks about has failed.
	// inspected is set once a program may have looked at what that download left.
	downloadFailed, inspected bool
}

// route holds the answers that pick one path, through a command or through one statement of it.
type route struct {
	// choices are the answers to the unknown conditions; asked counts those used so far.
	choices []bool
	asked   int
	// merges are the statements whose paths were merged; met counts those passed so far.
	merges []merge
	met    int
	// inner is set for the route through a statement.
	inner bool
}

// next gives the following path, depth first, or nil. It keeps the merges that both paths pass.
func (r *route) next() *route {
	for i, yes := range slices.Backward(r.choices) {
		if yes {
			shared := slices.DeleteFunc(r.merges, func(m merge) bool { return m.asked > i })
			return &route{choices: append(r.choices[:i], false), merges: shared, inner: r.inner}
		}
	}
	return nil
}

// ending says why a path stops early.
type ending uint8

const (
	running ending = iota
	// abandoned paths went where the model cannot follow.
	abandoned
	// looping paths came back to a state that they were in before.
	looping
	// waiting paths did so in a loop that is taken to end, so the other paths cover them.
	waiting
)

// explore yields the paths through a command. If it stops before the last, it yields an abandoned path in place of the rest.
func (e *explorer) explore(argv []Word) iter.Seq[*trace] {
	return func(yield func(*trace) bool) {
		t := e.follow(argv, &route{})
		e.firstSteps = e.steps
		for count := 1; yield(t); count++ {
			next := t.route.next()
			if next == nil {
				return
			}
			if count == maxPaths || e.enough(t) {
				rest := &trace{explorer: e, progress: e.fork}
				newShell(rest).abandon()
				yield(rest)
				return
			}
			t = e.follow(argv, next)
		}
	}
}

// follow takes the one path that begins with the choices of a route.
func (e *explorer) follow(argv []Word, r *route) *trace {
	t := &trace{explorer: e, progress: progress{fs: e.FS, concurrent: e.Concurrent}, route: r, terminal: &stream{text: Unknown}, log: &stream{}}
	s := newShell(t)
	if t.status = s.start(argv); t.status.ok == vfs.Maybe {
		s.assume(t.status)
	}
	return t
}

// enough reports whether further paths cost too much, or can prove nothing.
func (e *explorer) enough(last *trace) bool {
	provable := func(f *Fault) bool { return !f.Guarded && !slices.Contains(e.fork.faults, f) }
	isFaultless := !last.failed() && !slices.ContainsFunc(last.faults, provable)
	if isFaultless && last.end == abandoned {
		return true
	}
	ranUnknownToEnd := last.end == running && last.forgot
	e.provesNothing = e.provesNothing || isFaultless && ranUnknownToEnd
	limit := maxDetourSteps
	if e.provesNothing {
		limit = maxIdleSteps
	}
	followsImage, detourSteps := len(e.imageScripts) > 0, e.steps-e.firstSteps
	return !followsImage && detourSteps > limit
}

// choose answers an unknown condition: yes the first time, and no on a later path.
func (t *trace) choose() bool {
	r := t.route
	if len(r.choices) == 0 && !r.inner {
		t.fork = progress{fs: t.fs, faults: slices.Clone(t.faults), launches: slices.Clone(t.launches)}
	}
	if r.asked == len(r.choices) {
		r.choices = append(r.choices, true)
	}
	r.asked++
	t.forks++
	return r.choices[r.asked-1]
}

func (t *trace) settle(answer vfs.Truth) bool {
	return answer == vfs.Yes || answer == vfs.Maybe && t.choose()
}

func (t *trace) failed() bool {
	return t.end == running && t.status.ok == vfs.No
}

func (e *explorer) conclude(traces []*trace) *Result {
	r := &e.result
	if others := slices.DeleteFunc(slices.Clone(traces), func(t *trace) bool { return t.end == waiting }); len(others) > 0 {
		traces = others
	}
	alive := slices.DeleteFunc(slices.Clone(traces), (*trace).failed)
	switch {
	case len(alive) == 0:
		r.Succeeds, alive = vfs.No, traces
		r.blame(traces)
	case !slices.ContainsFunc(traces, func(t *trace) bool { return t.end != running || t.assumedSuccess || t.status.ok != vfs.Yes }):
		r.Succeeds = vfs.Yes
	}
	r.Abandoned = slices.ContainsFunc(traces, func(t *trace) bool { return t.end == abandoned })
	r.FollowsImage = len(e.imageScripts) > 0
	r.UsesExec = slices.ContainsFunc(e.imageScripts, func(sc *Script) bool { return execsProgram().MatchString(sc.Text) })
	r.Endless = !slices.ContainsFunc(alive, func(t *trace) bool { return t.end != looping })
	for i, t := range alive {
		installed := t.fs
		if t.installed != nil {
			installed = *t.installed
		}
		if i == 0 {
			r.FS, r.Installed = t.fs, installed
		}
		r.FS, r.Installed = r.FS.Join(t.fs), r.Installed.Join(installed)
	}
	for _, f := range r.Faults {
		f.Certain = !slices.ContainsFunc(alive, func(t *trace) bool { return !slices.Contains(t.faults, f) })
	}
	for _, l := range r.Launches {
		l.Certain = !slices.ContainsFunc(alive, func(t *trace) bool { return !slices.Contains(t.launches, l) })
	}
	return r
}

// blame marks the faults that end the paths of a command that cannot succeed.
func (r *Result) blame(traces []*trace) {
	for _, t := range traces {
		if t.status.fault != nil {
			t.status.fault.Fatal = true
		}
	}
	if t := refusing(traces); t != nil {
		refused := t.status.refusal.fault()
		r.Faults, t.faults = append(r.Faults, refused), append(slices.Clip(t.faults), refused)
	}
}
