package command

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
)

var commandShape = &rule.Rule{
	Name:   "command-shape",
	Family: "entrypoint",
	Start:  checkCommandShape,
	Doc: rule.Doc{
		Finds: "A command line whose items are cut wrongly, stand in the wrong field, or need a shell that is not there.",
		Why: "No shell reads `command` and `args`: the first item is the program and each other one is an argument. " +
			"`command` replaces the image's entrypoint and `args` its default command. `sh -c` runs only its next item. " +
			"The kubelet expands `$(NAME)`, but never `${NAME}`, `*` or `&&`.",
		Repair: "Splits, joins or moves the items, or adds the shell. That is unsafe.",
		Limits: "It is an error only where the image shows that the line fails. Some programs expand variables themselves; the usual ones are left alone.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  containers:
    - name: worker
      image: alpine:3.22
      command: [sleep 3600]
`,
	},
}

func checkCommandShape(p *rule.Pass, c *startup.Container) {
	for _, run := range c.Runs {
		if f := misshapenLine(invocation{c, run}); f != nil {
			p.Report(*f)
		}
	}
}

// misshapenLine returns the first thing that is wrong with the shape of a command line, or nil.
func misshapenLine(in invocation) *finding.Finding {
	if in.c.Script.Exists() && in.run.Purpose == startup.Command {
		return nil
	}
	for _, check := range []func(invocation) *finding.Finding{
		lineInOneItem, argumentAsProgram, programAsArgument, shellWithoutScript, quotedScript, scriptOverItems,
		referenceInScript, syntaxWithoutShell, variableWithoutShell, valueInFlag,
	} {
		if f := check(in); f != nil {
			return f
		}
	}
	return nil
}

func (in invocation) misshapen(w shell.Word, h harm, repair *finding.Repair, problem string, args ...any) *finding.Finding {
	f := h.finding(w, in.actor()+" "+fmt.Sprintf(problem, args...))
	if f.Repair = repair; repair != nil {
		f.Otherwise = "By hand, " + repair.Summary + ", and check the result: it may fail for another reason."
	}
	return &f
}

// unstartable is the harm of a first item that cannot be a program.
func (in invocation) unstartable() harm {
	h := in.refused(shell.NotFound)
	if in.run.Succeeds != vfs.No {
		h.severity = finding.Warning
	}
	return h
}

// programNotFound returns the fault of a first item that is not in the image, or nil.
func (in invocation) programNotFound() *failure {
	for _, fault := range in.run.Faults {
		if f := (failure{Fault: fault, invocation: in}); f.Kind == shell.NotFound && f.Call.Script == nil && f.Word.Text == in.run.Argv[0].Text {
			return &f
		}
	}
	return nil
}

func lineInOneItem(in invocation) *finding.Finding {
	w := in.run.Argv[0]
	fields := strings.Fields(w.Text)
	if !w.IsItem() || len(fields) == 0 || fields[0] == w.Text || isOption(w) || !shell.Known(fields[0]) {
		return nil
	}
	// /opt/My App/run may be one path.
	mayBePath := path.IsAbs(w.Text) && !holdsPrograms(in.c, path.Dir(fields[0])) && path.Ext(fields[0]) == "" && strings.Contains(fields[len(fields)-1], "/") &&
		!slices.ContainsFunc(fields[1:], func(field string) bool { return strings.IndexAny(field, "-/.") == 0 })
	if in.programNotFound() == nil && (mayBePath || in.c.FS.Resolve(absolute(in.run.Process.Dir, w.Text), nil).Exists() == vfs.Yes) {
		return nil
	}
	var repair *finding.Repair
	if words, plain := splitLine(w.Source()); plain && words[0] != "exec" {
		repair = replaceItem(w, words...).repair("give each argument an item of its own")
	} else if len(in.run.Argv) == 1 {
		repair = replaceItem(w, "sh", "-c", w.Source()).repair("give the line to sh -c")
	}
	return in.misshapen(w, in.unstartable(), repair, "has the line %q as one item, so all of that is taken for the program's name.", show(w.Text))
}

// argumentAsProgram finds flags or a subcommand where the program belongs.
func argumentAsProgram(in invocation) *finding.Finding {
	w, c := in.run.Argv[0], in.c
	if !w.IsItem() || in.run.Purpose != startup.Command || !isOption(w) && !in.isSubcommand() {
		return nil
	}
	entrypoint, cmd := imageCommand(c)
	program := slices.Clone(cmd[:min(1, len(cmd))])
	if c.Command.Len() == 0 {
		var repair *finding.Repair
		if len(program) > 0 {
			repair = edit(manifest.Set(c.Command, manifest.List(stringItems(program)...))).repair("set command: [%s]", show(program[0]))
		}
		return in.misshapen(w, in.unstartable(), repair, "has args but %s has no entrypoint, so %s is taken for the program.", in.image(), show(w.Text))
	}
	var line []manifest.Literal
	for _, item := range slices.Concat(c.Command.Items(), c.Args.Items()) {
		line = append(line, manifest.Copy(item))
	}
	repair := edit(manifest.Set(c.Args, manifest.List(line...)), manifest.Delete(c.Command)).repair("move the items to args")
	if len(entrypoint) == 0 && len(program) > 0 {
		repair = edit(manifest.Insert(c.Command, 0, stringItems(program)...)).repair("put %s first", show(program[0]))
	}
	return in.misshapen(w, in.unstartable(), repair, "has %s first in command, which replaces the image's entrypoint, so it is taken for the program.", show(w.Text))
}

// programName matches what is a program's name sooner than a verb.
var programName = memo.Regexp(`.[-_](operator|controller|manager|server|agent|exporter|webhook)$|\.sh$`)

// isSubcommand reports whether a first item that is no program is an argument of the image's own.
func (in invocation) isSubcommand() bool {
	f := in.programNotFound()
	if f == nil || strings.ContainsAny(f.Word.Text, "/$") || f.hiddenByMount() != nil || f.deliveredElsewhere() != nil {
		return false
	}
	name := f.Word.Text
	entrypoint, cmd := imageCommand(in.c)
	line := slices.Concat(entrypoint, cmd)
	if len(line) > 1 && slices.Contains(line[1:], name) && len(f.executablesNamed(name)) == 0 {
		return true
	}
	if len(line) == 0 || shell.IsShell(line[0]) || shell.IsShell(name) || shell.IsCommon(name) && name != "install" || assignment().MatchString(name) {
		return false
	}
	own := path.Base(line[0])
	renamed := strings.Contains(own, name) || strings.Contains(name, own) || strings.Contains(path.Base(in.c.Image), name) || programName().MatchString(name)
	return !renamed && len(f.executablesNamed(name)) == 0 && f.nearestCommand() == ""
}

// programAsArgument finds a whole command line in args, behind an entrypoint that is the image's own tool.
func programAsArgument(in invocation) *finding.Finding {
	entrypoint, _ := imageCommand(in.c)
	argv := in.run.Argv
	if in.run.Purpose != startup.Command || len(entrypoint) != 1 || len(argv) < 3 || argv[0].IsItem() || !argv[1].IsItem() {
		return nil
	}
	tool := path.Base(entrypoint[0])
	isOwnTool := strings.Contains(path.Base(in.c.Image), tool) && !readsShellSyntax(tool) && !shell.IsShell(tool) &&
		len(shell.Unwrapped(argv)) == len(argv) && !slices.ContainsFunc(in.run.Programs, isUnreadShellScript)
	if first := path.Base(argv[1].Text); !isOwnTool || first != tool && (!shell.IsShell(first) || !isInlineOption(argv[2].Text)) {
		return nil
	}
	repair := edit(manifest.Set(in.c.Command, manifest.List(manifest.Copy(argv[1].At.Value))), manifest.Delete(argv[1].At.Value))
	return in.misshapen(argv[1], in.suspected("The container exits with a usage error."), repair.repair("move it to command"),
		"has %s first in args, so it is an argument of the image's entrypoint, %s.", show(argv[1].Text), show(tool))
}

var flagWithValue = memo.Regexp(`^(--[a-z][\w.-]*) +([^\s'"]+)$`)

// valueInFlag finds a long flag that shares its item with its value.
func valueInFlag(in invocation) *finding.Finding {
	if !shell.Known(in.program()) || !in.runsDirectly() {
		return nil
	}
	for i, w := range in.run.Argv[1:] {
		if !strings.Contains(w.Text, " ") {
			continue
		}
		// After a flag without =, the item may be that flag's value.
		if m := flagWithValue().FindStringSubmatch(w.Source()); m != nil && w.IsItem() && !splitsFlags(in.program()) &&
			(!isOption(in.run.Argv[i]) || strings.Contains(in.run.Argv[i].Text, "=")) {
			return in.misshapen(w, in.suspected("Most programs refuse that as an unknown flag."),
				replaceItem(w, m[1], m[2]).repair("give the value an item of its own"), "has the flag %s and its value in one item.", m[1])
		}
	}
	return nil
}
