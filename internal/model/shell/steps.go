package shell

import "github.com/podmend/podmend/internal/model/vfs"

// Step is one simple command on a path through a script.
type Step struct {
	Call *Call
	// Depth counts the commands that it runs within, such as a function's call.
	Depth int
	// Succeeds is Maybe where the model could not tell.
	Succeeds vfs.Truth
	// Fault is why it fails, if that is known.
	Fault *Fault
	// RanUnknown is set when it may have done anything.
	RanUnknown bool
}

// Path is one way through a command line.
type Path struct {
	// Steps are in the order in which they start. The command line itself is not among them.
	Steps []Step
	// Abandoned is set when the model could not follow beyond the last step.
	Abandoned bool
	// Branches is set when the script has other paths.
	Branches bool
}

// recorder notes the steps of a path.
type recorder struct {
	steps []Step
	depth int
}

// FirstPath follows the path on which every unknown condition holds. It serves to show a script to people: only [Run] proves anything.
func FirstPath(p Process, argv []Word) Path {
	e := &explorer{Process: p, recorder: &recorder{}}
	t := e.follow(argv, &route{})
	return Path{e.recorder.steps, t.end == abandoned, t.forks > 0}
}

// record notes the start of a step, and returns the function that notes its end.
func (s *shell) record(c *Call) func(*status) {
	r, i := s.recorder, len(s.recorder.steps)
	faults, ranUnknown := len(s.faults), s.result.RanUnknown
	r.steps, r.depth, s.result.RanUnknown = append(r.steps, Step{Call: c, Depth: r.depth}), r.depth+1, false
	return func(st *status) {
		step := &r.steps[i]
		step.Succeeds, step.Fault, step.RanUnknown = st.ok, st.fault, s.result.RanUnknown
		if len(s.faults) > faults && step.Fault == nil && len(r.steps) == i+1 {
			step.Fault = s.faults[faults]
		}
		r.depth, s.result.RanUnknown = r.depth-1, s.result.RanUnknown || ranUnknown
	}
}
