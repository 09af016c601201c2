package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/vfs"
)

// FaultKind says why a step fails.
type FaultKind uint8

// The ways in which a step fails.
const (
	// NotFound is a program or script that is not there.
	NotFound FaultKind = iota + 1
	// NotExecutable is a program without the execute bit, or a directory.
	NotExecutable
	// NoInterpreter is a script whose #! line names a missing program; Detail has it.
	NoInterpreter
	// NoLoader is a program built for another libc; Detail has the loader.
	NoLoader
	// WrongArch is a program for another architecture; Detail has it.
	WrongArch
	// Unsupported is syntax or an option that this shell or tool lacks; Detail names it.
	Unsupported
	// Syntax is a script that does not parse; Detail says why.
	Syntax
	// UnsetVariable is a variable that the script insists on; Detail has its name.
	UnsetVariable
	// NoSource is a file to read that is not there.
	NoSource
	// NoDirectory is a directory to write or work in that is not there.
	NoDirectory
	// Unreadable is a file that the user may not read.
	Unreadable
	// Denied is a change that the user may not make.
	Denied
	// ReadOnly is a change on a read-only mount.
	ReadOnly
	// Exists is a file in the way of a new one.
	Exists
	// IsDirectory is a directory where a file is needed.
	IsDirectory
	// SameFile is a copy or move of a file onto itself.
	SameFile
	// BadData is the empty or wrong output of an earlier step that failed.
	BadData
	// Unprivileged is a step that needs root, or a capability, for something other than a file.
	Unprivileged
	// Refused is a script that gives up by itself, with exit or return; Detail has what it printed first.
	Refused
)

// Work is the kind of change that a step makes to files.
type Work uint8

// The kinds of change.
const (
	// Content is a file's text, or a copy or link that leads to one.
	Content Work = iota
	// Entry is an empty file or directory, made or removed.
	Entry
	// Attributes are a mode or an owner.
	Attributes
)

// Fault is a step that is known to fail.
type Fault struct {
	Kind FaultKind
	Call *Call
	// Word is the argument at fault, and Place where it leads, if it is a path.
	Word   Word
	Place  vfs.Place
	Detail string
	// Equivalent holds the options to use in place of an unsupported one. It is nil if there are none.
	Equivalent []string
	// Inputs are what the condition read on which a script refused.
	Inputs []Input
	// Work is what a step that changes files was to do.
	Work Work
	// Likely is set when the step may yet work under a setting that the model cannot see.
	Likely bool
	// Removing is set when mv has copied its source, and cannot delete it.
	Removing bool
	// Targets are the files that the step should have written.
	Targets []vfs.Location
	// User runs the step. Lacks holds the capabilities that would let root do it, if any would.
	User  *vfs.User
	Lacks linux.Capabilities
	// FS, Dir and Path are the file system, working directory and PATH at that moment.
	FS   vfs.FS
	Dir  string
	Path []string

	// Cause is the earlier fault that explains this one.
	Cause *Fault
	// Guarded is set when the script expects that the step may fail.
	Guarded bool
	// AfterBlocking is set when an earlier step may never end, so that this one is not reached.
	AfterBlocking bool
	// AfterUnknown is set when an unknown program ran before, which may be the server.
	AfterUnknown bool
	// Fatal is set when the command cannot succeed, and this is how it ends.
	Fatal bool
	// Certain is set when it happens on every path that may succeed or, if none may, on every path.
	Certain bool
}

func (f *Fault) is(kind FaultKind) bool {
	return f != nil && f.Kind == kind
}

// Root returns the earliest cause.
func (f *Fault) Root() *Fault {
	for f.Cause != nil {
		f = f.Cause
	}
	return f
}

// Culprit returns the first of the faults that should have written a file.
func Culprit(faults []*Fault, missing vfs.Location) *Fault {
	for _, f := range faults {
		if slices.ContainsFunc(f.Targets, func(l vfs.Location) bool { return l.Contains(missing) || missing.Contains(l) }) {
			return f
		}
	}
	return nil
}

