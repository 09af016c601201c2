package diagnosis

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// Cause is why a step fails. Each failure has one, so that it gets one finding.
type Cause uint8

// The causes, each with the rule that reports it.
const (
	// symptom is a failure that follows from a flaw, a mount or a link with a finding of its own.
	symptom Cause = iota
	// BadSource is a file that cannot be read or copied: copy-source.
	BadSource
	// UnsetVariable is a variable that the container lacks: variable-elsewhere.
	UnsetVariable
	// NotInImage is a shell, tool or option that the image lacks: script-unsupported.
	NotInImage
	// misdirectedWrite is a write that misses its volume, as Misdirections lists it: tool-undelivered.
	misdirectedWrite
	// MissingDirectory is a write into a directory that nothing made: tool-undelivered.
	MissingDirectory
	// NotDelivered is a file that no earlier container left where it is sought: tool-undelivered.
	NotDelivered
	// UnrunnableTool is an installed program that cannot run: tool-unrunnable.
	UnrunnableTool
	// DeniedWrite is a write that the user or the mount does not allow: write-denied.
	DeniedWrite
	// FileInTheWay is a file where a new one is to be made: script-rerun.
	FileInTheWay
	// MissingCommand is a program that has moved or is misspelt: command-missing.
	MissingCommand
	// BlockedCommand is a program that is hidden or cannot be executed: command-blocked.
	BlockedCommand
	// MisshapenLine is a flaw of a command line: command-shape.
	MisshapenLine
	// BadSyntax is a script that does not parse, or a flaw in its text: script-syntax.
	BadSyntax
	// UnreadableProjection is a file of a ConfigMap or Secret that the user may not read: fs-group-unreadable.
	UnreadableProjection
	// MissingPrivilege is a step that needs root or a capability: privilege-missing.
	MissingPrivilege
	// RefusedStart is a script that gives up, or one of the image's that does not find its files as it wants them: start-refused.
	RefusedStart
	// DeniedImageWrite is a write of the image's script that the user or a mount does not allow: write-denied.
	DeniedImageWrite
	// MissingImageCommand is a program that the image's script runs, and that is not there: command-missing.
	MissingImageCommand
)

func (f Failure) diagnose() Cause {
	switch {
	case f.isSymptom():
		return symptom
	case f.lacksPrivilege():
		return MissingPrivilege
	case f.Call.InImage():
		return f.diagnoseInImage()
	case f.Kind == shell.Refused && f.namesUnsetVariable():
		return RefusedStart
	case f.Kind == shell.UnsetVariable || SetElsewhere(f.Container, f.Word) != nil:
		return UnsetVariable
	}
	switch f.Kind {
	case shell.NotFound:
		return f.diagnoseAbsence()
	case shell.NotExecutable, shell.NoInterpreter:
		return f.diagnoseProgram()
	case shell.NoLoader, shell.WrongArch:
		return UnrunnableTool
	case shell.Unsupported:
		return NotInImage
	case shell.Syntax:
		return BadSyntax
	case shell.NoSource, shell.Unreadable, shell.IsDirectory:
		return f.diagnoseRead()
	case shell.NoDirectory, shell.Denied, shell.ReadOnly:
		return f.diagnoseWrite()
	case shell.SameFile:
		return BadSource
	case shell.Exists:
		return FileInTheWay
	default:
		return symptom
	}
}

func (f Failure) isSymptom() bool {
	if f.isFlawed() || IsDanglingCopy(f.Place) {
		return true
	}
	m := f.Mount()
	if m == nil || f.Kind == shell.Denied || f.Kind == shell.ReadOnly {
		return false
	}
	switch FaultOf(f.Container, m) {
	case NoMountFault:
		return wantsFile(f.Fault) && (m.Created || misdirectedTo(f.Container, f.Place.Location()))
	case SubPathUnwritten, SubPathOmitted:
		return wantsFile(f.Fault)
	default:
		return true
	}
}

// IsDanglingCopy reports whether a path ends nowhere by a link that a script made or copied.
func IsDanglingCopy(place vfs.Place) bool {
	endsAtLink := place.Node == nil && !place.Barred && place.Via != nil
	return endsAtLink && place.Via.Origin != nil && place.Via.Origin.At.Valid()
}

func (f Failure) diagnoseAbsence() Cause {
	name, byPath := path.Base(f.Word.Text), !f.IsSoughtOnPath()
	if f.Word.Text == "" {
		name = ""
	}
	switch {
	case f.HiddenByMount() != nil:
		return BlockedCommand
	case f.Mount().IsShareable() && byPath, f.DeliveredElsewhere() != nil:
		return NotDelivered
	case len(f.ExecutablesNamed(name)) == 1 || f.ReplacedPath().Exists():
		return MissingCommand
	case f.IsProgram() && (shell.IsShell(name) || shell.IsCommon(name)):
		return NotInImage
	case f.Call.Script != nil && !byPath && f.NearestCommand() == "":
		return NotInImage
	default:
		return MissingCommand
	}
}

func (f Failure) diagnoseProgram() Cause {
	file := f.Place.Node
	switch {
	case f.Kind == shell.NoInterpreter && (f.Detail == "" || strings.HasSuffix(f.Detail, "\r")):
		return BadSyntax
	case file != nil && file.Origin != nil && file.Kind != vfs.Dir:
		return UnrunnableTool
	case f.Kind == shell.NoInterpreter:
		return NotInImage
	default:
		return BlockedCommand
	}
}

func (f Failure) diagnoseRead() Cause {
	switch {
	case f.Kind == shell.Unreadable && f.Mount().IsProjection():
		return UnreadableProjection
	case shell.IsShell(f.Call.Name()):
		return BlockedCommand
	case f.Kind == shell.NoSource && f.HiddenByMount() == nil && f.DeliveredElsewhere() != nil:
		return NotDelivered
	default:
		return BadSource
	}
}

func (f Failure) diagnoseWrite() Cause {
	switch {
	case f.Removing:
		return DeniedWrite
	case f.Call.Name() == "cd" && (f.HiddenByMount() != nil || len(f.FilesNamed(path.Base(f.Word.Text))) > 0):
		return BadSource
	case f.meantFor() != nil:
		return misdirectedWrite
	case f.Kind == shell.NoDirectory && f.Call.Name() == "cd":
		return BadSource
	case f.Kind == shell.NoDirectory:
		return MissingDirectory
	default:
		return DeniedWrite
	}
}
