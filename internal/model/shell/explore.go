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
	fork struct {
		fs     vfs.FS
		faults []*Fault
	}
}

// trace is one path through a command.
type trace struct {
	*explorer
	fs vfs.FS
	// choices are the answers to the unknown conditions; asked counts those used so far.
	choices []bool
	asked   int
	end     ending
	// installed is fs from before the last command, if that was an unknown program.
	installed *vfs.FS
	faults    []*Fault
	launches  []*Launch
	// needed and changed list, in order, the paths of the files that tools needed and changed. A listing is needed as DIR/*.
	needed, changed []string
	// assumedSuccess is set once the path took for granted a step whose failure ends the container.
	assumedSuccess bool
	concurrent     bool
	// downloadFailed is set once the download that Unnoticed asks about has failed.
	// inspected is set once a program may have looked at what that download left.
	downloadFailed, inspected bool
	// blocked is set once a step has run that never ends by itself, such as tail -f.
	blocked bool
	// log is the container's own output.
	log         *stream
	temporaries int
	depth       int
	status      status
}

// ending says why a path stops early.
type ending uint8

const (
	running ending = iota
	// abandoned paths went where the model cannot follow.
	abandoned
	// looping paths came back to a state that they were in before.
	looping
)

// explore yields the paths through a command. If it stops before the last, it yields an abandoned path in place of the rest.
func (e *explorer) explore(argv []Word) iter.Seq[*trace] {
	return func(yield func(*trace) bool) {
		t := e.follow(argv, nil)
		e.firstSteps = e.steps
		for count := 1; yield(t); count++ {
			choices, more := nextChoices(t.choices)
			if !more {
				return
			}
			if count == maxPaths || e.enough(t) {
				rest := &trace{explorer: e, fs: e.fork.fs, faults: e.fork.faults}
				newShell(rest).abandon()
				yield(rest)
				return
			}
			t = e.follow(argv, choices)
		}
	}
}

// follow takes the one path that begins with the given choices.
func (e *explorer) follow(argv []Word, choices []bool) *trace {
	t := &trace{explorer: e, fs: e.FS, choices: choices, concurrent: e.Concurrent, log: &stream{}}
	s := newShell(t)
	if t.status = s.start(argv); t.status.ok == vfs.Maybe {
		s.assume(t.status)
	}
	return t
}

// enough reports whether further paths cost too much, or can prove nothing.
func (e *explorer) enough(last *trace) bool {
	provable := func(f *Fault) bool { return !f.Guarded && !slices.Contains(e.fork.faults, f) }
	return e.steps-e.firstSteps > maxDetourSteps || last.end == abandoned && !slices.ContainsFunc(last.faults, provable)
}

// choose answers an unknown condition: yes the first time, and no on a later path.
func (t *trace) choose() bool {
	if len(t.choices) == 0 {
		t.fork.fs, t.fork.faults = t.fs, slices.Clone(t.faults)
	}
	if t.asked == len(t.choices) {
		t.choices = append(t.choices, true)
	}
	t.asked++
	return t.choices[t.asked-1]
}

func (t *trace) settle(answer vfs.Truth) bool {
	return answer == vfs.Yes || answer == vfs.Maybe && t.choose()
}

// nextChoices gives the next path, depth first.
func nextChoices(choices []bool) (next []bool, ok bool) {
	for i, yes := range slices.Backward(choices) {
		if yes {
			return append(slices.Clone(choices[:i]), false), true
		}
	}
	return nil, false
}

func (t *trace) failed() bool {
	return t.end == running && t.status.ok == vfs.No
}

func (e *explorer) conclude(traces []*trace) *Result {
	r := &e.result
	alive := slices.DeleteFunc(slices.Clone(traces), (*trace).failed)
	switch {
	case len(alive) == 0:
		r.Succeeds, alive = vfs.No, traces
		for _, t := range traces {
			if t.status.fault != nil {
				t.status.fault.Fatal = true
			}
		}
	case !slices.ContainsFunc(traces, func(t *trace) bool { return t.end != running || t.assumedSuccess || t.status.ok != vfs.Yes }):
		r.Succeeds = vfs.Yes
	}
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
