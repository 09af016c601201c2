package command

import (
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

var commandMissing = &rule.Rule{
	Name:   "command-missing",
	Family: "entrypoint",
	Start:  checkCommandMissing,
	Doc: rule.Doc{
		Finds: "A command, hook or probe whose program is not in the image: it has moved, or is renamed or misspelt.",
		Why:   "The runtime fails with `no such file or directory` or `executable file not found in $PATH`, and a shell with status 127.",
		Repair: "Names the image's one executable of that name, which is safe where the pod fails without it. " +
			"The nearest name, and the image's own entrypoint, are unsafe.",
		Limits: "The image must be in a lock or the catalog.",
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
	for _, f := range failures(c, missingCommand) {
		report := f.finding("runs %s, which is not %s.", showWord(f.Word), soughtIn(f))
		candidates := f.executablesNamed(path.Base(f.Word.Text))
		if !f.isProgram() {
			candidates = f.namesakes(path.Base(f.Word.Text)) // A script that is given to a program needs no execute bit.
		}
		switch entry := f.replacedPath(); {
		case entry.Exists():
			report = lostPath(f, entry)
		case len(candidates) == 1:
			r, exact := f.pointAt(candidates[0].name)
			safe := exact && f.severity == finding.Error && f.isProgram() && c.User.Can(vfs.Execute, candidates[0].place.Node) == vfs.Yes
			report.Repair = safeIf(safe, r.repair("run %s", show(candidates[0].name)))
			report.Otherwise = "Run " + show(candidates[0].name) + " instead."
		case len(candidates) > 1:
			report.Advice = "Name the one that you mean: there are " + pathsOf(candidates) + "."
		default:
			report.Repair, report.Otherwise = likelyCommand(f), whatIsThere(f)
		}
		reportFor(p, c, report)
	}
}

func likelyCommand(f failure) *finding.Repair {
	if nearest := f.nearestCommand(); nearest != "" {
		return runInstead(f, nearest)
	}
	if m := f.mount(); m != nil && m.SubPath == "" && len(m.Volume.Files) == 1 {
		return runInstead(f, path.Join(m.Path, m.Volume.Files[0].Path))
	}
	own := f.ownProgram()
	if own == "" {
		return nil
	}
	// What stands before the image's own program is a wrapper, such as tini.
	if i := slices.IndexFunc(f.Call.Words, func(w shell.Word) bool { return path.Base(w.Text) == path.Base(own) }); i > 0 {
		r := edit()
		for _, w := range f.Call.Words[:i] {
			r.word(w)
		}
		return r.repair("run %s without it", show(f.Call.Words[i].Text))
	}
	return edit().word(f.Word, own).repair("run the image's own program, %s", show(own))
}

func runInstead(f failure, program string) *finding.Repair {
	r, _ := f.pointAt(program)
	return r.repair("run %s", show(program))
}

// replacedPath returns the value in env that takes the program's directory off the image's PATH, if one does.
func (f failure) replacedPath() manifest.Value {
	if f.c.Facts == nil || f.c.Facts.Config == nil || strings.Contains(f.Word.Text, "/") || !f.isProgram() {
		return manifest.Value{}
	}
	usual := f
	usual.Fault = &shell.Fault{FS: f.FS, Path: f.c.Facts.Config.SearchPath()}
	for _, entry := range f.c.Env.Items() {
		if entry.TextOf("name") == "PATH" && usual.onPath(f.Word.Text) != "" {
			return entry.Get("value")
		}
	}
	return manifest.Value{}
}

var pathReference = memo.Regexp(`\$(\(PATH\)|\{PATH\}|PATH\b)`)

func lostPath(f failure, value manifest.Value) finding.Finding {
	report := f.finding("runs %s, but its env replaces the image's PATH, and cannot refer to it.", showWord(f.Word))
	report.At, report.Related = rule.At(value), []finding.Related{{At: f.Word.At, Note: "not found"}}
	own := strings.Join(f.c.Facts.Config.SearchPath(), ":")
	whole := pathReference().ReplaceAllLiteralString(value.Text(), own)
	if whole == value.Text() {
		whole += ":" + own
	}
	report.Otherwise = "Add the image's own directories to it: " + own + "."
	report.Repair = edit(manifest.Set(value, manifest.String(whole))).repair("spell out the image's PATH")
	return report
}

func soughtIn(f failure) string {
	switch m := f.mount(); {
	case f.isProgram() && !strings.Contains(f.Word.Text, "/"):
		return "on the PATH of " + f.image()
	case m != nil:
		return "in volume " + m.Name
	default:
		return "in " + f.image() + whyAbsent(f)
	}
}

// ownProgram returns what the image would run by itself, if the step stands in for that.
func (f failure) ownProgram() string {
	if f.run.Purpose != startup.Command || f.Call.Script != nil || !f.isProgram() || f.mount() != nil {
		return ""
	}
	entrypoint, cmd := imageCommand(f.c)
	if len(entrypoint) == 0 {
		entrypoint = cmd[:min(1, len(cmd))]
	}
	if len(entrypoint) != 1 || shell.IsShell(entrypoint[0]) || entrypoint[0] == f.Word.Text {
		return ""
	}
	return entrypoint[0]
}
