package diagnosis

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file tells when the input does not prove a failure.

// isInDoubt reports whether the step may yet work, or never run.
func (f Failure) isInDoubt() bool {
	mayWork := f.Likely || f.mayBeSupplied() || f.ownerMayDiffer() || f.mayBeSubstituted() || f.followsPlaceholder() || f.mayGetVariable()
	return mayWork || f.mayBeUnreached()
}

// isSuppliedByOthers reports whether the missing file is one that an injector or a Job is there to bring.
func (f Failure) isSuppliedByOthers() bool {
	if f.Place.Mount == nil || f.Place.Node != nil {
		return false
	}
	return f.filling() == inventory.Filled || f.Place.InImage() && f.Container.Walk.Injection.MayMount(Absolute(f.Dir, f.Word.Text))
}

// filling says whether others add files to the projection in which the step misses one.
func (f Failure) filling() inventory.Filling {
	if m := f.Mount(); m.IsProjection() && f.Place.Node == nil {
		return f.Container.Walk.Filling(m.Volume)
	}
	return inventory.NotFilled
}

// ownerMayDiffer reports whether the user may own the file in another build of the image. An entry of the
// catalog covers many builds, and each gives a new system account the next id that is free at the time.
func (f Failure) ownerMayDiffer() bool {
	c, refuser := f.Container, cmp.Or(f.Place.Node, f.Place.Parent)
	isRefused := (f.Kind == shell.Denied || f.Kind == shell.Unreadable) && refuser != nil
	if ofOneBuild := c.Facts != nil && c.Facts.Detailed; ofOneBuild || !isRefused || !f.Place.InImage() {
		return false
	}
	isSystemID := 100 <= refuser.UID && refuser.UID < 999
	return isSystemID && c.RunAsUser.Exists() && max(c.User.UID-refuser.UID, refuser.UID-c.User.UID) == 1
}

// mayBeSupplied reports whether the file could come from a place that the walk cannot see.
func (f Failure) mayBeSupplied() bool {
	switch {
	case f.Place.ThroughUnknown || f.filling() == inventory.MayBeFilled || f.mayBeInjected():
		return true
	case f.Place.Mount != nil && !f.Place.InImage():
		return f.Place.Node == nil && mayHoldUnseenFiles(f.Container)
	case f.Kind != shell.NotFound:
		return false
	}
	entrypointMayInstall := !f.IsCommand() && slices.ContainsFunc(f.Container.Main().Programs, isUnreadScript)
	return entrypointMayInstall || f.IsSoughtOnPath() && f.lookupMayDiffer()
}

// mayBeInjected reports whether the pod asks for an injector of which nothing is known, and the image lacks the file's whole directory.
func (f Failure) mayBeInjected() bool {
	return f.Container.Walk.Injection.Unlisted && f.Place.Mount != nil && f.Place.InImage() && f.Place.Node == nil && f.Place.Parent == nil
}

// mayGetVariable reports whether an unlisted injector may set a variable for want of which the step fails.
// Injectors write their names in capitals, and a name near one of the container's own is a slip.
func (f Failure) mayGetVariable() bool {
	return f.Container.Walk.Injection.Unlisted && f.lacksVariable(func(name string) bool {
		_, isSlip := suggest.Nearest(name, slices.Sorted(maps.Keys(f.Container.Variables.Vars)))
		inCapitals := name == strings.ToUpper(name) && name != strings.ToLower(name)
		return inCapitals && !isSlip
	})
}

func (f Failure) isAboutVariables() bool {
	return f.Kind == shell.UnsetVariable || f.Kind == shell.Refused || len(f.Word.Unset) > 0
}

// lacksVariable reports whether the step fails for want of a variable that others may set.
// Where another container sets it, or the image has the file elsewhere, a slip is the better explanation.
func (f Failure) lacksVariable(maySet func(name string) bool) bool {
	switch f.Kind {
	case shell.UnsetVariable:
		return maySet(f.Detail) && SetElsewhere(f.Container, f.Word) == nil
	case shell.Refused:
		return slices.ContainsFunc(f.Inputs, func(in shell.Input) bool { return in.Empty && maySet(in.Name) })
	default:
		return slices.ContainsFunc(f.Word.Unset, maySet) && SetElsewhere(f.Container, f.Word) == nil && len(f.FilesNamed(path.Base(f.Word.Text))) == 0
	}
}

func isUnreadScript(program vfs.Place) bool {
	return program.Node.Program().Interpreter != "" && program.Node.Content == nil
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
	if f.Call.InImage() {
		// A script that uses exec starts its server last.
		return f.AfterBlocking || f.AfterUnknown && !f.Run.UsesExec
	}
	statement := f.Call.Statement().Source()
	meantToBeReached := strings.Contains(statement, "&&") || strings.HasPrefix(statement, "exec ")
	return !meantToBeReached && (f.Run.RanUnknown || f.AfterBlocking)
}
