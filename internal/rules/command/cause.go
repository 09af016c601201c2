package command

import (
	"path"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// cause is why a step fails. Each failure has one, so that it gets one finding.
type cause uint8

const (
	// reportedElsewhere is a failure that follows from a mount or a garbled command line.
	reportedElsewhere cause = iota
	badSource
	unsetVariable
	notInImage
	misdirectedWrite
	notDelivered
	unrunnableTool
	deniedWrite
	fileInTheWay
	missingCommand
	blockedCommand
	badSyntax
)

func (f failure) diagnose() cause {
	switch {
	case f.isSymptom():
		return reportedElsewhere
	case f.Kind == shell.UnsetVariable || f.variableElsewhere() != nil:
		return unsetVariable
	}
	switch f.Kind {
	case shell.NotFound:
		return f.diagnoseAbsence()
	case shell.NotExecutable, shell.NoInterpreter:
		return f.diagnoseProgram()
	case shell.NoLoader, shell.WrongArch:
		return unrunnableTool
	case shell.Unsupported:
		return notInImage
	case shell.Syntax:
		return badSyntax
	case shell.NoSource, shell.Unreadable, shell.IsDirectory:
		return f.diagnoseRead()
	case shell.NoDirectory, shell.Denied, shell.ReadOnly:
		return f.diagnoseWrite()
	case shell.SameFile:
		return badSource
	case shell.Exists:
		return fileInTheWay
	default:
		return reportedElsewhere
	}
}

// isSymptom reports whether the failure follows from a garbled command line, or from a mount or link that has its own finding.
func (f failure) isSymptom() bool {
	if misshapenLine(f.invocation) != nil || garbledScript(f.invocation) != nil || isDanglingCopy(f.Place) {
		return true
	}
	m := f.mount()
	if m == nil || f.Kind == shell.Denied || f.Kind == shell.ReadOnly {
		return false
	}
	return isBrokenMount(m) || wantsFile(f.Fault) && (m.Created || lacksSubPath(f.c, m) || misdirectedTo(f.c, f.Place.Location()))
}

func (f failure) diagnoseAbsence() cause {
	name, m := path.Base(f.Word.Text), f.mount()
	byPath := strings.Contains(f.Word.Text, "/") || !f.isProgram()
	switch {
	case f.hiddenByMount() != nil:
		return blockedCommand
	case m != nil && !m.Volume.IsProjection() && byPath, f.deliveredElsewhere() != nil:
		return notDelivered
	case len(f.executablesNamed(name)) == 1 || f.replacedPath().Exists():
		return missingCommand
	case f.isProgram() && (shell.IsShell(name) || shell.IsCommon(name)):
		return notInImage
	case f.Call.Script != nil && !byPath && f.nearestCommand() == "":
		return notInImage
	default:
		return missingCommand
	}
}

func (f failure) diagnoseProgram() cause {
	file := f.Place.Node
	switch {
	case f.Kind == shell.NoInterpreter && (f.Detail == "" || strings.HasSuffix(f.Detail, "\r")):
		return badSyntax
	case file != nil && file.Origin != nil && file.Kind != vfs.Dir:
		return unrunnableTool
	case f.Kind == shell.NoInterpreter:
		return notInImage
	default:
		return blockedCommand
	}
}

func (f failure) diagnoseRead() cause {
	m := f.mount()
	switch {
	case f.Kind == shell.Unreadable && m != nil && m.Volume.IsProjection():
		return reportedElsewhere // fs-group-unreadable
	case shell.IsShell(f.Call.Name()):
		return blockedCommand
	case f.Kind == shell.NoSource && f.hiddenByMount() == nil && f.deliveredElsewhere() != nil:
		return notDelivered
	default:
		return badSource
	}
}

func (f failure) diagnoseWrite() cause {
	switch {
	case f.Removing:
		return deniedWrite
	case f.Call.Name() == "cd" && (f.hiddenByMount() != nil || len(f.namesakes(path.Base(f.Word.Text))) > 0):
		return badSource
	case f.destination() != nil:
		return misdirectedWrite
	case f.Kind == shell.NoDirectory && f.Call.Name() == "cd":
		return badSource
	case f.Kind == shell.NoDirectory:
		return misdirectedWrite
	default:
		return deniedWrite
	}
}

// isBrokenMount reports whether the mount itself gets a finding.
func isBrokenMount(m *startup.Mount) bool {
	clashes := m.Over.Is(vfs.File) == vfs.Yes && m.Source.Kind == vfs.Dir || m.Over.Is(vfs.Dir) == vfs.Yes && m.Source.Kind == vfs.File
	return clashes || m.Escape != nil || m.Created && m.Volume.IsProjection()
}
