package diagnosis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// MisshapenLine returns the first thing that is wrong with the shape of a command line, or nil.
func MisshapenLine(in Invocation) *finding.Finding {
	if in.Container.Script.Exists() && in.Run.Purpose == startup.Command {
		return nil
	}
	for _, check := range []func(Invocation) *finding.Finding{
		lineInOneItem, argumentAsProgram, programAsArgument, shellWithoutScript, quotedScript, scriptOverItems,
		referenceInScript, syntaxWithoutShell, variableWithoutShell, valueInFlag,
	} {
		if f := check(in); f != nil {
			return f
		}
	}
	return nil
}

func (in Invocation) misshapen(w shell.Word, h Harm, repair *finding.Repair, problem string, args ...any) *finding.Finding {
	f := h.Finding(w, in.Actor()+" "+fmt.Sprintf(problem, args...))
	if f.Repair = repair; repair != nil {
		f.Otherwise = "By hand, " + repair.Summary + ", and check the result: it may fail for another reason."
	}
	return &f
}

// unstartable is the harm of a first item that cannot be a program.
func (in Invocation) unstartable() Harm {
	h := in.refused(shell.NotFound)
	if in.Run.Succeeds != vfs.No {
		h.Severity = finding.Warning
	}
	return h
}

// programNotFound returns the fault of a first item that is not in the image, or nil.
func (in Invocation) programNotFound() *Failure {
	for _, fault := range in.Run.Faults {
		if f := (Failure{Fault: fault, Invocation: in}); f.Kind == shell.NotFound && f.Call.Script == nil && f.Word.Text == in.Run.Argv[0].Text {
			return &f
		}
	}
	return nil
}

func lineInOneItem(in Invocation) *finding.Finding {
	w := in.Run.Argv[0]
	fields := strings.Fields(w.Text)
	if !w.IsItem() || len(fields) == 0 || fields[0] == w.Text || w.IsOption() || !shell.Known(fields[0]) {
		return nil
	}
	// /opt/My App/run may be one path.
	mayBePath := path.IsAbs(w.Text) && !HoldsPrograms(in.Container, path.Dir(fields[0])) && path.Ext(fields[0]) == "" && strings.Contains(fields[len(fields)-1], "/") &&
		!slices.ContainsFunc(fields[1:], func(field string) bool { return strings.IndexAny(field, "-/.") == 0 })
	if in.programNotFound() == nil && (mayBePath || in.Container.FS.Resolve(Absolute(in.Run.Process.Dir, w.Text), nil).Exists() == vfs.Yes) {
		return nil
	}
	var repair *finding.Repair
	if words, plain := scriptedit.SplitLine(w.Source()); plain && words[0] != "exec" {
		repair = scriptedit.ReplaceItem(w, words...).Repair("give each argument an item of its own")
	} else if len(in.Run.Argv) == 1 {
		repair = scriptedit.ReplaceItem(w, "sh", "-c", w.Source()).Repair("give the line to sh -c")
	}
	return in.misshapen(w, in.unstartable(), repair, "has the line %q as one item, so all of that is taken for the program's name.", rule.Show(w.Text))
}

// argumentAsProgram finds flags or a subcommand where the program belongs.
func argumentAsProgram(in Invocation) *finding.Finding {
	w, c := in.Run.Argv[0], in.Container
	if !w.IsItem() || in.Run.Purpose != startup.Command || !w.IsOption() && !in.isSubcommand() {
		return nil
	}
	entrypoint, cmd := ImageCommand(c)
	program := slices.Clone(cmd[:min(1, len(cmd))])
	if c.Command.Len() == 0 {
		var repair *finding.Repair
		if len(program) > 0 {
			repair = scriptedit.New(manifest.Set(c.Command, manifest.List(scriptedit.StringItems(program)...))).Repair("set command: [%s]", rule.Show(program[0]))
		}
		return in.misshapen(w, in.unstartable(), repair, "has args but %s has no entrypoint, so %s is taken for the program.", in.Image(), rule.Show(w.Text))
	}
	var line []manifest.Literal
	for _, item := range slices.Concat(c.Command.Items(), c.Args.Items()) {
		line = append(line, manifest.Copy(item))
	}
	repair := scriptedit.New(manifest.Set(c.Args, manifest.List(line...)), manifest.Delete(c.Command)).Repair("move the items to args")
	if len(entrypoint) == 0 && len(program) > 0 {
		repair = scriptedit.New(manifest.Insert(c.Command, 0, scriptedit.StringItems(program)...)).Repair("put %s first", rule.Show(program[0]))
	}
	return in.misshapen(w, in.unstartable(), repair, "has %s first in command, which replaces the image's entrypoint, so it is taken for the program.", rule.Show(w.Text))
}

