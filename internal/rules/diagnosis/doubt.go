package diagnosis

import (
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file tells when the input does not prove a failure, so that it is at most a warning.

// mayBeSupplied reports whether the file could come from a place that the walk cannot see.
func (f Failure) mayBeSupplied() bool {
	switch {
	case f.Place.ThroughUnknown:
		return true
	case f.Place.Mount != nil && !f.Place.InImage():
		return f.Place.Node == nil && mayHoldUnseenFiles(f.Container)
	case f.Kind != shell.NotFound:
		return false
	}
	entrypointMayInstall := !f.IsCommand() && slices.ContainsFunc(f.Container.Main().Programs, isUnreadScript)
	return entrypointMayInstall || f.IsSoughtOnPath() && f.lookupMayDiffer()
}

func isUnreadScript(program vfs.Place) bool {
	return program.Node.Program.Interpreter != "" && program.Node.Content == nil
}

// lookupMayDiffer reports whether an object outside the input could set PATH, or bash could load functions.
func (f Failure) lookupMayDiffer() bool {
	c := f.Container
	_, loadsFile := c.Variables.Vars["BASH_ENV"]
	mayGetPath := c.EnvFrom.Len() > 0 && !c.Declares("PATH") && c.Variables.MayBeSet("PATH")
	return mayGetPath || loadsFile && f.Call.Script != nil
}

// mayHoldUnseenFiles reports whether an earlier container wrote through a link that may lead into a volume.
func mayHoldUnseenFiles(c *startup.Container) bool {
	return slices.ContainsFunc(c.Earlier(), func(earlier *startup.Container) bool { return earlier.Main().WroteThroughUnknown })
}

// mayBeUnreached reports whether the step comes after a program that may be the server, and run for ever.
func (f Failure) mayBeUnreached() bool {
	if inServersScript := IsServer(f.Container) && f.IsCommand() && f.Call.Script != nil; !inServersScript || f.Kind == shell.Syntax {
		return false
	}
	statement := f.Call.Statement().Source()
	meantToBeReached := strings.Contains(statement, "&&") || strings.HasPrefix(statement, "exec ")
	return !meantToBeReached && (f.Run.RanUnknown || f.AfterBlocking)
}
