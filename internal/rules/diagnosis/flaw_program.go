package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file finds the flaws in which a command line starts the wrong program.

// notFound returns the failure of a first item that is not in the image, or nil.
func (in Invocation) notFound() *Failure {
	for _, fault := range in.Run.Faults {
		if fault.Kind == shell.NotFound && in.isFirstItem(fault) {
			return &Failure{Fault: fault, Invocation: in}
		}
	}
	return nil
}

func lineInOneItem(in Invocation) *Flaw {
	w := in.Run.Argv[0]
	if !w.IsItem() || w.IsOption() || !hasSpaceAfterName(shell.MaskTags(w.Text)) {
		return nil
	}
	exists := in.Container.FS.Resolve(Absolute(in.Run.Process.Dir, w.Text), nil).Exists() == vfs.Yes
	if in.notFound() == nil && (exists || mayBeOnePath(in.Container, w.Text)) {
		return nil
	}
	return in.flaw(LineInOneItem, in.unstartable(), w)
}

func hasSpaceAfterName(text string) bool {
	fields := strings.Fields(text)
	return len(fields) > 0 && fields[0] != text && shell.Known(fields[0])
}

// mayBeOnePath reports whether a text with spaces may be a path such as /opt/My App/run.
func mayBeOnePath(c *startup.Container, text string) bool {
	fields := strings.Fields(text)
	beginsWithProgram := HoldsPrograms(c, path.Dir(fields[0])) || path.Ext(fields[0]) != ""
	hasArguments := !strings.Contains(fields[len(fields)-1], "/") ||
		slices.ContainsFunc(fields[1:], func(field string) bool { return strings.IndexAny(field, "-/.") == 0 })
	return path.IsAbs(text) && !beginsWithProgram && !hasArguments
}

func argumentAsProgram(in Invocation) *Flaw {
	w := in.Run.Argv[0]
	if !w.IsItem() || !in.IsCommand() {
		return nil
	}
	if f := in.notFound(); w.IsOption() || f != nil && f.isSubcommand() {
		return in.flaw(ArgumentAsProgram, in.unstartable(), w)
	}
	return nil
}

// isSubcommand reports whether a first item that is no program is an argument of the image's own.
func (f Failure) isSubcommand() bool {
	name, line := f.Word.Text, slices.Concat(ImageCommand(f.Container))
	switch {
	case len(line) == 0 || strings.ContainsAny(name, "/$"):
		return false
	case f.HiddenByMount() != nil || f.DeliveredElsewhere() != nil || len(f.ExecutablesNamed(name)) > 0:
		return false
	case slices.Contains(line[1:], name):
		return true
	}
	return !shell.IsShell(line[0]) && !f.isNamedLikeProgram(path.Base(line[0])) && f.NearestCommand() == ""
}

// isNamedLikeProgram reports whether the missing name is more likely a program's than a subcommand, which is a verb.
// own is the image's program, which may have had that name.
func (f Failure) isNamedLikeProgram(own string) bool {
	name := f.Word.Text
	if strings.Contains(own+" "+path.Base(f.Container.Image), name) || strings.Contains(name, own) {
		return true
	}
	if first, _, _ := strings.Cut(name, "-"); wellknown.Subcommands.Has(first) {
		return strings.ContainsAny(name, ".=")
	}
	return strings.ContainsAny(name, "-_.=") || shell.IsShell(name) || shell.IsCommon(name)
}

func programAsArgument(in Invocation) *Flaw {
	argv := in.Run.Argv
	if len(argv) < 3 || !in.givesArgsToOwnTool() {
		return nil
	}
	first := path.Base(argv[1].Text)
	if first != path.Base(argv[0].Text) && (!shell.IsShell(first) || !shell.IsInlineOption(argv[2].Text)) {
		return nil
	}
	return in.flaw(ProgramAsArgument, in.suspected("The container exits with a usage error."), argv[1])
}

// givesArgsToOwnTool reports whether args go to an entrypoint that is the tool for which the image is named, and no wrapper.
func (in Invocation) givesArgsToOwnTool() bool {
	argv := in.Run.Argv
	entrypoint, _ := ImageCommand(in.Container)
	if argsFollow := !argv[0].IsItem() && argv[1].IsItem(); !argsFollow || !in.IsCommand() || len(entrypoint) != 1 {
		return false
	}
	tool := path.Base(entrypoint[0])
	mayRunShell := shell.IsShell(tool) || wellknown.ReadsShellSyntax.Has(tool) || slices.ContainsFunc(in.Run.Programs, isShellScript)
	return strings.Contains(path.Base(in.Container.Image), tool) && !mayRunShell && len(shell.Unwrapped(argv)) == len(argv)
}
