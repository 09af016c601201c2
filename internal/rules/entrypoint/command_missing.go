package entrypoint

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var commandMissing = &rule.Rule{
	Name:   "command-missing",
	Family: "entrypoint",
	Step:   finding.Run,
	Start:  checkCommandMissing,
	Doc: rule.Doc{
		Finds: "A command, hook or probe whose program is not in the image: it has moved, or is renamed or misspelt.",
		Why:   "The runtime fails with `no such file or directory` or `executable file not found in $PATH`, and a shell with status 127.",
		Repair: "Names the image's one executable of that name, which is safe where the pod fails without it. " +
			"The nearest name, one with a prefix more or less, and the image's own entrypoint are unsafe.",
		Limits: "The image must be in a lock or the catalog. With a lock it also sees what the image's own [scripts](scripts.md) run, such as your `args`.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: operator
spec:
  containers:
    - name: manager
      image: isindir/sops-secrets-operator:0.1.10
      command: [/manager]
`,
	},
}

func checkCommandMissing(p *rule.Pass, c *startup.Container) {
	for _, f := range diagnosis.Failures(c, diagnosis.MissingCommand) {
		report := f.Finding("runs %s, which is not %s.", rule.ShowWord(f.Word), soughtIn(f))
		candidates := f.ExecutablesNamed(path.Base(f.Word.Text))
		if !f.IsProgram() {
			candidates = f.FilesNamed(path.Base(f.Word.Text)) // A script that is given to a program needs no execute bit.
		}
		switch entry := f.ReplacedPath(); {
		case entry.Exists():
			report = lostPath(f, entry)
		case len(candidates) == 1:
			r, exact := scriptedit.PointAt(f.Fault, candidates[0].Name)
			safe := exact && f.Severity == finding.Error && f.IsProgram() && c.User.Can(vfs.Execute, candidates[0].Place.Node) == vfs.Yes
			report.Repair = scriptedit.AskSafeIf(safe, r.Repair("run %s", rule.Show(candidates[0].Name)))
			report.Otherwise = "Run " + rule.Show(candidates[0].Name) + " instead."
		case len(candidates) > 1:
			report.Advice = "Name the one that you mean: there are " + diagnosis.PathsOf(candidates) + "."
		default:
			report.Repair, report.Otherwise = likelyCommand(f), f.WhatIsThere()
		}
		scriptedit.Report(p, c, report)
	}
	for _, f := range diagnosis.Failures(c, diagnosis.MissingImageCommand) {
		if entry := f.ReplacedPath(); entry.Exists() {
			p.Report(lostPath(f, entry))
			continue
		}
		report := f.FindingAt(f.Word.At, "runs %s, which is not %s.", rule.Show(f.Word.Text), soughtIn(f))
		report.Advice = "Check the args and variables that lead the script there, or use another tag."
		p.Report(report)
	}
}

func likelyCommand(f diagnosis.Failure) *finding.Repair {
	_, forwarded := f.Call.ImageLine()
	if _, cmd := diagnosis.ImageCommand(f.Container); forwarded && len(cmd) > 0 && isArgument(f.Word, cmd) {
		return scriptedit.New().Word(f.Word, cmd[0], f.Word.Text).Repair("put %s first, since args replace the image's CMD", rule.Show(cmd[0]))
	}
	if nearest := f.NearestCommand(); nearest != "" {
		return scriptedit.RunInstead(f.Fault, nearest)
	}
	if m := f.Mount(); m != nil && m.SubPath == "" && len(m.Volume.Files) == 1 {
		return scriptedit.RunInstead(f.Fault, path.Join(m.Path, m.Volume.Files[0].Path))
	}
	own := ownProgram(f)
	if own == "" || forwarded {
		return nil
	}
	// What stands before the image's own program is a wrapper, such as tini.
	if i := slices.IndexFunc(f.Call.Words, func(w shell.Word) bool { return path.Base(w.Text) == path.Base(own) }); i > 0 {
		r := scriptedit.New()
		for _, w := range f.Call.Words[:i] {
			r.Word(w)
		}
		return r.Repair("run %s without it", rule.Show(f.Call.Words[i].Text))
	}
	return scriptedit.New().Word(f.Word, own).Repair("run the image's own program, %s", rule.Show(own))
}

// isArgument reports whether a word is more likely meant for the program of an image's CMD than to be a program.
func isArgument(w shell.Word, cmd []string) bool {
	return w.IsOption() || slices.Contains(cmd[1:], w.Text)
}

var pathReference = memo.Regexp(`\$(\(PATH\)|\{PATH\}|PATH\b)`)

func lostPath(f diagnosis.Failure, value manifest.Value) finding.Finding {
	report := f.Finding("runs %s, but its env replaces the image's PATH, and cannot refer to it.", rule.ShowWord(f.Word))
	report.At, report.Related = rule.At(value), []finding.Related{{At: f.Word.At, Note: "not found"}}
	own := strings.Join(f.Container.Facts.Config.SearchPath(), ":")
	whole := pathReference().ReplaceAllLiteralString(value.Text(), own)
	if whole == value.Text() {
		whole += ":" + own
	}
	report.Otherwise = "Add the image's own directories to it: " + own + "."
	report.Repair = scriptedit.New(manifest.Set(value, manifest.String(whole))).Repair("spell out the image's PATH")
	return report
}

func soughtIn(f diagnosis.Failure) string {
	switch m := f.Mount(); {
	case f.IsSoughtOnPath():
		return "on the PATH of " + f.Image()
	case m != nil:
		return "in volume " + m.Name
	default:
		return "in " + f.Image() + f.WhyAbsent()
	}
}

// ownProgram returns what the image would run by itself, if the step stands in for that.
func ownProgram(f diagnosis.Failure) string {
	if isCommand := f.IsCommand() && f.Call.Script == nil && f.IsProgram(); !isCommand || f.Mount() != nil {
		return ""
	}
	entrypoint, cmd := diagnosis.ImageCommand(f.Container)
	if len(entrypoint) == 0 {
		entrypoint = cmd[:min(1, len(cmd))]
	}
	if len(entrypoint) != 1 || shell.IsShell(entrypoint[0]) || entrypoint[0] == f.Word.Text {
		return ""
	}
	return entrypoint[0]
}
