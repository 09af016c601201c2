package diagnosis

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// Cause is why a step fails. Each failure has one, so that it gets one finding.
type Cause uint8

const (
	// reportedElsewhere is a failure that follows from a mount or a garbled command line.
	reportedElsewhere Cause = iota
	BadSource
	UnsetVariable
	NotInImage
	MisdirectedWrite
	NotDelivered
	UnrunnableTool
	DeniedWrite
	FileInTheWay
	MissingCommand
	BlockedCommand
	BadSyntax
)

func (f Failure) diagnose() Cause {
	switch {
	case f.isSymptom():
		return reportedElsewhere
	case f.Kind == shell.UnsetVariable || f.VariableElsewhere() != nil:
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
		return reportedElsewhere
	}
}

// isSymptom reports whether the failure follows from a garbled command line, or from a mount or link that has its own finding.
func (f Failure) isSymptom() bool {
	if MisshapenLine(f.Invocation) != nil || GarbledScript(f.Invocation) != nil || IsDanglingCopy(f.Place) {
		return true
	}
	m := f.Mount()
	if m == nil || f.Kind == shell.Denied || f.Kind == shell.ReadOnly {
		return false
	}
	return isBrokenMount(m) || wantsFile(f.Fault) && (m.Created || LacksSubPath(f.Container, m) || misdirectedTo(f.Container, f.Place.Location()))
}

func (f Failure) diagnoseAbsence() Cause {
	name, m := path.Base(f.Word.Text), f.Mount()
	byPath := strings.Contains(f.Word.Text, "/") || !f.IsProgram()
	switch {
	case f.HiddenByMount() != nil:
		return BlockedCommand
	case m != nil && !m.Volume.IsProjection() && byPath, f.DeliveredElsewhere() != nil:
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
	m := f.Mount()
	switch {
	case f.Kind == shell.Unreadable && m != nil && m.Volume.IsProjection():
		return reportedElsewhere // fs-group-unreadable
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
	case f.MeantFor() != nil:
		return MisdirectedWrite
	case f.Kind == shell.NoDirectory && f.Call.Name() == "cd":
		return BadSource
	case f.Kind == shell.NoDirectory:
		return MisdirectedWrite
	default:
		return DeniedWrite
	}
}
