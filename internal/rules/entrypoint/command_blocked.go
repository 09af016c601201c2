package entrypoint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var commandBlocked = &rule.Rule{
	Name:   "command-blocked",
	Family: "entrypoint",
	Step:   finding.Run,
	Start:  checkCommandBlocked,
	Doc: rule.Doc{
		Finds: "A command that a mount hides, or that lacks the execute bit.",
		Why: "A volume replaces the whole directory that it is mounted on. The files of a ConfigMap or Secret have mode 0644 " +
			"unless the volume says otherwise. The runtime fails with `no such file or directory` or `permission denied`.",
		Repair: "Mounts each key by itself with `subPath`, or sets the mode. Both are unsafe: a subPath mount gets no updates.",
		Limits: "To see what a mount hides, the image must be in a lock or the catalog. " +
			"For the program that the runtime itself starts, anybody's execute bit may do, unless `DAC_OVERRIDE` is dropped.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: migrate
spec:
  containers:
    - name: migrate
      image: alpine:3.22
      command: [/scripts/migrate.sh]
      volumeMounts:
        - {name: scripts, mountPath: /scripts}
  volumes:
    - name: scripts
      configMap: {name: scripts}
`,
	},
}

func checkCommandBlocked(p *rule.Pass, c *startup.Container) {
	for _, f := range diagnosis.Failures(c, diagnosis.BlockedCommand) {
		switch m := f.Mount(); {
		case f.Kind == shell.NotFound || f.Place.Exists() != vfs.Yes && f.HiddenByMount() != nil:
			p.Report(hiddenCommand(f, f.HiddenByMount()))
		case f.Place.Is(vfs.Dir) == vfs.Yes:
			report := f.Finding("runs %s, which is a directory.", rule.ShowWord(f.Word))
			report.Repair = mountedit.AsFile(m, f.Place)
			report.Otherwise = "Name the program in it."
			p.Report(report)
		case m.IsProjection() && f.Place.Node != nil:
			p.Report(projectedCommand(f, m))
		default:
			scriptedit.Report(p, c, forbiddenCommand(f))
		}
	}
	if f, m := hiddenByClaim(c); m != nil && p.Inventory.Storage(c.Pod, m.Volume.Volume).IsNew() {
		p.Report(hiddenCommand(f, m))
	}
}

// hiddenByClaim finds the image's own entrypoint under a claim that no container of the pod fills.
func hiddenByClaim(c *startup.Container) (diagnosis.Failure, *startup.Mount) {
	run := c.Main()
	if !path.IsAbs(run.Argv[0].Text) || run.Argv[0].IsItem() || c.Omits(workload.Additions) {
		return diagnosis.Failure{}, nil
	}
	fault := &shell.Fault{Word: run.Argv[0], Call: &shell.Call{Words: run.Argv}}
	f := diagnosis.Failure{Fault: fault, Invocation: diagnosis.CommandOf(c)}
	f.Severity, f.Symptom = finding.Warning, "A new claim is empty, so the container cannot be started: RunContainerError."
	m := f.HiddenByMount()
	if m == nil || m.Volume.Kind != workload.Claim || slices.ContainsFunc(c.Earlier(), func(e *startup.Container) bool { return e.HasMount(m.Volume) }) {
		return diagnosis.Failure{}, nil
	}
	return f, m
}

func hiddenCommand(f diagnosis.Failure, m *startup.Mount) finding.Finding {
	report := f.Finding("runs %s, but volume %s is mounted at %s and hides the image's files there.", rule.ShowWord(f.Word), m.Name, m.Path)
	report.At, report.Related = rule.At(m.Field.Get("mountPath")), []finding.Related{{At: f.Word.At, Note: "runs the hidden file"}}
	const most = 8
	report.Otherwise = "Mount the volume at another path, or each of its files with subPath."
	files := slices.DeleteFunc(slices.Clone(m.Volume.Files), func(file startup.File) bool { return file.Path == "" })
	if m.SubPath != "" || len(files) == 0 || len(files) > most {
		return report
	}
	report.Repair = rule.UnsafeRepair("mount each file by itself, with subPath", mountedit.EachFile(m, files)...)
	return report
}

func projectedCommand(f diagnosis.Failure, m *startup.Mount) finding.Finding {
	mode := f.Place.Node.Mode
	report := f.Finding("runs %s from volume %s, where it has mode %04o and cannot be executed.", rule.ShowWord(f.Word), m.Name, mode)
	report.Related = append(report.Related, finding.Related{At: rule.At(m.Volume.Source), Note: "gives the mode"})
	field := m.Volume.Source.Get("defaultMode")
	if i := slices.IndexFunc(m.Volume.Files, func(file startup.File) bool { return file.Node == f.Place.Node }); i >= 0 {
		field = m.Volume.Files[i].Mode
	}
	report.Repair = mountedit.SetMode(f.Container, field, f.Place.Node)
	return report
}

func forbiddenCommand(f diagnosis.Failure) finding.Finding {
	file := f.Place.Node
	if file == nil || file.Mode&0o111 != 0 || f.Kind == shell.Unreadable {
		report := f.Finding("runs %s, which is closed to %s.", rule.ShowWord(f.Word), rule.DescribeUser(f.Container))
		report.Advice = "Run the container as the user that the image was built for."
		return report
	}
	report := f.Finding("runs %s, which has mode %04o in %s and cannot be executed.", rule.ShowWord(f.Word), file.Mode, f.Image())
	if interpreter := file.Program().Interpreter; interpreter != "" && f.Word.Text != path.Base(f.Word.Text) {
		words := append(strings.Fields(interpreter), f.Word.Text)
		report.Repair = scriptedit.New().Word(f.Word, words...).Repair("give it to %s", rule.Show(interpreter))
	}
	report.Otherwise = fmt.Sprintf("Build the image with chmod +x %s.", rule.Show(f.Place.Path))
	return report
}
