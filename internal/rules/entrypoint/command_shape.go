package entrypoint

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var commandShape = &rule.Rule{
	Name:   "command-shape",
	Family: "entrypoint",
	Step:   finding.Run,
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
	for _, flaw := range diagnosis.Flaws(c, diagnosis.MisshapenLine) {
		p.Report(misshapenLine(flaw))
	}
}

// flawFinding reports a flaw. Its repair may be nil, or be dropped for another fault that it uncovers.
func flawFinding(f *diagnosis.Flaw, repair *finding.Repair, problem string, args ...any) finding.Finding {
	report := f.Finding(problem, args...)
	if report.Repair = repair; repair != nil {
		report.Otherwise = "By hand, " + repair.Summary + ", and check the result: it may fail for another reason."
	}
	return report
}

func misshapenLine(f *diagnosis.Flaw) finding.Finding {
	w, text := f.Word, rule.Show(f.Word.Text)
	switch f.Kind {
	case diagnosis.LineInOneItem:
		return flawFinding(f, splitItem(f), "has the line %q as one item, so all of that is taken for the program's name.", text)
	case diagnosis.ArgumentAsProgram:
		return argumentAsProgram(f)
	case diagnosis.ProgramAsArgument:
		r := scriptedit.New(manifest.Set(f.Container.Command, manifest.List(manifest.Copy(w.At.Value))), manifest.Delete(w.At.Value))
		return flawFinding(f, r.Repair("move it to command"),
			"has %s first in args, so it is an argument of the image's entrypoint, %s.", text, rule.Show(path.Base(f.Run.Argv[0].Text)))
	case diagnosis.BuiltinAsProgram:
		return flawFinding(f, giveToShell(f, ""), "begins with %s, which only a shell understands.", text)
	case diagnosis.OperatorWithoutShell:
		return flawFinding(f, giveToShell(f, ""), "has %s in a command line that no shell reads.", text)
	case diagnosis.PatternWithoutShell:
		return flawFinding(f, giveToShell(f, ""), "has the pattern %s in a command line that no shell expands.", text)
	case diagnosis.VariableWithoutShell:
		return flawFinding(f, expandVariables(f), "has %s in a command line that no shell expands.", f.Others[0].Text)
	case diagnosis.ValueInFlag:
		words := strings.Fields(w.Source())
		return flawFinding(f, scriptedit.ReplaceItem(w, words...).Repair("give the value an item of its own"), "has the flag %s and its value in one item.", words[0])
	default:
		return misshapenScript(f)
	}
}

func splitItem(f *diagnosis.Flaw) *finding.Repair {
	if words, plain := scriptedit.SplitLine(f.Word.Source()); plain && words[0] != "exec" {
		return scriptedit.ReplaceItem(f.Word, words...).Repair("give each argument an item of its own")
	}
	return scriptedit.ReplaceItem(f.Word, "sh", "-c", f.Word.Source()).Require(len(f.Run.Argv) == 1).Repair("give the line to sh -c")
}

func giveToShell(f *diagnosis.Flaw, before string) *finding.Repair {
	return scriptedit.InShell(f.Container, f.Run, before, "").Repair("give the line to sh -c")
}

func argumentAsProgram(f *diagnosis.Flaw) finding.Finding {
	c, text := f.Container, rule.Show(f.Word.Text)
	entrypoint, cmd := diagnosis.ImageCommand(c)
	if c.Command.Len() == 0 {
		var repair *finding.Repair
		if len(cmd) > 0 {
			repair = scriptedit.New(manifest.Set(c.Command, manifest.List(manifest.String(cmd[0])))).Repair("set command: [%s]", rule.Show(cmd[0]))
		}
		return flawFinding(f, repair, "has args but %s has no entrypoint, so %s is taken for the program.", f.Image(), text)
	}
	var line []manifest.Literal
	for _, item := range slices.Concat(c.Command.Items(), c.Args.Items()) {
		line = append(line, manifest.Copy(item))
	}
	repair := scriptedit.New(manifest.Set(c.Args, manifest.List(line...)), manifest.Delete(c.Command)).Repair("move the items to args")
	if len(entrypoint) == 0 && len(cmd) > 0 {
		repair = scriptedit.New(manifest.Insert(c.Command, 0, manifest.String(cmd[0]))).Repair("put %s first", rule.Show(cmd[0]))
	}
	return flawFinding(f, repair, "has %s first in command, which replaces the image's entrypoint, so it is taken for the program.", text)
}

// expandVariables leaves the variables to the kubelet where it can expand them. It splits no
// value into arguments, expands nothing in a hook, and in a probe only what env gives as a value.
func expandVariables(f *diagnosis.Flaw) *finding.Repair {
	switch {
	case !f.IsCommand():
		return giveToShell(f, "")
	case scriptedit.HoldsOptions(f.Word.Source()):
		return giveToShell(f, "exec ")
	}
	var edits []manifest.Edit
	for _, v := range f.Others {
		edits = append(edits, manifest.Replace(v.At, "$("+strings.Trim(v.Text, "${}")+")"))
	}
	return scriptedit.New(edits...).Repair("write %s, which the kubelet expands", edits[0].After())
}
