package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// maxSteps is how many steps of one script are shown. Past it, only those that fail are.
const maxSteps = 60

func (t *teller) run(c *startup.Container, run *startup.Run) {
	label, text := "run", t.commandLine(run.Argv)
	switch run.Purpose {
	case startup.Command:
	case startup.PostStart, startup.PreStop:
		label, text = "hook", string(run.Purpose)+": "+text
	default:
		label, text = "probe", string(run.Purpose)+": "+text
	}
	step := label + " of " + c.Name
	if !shell.Known(run.Argv[0].Text) {
		t.unknown(1, label, step+": the program is unknown", strings.TrimPrefix(text+": the program is unknown", "…: "))
		return
	}
	t.add(1, label, 0, "%s", text)
	path := shell.FirstPath(run.Process, run.Argv)
	t.steps(step, path)
	t.outcome(step, run, path)
}

func (t *teller) steps(within string, path shell.Path) {
	left := 0
	for i, step := range path.Steps {
		if i >= maxSteps && step.Fault == nil {
			left++
			continue
		}
		text := strings.Repeat("  ", step.Depth) + t.commandLine(step.Call.Words)
		hasSteps := i+1 < len(path.Steps) && path.Steps[i+1].Depth > step.Depth
		switch {
		case hasSteps:
			t.add(2, "runs", 0, "%s", text)
		case step.Fault != nil && step.Fault.Guarded:
			t.add(2, "false", 0, "%s: %s, which the script expects", text, t.describeFault(step.Fault))
		case step.Fault != nil:
			t.add(2, "fails", finding.Error, "%s: %s", text, t.describeFault(step.Fault))
		case step.RanUnknown:
			t.unknown(2, "unknown", fmt.Sprintf("%s: `%s` may do anything that its user may", within, strings.TrimSpace(text)), text)
		case step.Succeeds == vfs.Maybe:
			t.unknown(2, "maybe", fmt.Sprintf("%s: podmend cannot tell whether `%s` succeeds", within, strings.TrimSpace(text)), text)
		case step.Succeeds == vfs.No:
			t.add(2, "false", 0, "%s", text)
		default:
			t.add(2, "ok", 0, "%s", text)
		}
	}
	if left > 0 {
		t.add(2, "", 0, "and %s", report.Count(left, "more step"))
	}
}

// outcome tells what holds on every path, of which the steps show one.
func (t *teller) outcome(within string, run *startup.Run, path shell.Path) {
	if path.Abandoned {
		t.unknown(2, "unknown", within+": podmend cannot follow the script to its end", "podmend cannot follow the script beyond this")
	} else if path.Branches {
		t.add(2, "", 0, "This is one path of several: each unknown condition is taken to hold.")
	}
	fatal := slices.IndexFunc(run.Faults, func(f *shell.Fault) bool { return f.Fatal })
	switch {
	case run.Succeeds == vfs.No && fatal >= 0:
		t.add(2, "result", finding.Error, "fails: %s", t.describeFault(run.Faults[fatal]))
	case run.Succeeds == vfs.No:
		t.add(2, "result", finding.Error, "fails")
	case run.Succeeds == vfs.Yes:
		t.add(2, "result", 0, "succeeds")
	case run.Endless:
		t.add(2, "result", 0, "loops for ever")
	case run.RanUnknown && len(path.Steps) == 0:
		program := t.show(programOf(run.Argv))
		t.unknown(2, "result", within+": podmend does not know what "+program+" does", "unknown: podmend does not know what "+program+" does")
	default:
		t.add(2, "result", finding.Warning, "unknown")
	}
}

// programOf looks past wrappers such as env and tini.
func programOf(argv []shell.Word) string {
	if inner := shell.Unwrapped(argv); len(inner) > 0 {
		return inner[0].Text
	}
	return argv[0].Text
}

// commandLine spells words as they are expanded or, where that is unknown, as they are written.
func (t *teller) commandLine(words []shell.Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		switch {
		case !shell.Known(w.Text) && (w.InScript() || w.IsItem()):
			texts[i] = w.Source()
		case strings.Contains(strings.TrimSpace(w.Text), "\n"):
			texts[i] = "<" + report.Count(strings.Count(strings.TrimSpace(w.Text), "\n")+1, "line") + ">"
		case w.Text == "" || strings.ContainsAny(w.Text, " \t\n"):
			texts[i] = strconv.Quote(t.show(strings.TrimSpace(w.Text)))
		default:
			texts[i] = w.Text
		}
	}
	return t.show(strings.Join(texts, " "))
}

// faultTexts say why a step fails, with %s for the word at fault. A finding says more, where the fault matters.
var faultTexts = map[shell.FaultKind]string{
	shell.NotFound:      "%s is not found",
	shell.NotExecutable: "%s cannot be executed",
	shell.NoInterpreter: "%s has no interpreter",
	shell.NoLoader:      "%s is built for another libc",
	shell.WrongArch:     "%s is built for another architecture",
	shell.Unsupported:   "%s is not supported here",
	shell.Syntax:        "the script does not parse at %s",
	shell.UnsetVariable: "%s needs a variable that is not set",
	shell.NoSource:      "%s is not there",
	shell.NoDirectory:   "there is no directory for %s",
	shell.Unreadable:    "the user may not read %s",
	shell.Denied:        "the user may not change %s",
	shell.ReadOnly:      "%s is read-only",
	shell.Exists:        "%s is there already",
	shell.IsDirectory:   "%s is a directory",
	shell.SameFile:      "%s is its own destination",
	shell.BadData:       "%s is what a failed step left",
}

func (t *teller) describeFault(f *shell.Fault) string {
	return fmt.Sprintf(cmp.Or(faultTexts[f.Kind], "it stops at %s"), cmp.Or(t.show(f.Word.Text), `""`))
}

// show hides secrets first, since a long text is then cut short.
func (t *teller) show(text string) string {
	return rule.Show(t.secrets.Hide(text))
}