// wouldMakeDirectory is false for a step that only meant to put a file into the missing directory.
func (f *Fault) wouldMakeDirectory(missing vfs.Location) bool {
	return !slices.Contains([]string{"cp", "mv", "ln", "touch", "echo", "cat"}, f.Call.Name()) ||
		slices.ContainsFunc(f.Targets, func(l vfs.Location) bool { return l.Contains(missing) })
}

// fail records a fault, and returns the status of the failed step.
func (s *shell) fail(f Fault) status {
	// Paths share their faults, so that each can be counted.
	i := slices.IndexFunc(s.result.Faults, func(old *Fault) bool {
		samePlace := old.Word.At.SameStart(f.Word.At) && old.Call.line == f.Call.line
		return samePlace && old.Kind == f.Kind && old.Word.Text == f.Word.Text
	})
	if i < 0 {
		if len(s.result.Faults) == maxEntries {
			return s.abandon()
		}
		f.User, f.FS, f.Dir, f.Guarded = s.User, s.fs, s.dir, f.Guarded || s.guarded
		// Whatever an image's script does with a status, its author has thought of the failure.
		f.Guarded = f.Guarded || s.tested && f.Call.InImage()
		if f.Lacks == 0 && (f.Kind == Denied || f.Kind == Unreadable) {
			f.Lacks = linux.CapDACOverride
		}
		f.Path, _ = s.searchPath()
		f.Cause, f.AfterBlocking, f.AfterUnknown = s.causeOf(&f), s.blocked, s.pauses > 0
		s.result.Faults, i = append(s.result.Faults, &f), len(s.result.Faults)
	}
	fault := s.result.Faults[i]
	if !slices.Contains(s.faults, fault) {
		s.faults = append(s.faults, fault)
	}
	return status{ok: vfs.No, fault: fault}
}

func (s *shell) causeOf(f *Fault) *Fault {
	if !slices.Contains([]FaultKind{NotFound, NotExecutable, NoSource, NoDirectory, IsDirectory, BadData, UnsetVariable}, f.Kind) {
		return nil
	}
	if f.Place.Mount != nil {
		missing := f.Place.Location()
		// What is missing may be the directory above, which a copy does not make.
		needed := missing
		if f.Place.Parent == nil {
			needed.Path = path.Dir(missing.Path)
		}
		explains := func(faults []*Fault) *Fault {
			if f.Kind == NoDirectory {
				faults = slices.DeleteFunc(slices.Clone(faults), func(old *Fault) bool { return !old.wouldMakeDirectory(needed) })
			}
			return Culprit(faults, missing)
		}
		if culprit := explains(s.faults); culprit != nil {
			return culprit
		}
		// Another container's root is not this one's.
		if culprit := explains(s.Earlier); culprit != nil && !missing.InImage() {
			return culprit
		}
	}
	// Nobody can tell what a command that never ran would have done.
	for _, old := range s.faults {
		neverRan := old.Kind == NotFound && f.Kind != NotFound || old.Kind == Unsupported
		inWrongDir := old.Call.Name() == "cd" && !path.IsAbs(f.Word.Text) && f.Kind != NotFound
		if explains := neverRan || inWrongDir || f.Kind == BadData; explains && !old.Guarded {
			return old
		}
	}
	return nil
}

// mentioned returns the files that the arguments of a command that never ran may name.
func (s *shell) mentioned(args []Word) []vfs.Location {
	var locations []vfs.Location
	if here := s.fs.Resolve(s.dir, nil).Location(); !here.InImage() {
		locations = append(locations, here)
	}
	for _, arg := range args {
		i := strings.IndexByte(arg.Text, '/')
		holdsPath := i == 0 || i > 0 && arg.Text[0] == '-'
		if holdsPath && Known(arg.Text) && arg.Text != "/" {
			locations = append(locations, s.fs.Resolve(arg.Text[i:], nil).Location())
		}
	}
	return locations
}