// programName matches what is a program's name sooner than a verb.
var programName = memo.Regexp(`.[-_](operator|controller|manager|server|agent|exporter|webhook)$|\.sh$`)

// isSubcommand reports whether a first item that is no program is an argument of the image's own.
func (in Invocation) isSubcommand() bool {
	f := in.programNotFound()
	if f == nil || strings.ContainsAny(f.Word.Text, "/$") || f.HiddenByMount() != nil || f.DeliveredElsewhere() != nil {
		return false
	}
	name := f.Word.Text
	entrypoint, cmd := ImageCommand(in.Container)
	line := slices.Concat(entrypoint, cmd)
	if len(line) > 1 && slices.Contains(line[1:], name) && len(f.ExecutablesNamed(name)) == 0 {
		return true
	}
	if len(line) == 0 || shell.IsShell(line[0]) || shell.IsShell(name) || shell.IsCommon(name) && name != "install" || assignment().MatchString(name) {
		return false
	}
	own := path.Base(line[0])
	renamed := strings.Contains(own, name) || strings.Contains(name, own) || strings.Contains(path.Base(in.Container.Image), name) || programName().MatchString(name)
	return !renamed && len(f.ExecutablesNamed(name)) == 0 && f.NearestCommand() == ""
}

// programAsArgument finds a whole command line in args, behind an entrypoint that is the image's own tool.
func programAsArgument(in Invocation) *finding.Finding {
	entrypoint, _ := ImageCommand(in.Container)
	argv := in.Run.Argv
	if in.Run.Purpose != startup.Command || len(entrypoint) != 1 || len(argv) < 3 || argv[0].IsItem() || !argv[1].IsItem() {
		return nil
	}
	tool := path.Base(entrypoint[0])
	isOwnTool := strings.Contains(path.Base(in.Container.Image), tool) && !readsShellSyntax(tool) && !shell.IsShell(tool) &&
		len(shell.Unwrapped(argv)) == len(argv) && !slices.ContainsFunc(in.Run.Programs, isUnreadShellScript)
	if first := path.Base(argv[1].Text); !isOwnTool || first != tool && (!shell.IsShell(first) || !shell.IsInlineOption(argv[2].Text)) {
		return nil
	}
	repair := scriptedit.New(manifest.Set(in.Container.Command, manifest.List(manifest.Copy(argv[1].At.Value))), manifest.Delete(argv[1].At.Value))
	return in.misshapen(argv[1], in.suspected("The container exits with a usage error."), repair.Repair("move it to command"),
		"has %s first in args, so it is an argument of the image's entrypoint, %s.", rule.Show(argv[1].Text), rule.Show(tool))
}

var flagWithValue = memo.Regexp(`^(--[a-z][\w.-]*) +([^\s'"]+)$`)

// valueInFlag finds a long flag that shares its item with its value.
func valueInFlag(in Invocation) *finding.Finding {
	if !shell.Known(in.program()) || !in.runsDirectly() {
		return nil
	}
	for i, w := range in.Run.Argv[1:] {
		if !strings.Contains(w.Text, " ") {
			continue
		}
		// After a flag without =, the item may be that flag's value.
		if m := flagWithValue().FindStringSubmatch(w.Source()); m != nil && w.IsItem() && !splitsFlags(in.program()) &&
			(!in.Run.Argv[i].IsOption() || strings.Contains(in.Run.Argv[i].Text, "=")) {
			return in.misshapen(w, in.suspected("Most programs refuse that as an unknown flag."),
				scriptedit.ReplaceItem(w, m[1], m[2]).Repair("give the value an item of its own"), "has the flag %s and its value in one item.", m[1])
		}
	}
	return nil
}
