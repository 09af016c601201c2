package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var commandBlocked = &rule.Rule{
	Name:   "command-blocked",
	Family: "entrypoint",
	Start:  checkCommandBlocked,
	Doc: rule.Doc{
		Finds: "A command that a mount hides, or that lacks the execute bit.",
		Why: "A volume replaces the whole directory that it is mounted on. The files of a ConfigMap or Secret have mode 0644 " +
			"unless the volume says otherwise. The runtime fails with `no such file or directory` or `permission denied`.",
		Repair: "Mounts each key by itself with `subPath`, or sets the mode. Both are unsafe: a subPath mount gets no updates.",
		Limits: "To see what a mount hides, the image must be in a lock or the catalog.",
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
	for _, f := range failures(c, blockedCommand) {
		switch m := f.mount(); {
		case f.Kind == shell.NotFound || f.Place.Exists() != vfs.Yes && f.hiddenByMount() != nil:
			p.Report(hiddenCommand(f, f.hiddenByMount()))
		case f.Place.Is(vfs.Dir) == vfs.Yes:
			report := f.finding("runs %s, which is a directory.", showWord(f.Word))
			report.Repair = mountAsFile(f)
			report.Otherwise = "Name the program in it."
			p.Report(report)
		case m != nil && m.Volume.IsProjection() && f.Place.Node != nil:
			p.Report(projectedCommand(f, m))
		default:
			reportFor(p, c, forbiddenCommand(f))
		}
	}
	if f, m := hiddenByClaim(c); m != nil && isNewClaim(p.Index.Storage(c.Pod, m.Volume.Volume)) {
		p.Report(hiddenCommand(f, m))
	}
}

// hiddenByClaim finds the image's own entrypoint under a claim that no container of the pod fills.
func hiddenByClaim(c *startup.Container) (failure, *startup.Mount) {
	run := c.Main()
	if !path.IsAbs(run.Argv[0].Text) || run.Argv[0].IsItem() || !c.Whole {
		return failure{}, nil
	}
	fault := &shell.Fault{Word: run.Argv[0], Call: &shell.Call{Words: run.Argv}}
	f := failure{fault, invocation{c, run}, harm{severity: finding.Warning, symptom: "A new claim is empty, so the container cannot be started: RunContainerError."}}
	m := f.hiddenByMount()
	if m == nil || m.Volume.Kind != workload.Claim || slices.ContainsFunc(c.Earlier(), func(e *startup.Container) bool { return e.HasMount(m.Volume) }) {
		return failure{}, nil
	}
	return f, m
}

// isNewClaim reports whether the input makes the claim, and nothing in it says what the claim holds.
func isNewClaim(s workload.Storage) bool {
	filled := slices.ContainsFunc([]string{"volumeName", "selector", "dataSource", "dataSourceRef"}, func(key string) bool { return s.Spec.Has(key) })
	return s.Spec.Exists() && !filled && len(s.Sharers) == 0
}

func hiddenCommand(f failure, m *startup.Mount) finding.Finding {
	report := f.finding("runs %s, but volume %s is mounted at %s and hides the image's files there.", showWord(f.Word), m.Name, m.Path)
	report.At, report.Related = rule.At(m.Field.Get("mountPath")), []finding.Related{{At: f.Word.At, Note: "runs the hidden file"}}
	const most = 8
	report.Otherwise = "Mount the volume at another path, or each of its files with subPath."
	files := slices.DeleteFunc(slices.Clone(m.Volume.Files), func(file startup.File) bool { return file.Path == "" })
	if m.SubPath != "" || len(files) == 0 || len(files) > most {
		return report
	}
	r := edit(mountFile(m, path.Join(m.Path, files[0].Path), files[0].Path)...)
	var more []manifest.Literal
	for _, file := range files[1:] {
		more = append(more, mountItem(m.Name, path.Join(m.Path, file.Path), manifest.Pair{Key: "subPath", Value: manifest.String(file.Path)}))
	}
	if len(more) > 0 {
		r.edits = append(r.edits, manifest.Append(m.Field.Parent(), more...))
	}
	report.Repair = r.repair("mount each file by itself, with subPath")
	return report
}

func mountFile(m *startup.Mount, mountPath, subPath string) []manifest.Edit {
	edits := []manifest.Edit{manifest.Set(m.Field.Get("subPath"), manifest.String(subPath))}
	if mountPath != m.Path {
		edits = slices.Insert(edits, 0, manifest.Set(m.Field.Get("mountPath"), manifest.String(mountPath)))
	}
	return edits
}

// mountAsFile repairs a ConfigMap or Secret that is mounted whole at the path of one of its files.
func mountAsFile(f failure) *finding.Repair {
	m := f.mount()
	if m == nil || !m.Volume.IsProjection() || m.SubPath != "" || f.Place.Path != m.Made.Path {
		return nil
	}
	for _, file := range m.Volume.Files {
		if file.Path == path.Base(m.Path) || len(m.Volume.Files) == 1 && file.Path != "" {
			return edit(mountFile(m, m.Path, file.Path)...).repair("mount the file alone, with subPath: %s", file.Path)
		}
	}
	return nil
}

func projectedCommand(f failure, m *startup.Mount) finding.Finding {
	mode := f.Place.Node.Mode
	report := f.finding("runs %s from volume %s, where it has mode %04o and cannot be executed.", showWord(f.Word), m.Name, mode)
	report.Related = append(report.Related, finding.Related{At: rule.At(m.Volume.Source), Note: "gives the mode"})
	field := m.Volume.Source.Get("defaultMode")
	if i := slices.IndexFunc(m.Volume.Files, func(file startup.File) bool { return file.Node == f.Place.Node }); i >= 0 {
		field = m.Volume.Files[i].Mode
	}
	report.Repair = setMode(f.c, field, f.Place.Node)
	return report
}

// setMode lets whoever may read a projected file execute it, and the container's user in any case.
func setMode(c *startup.Container, field manifest.Value, file *vfs.Node) *finding.Repair {
	mode := file.Mode | file.Mode&0o444>>2
	if c.User.Can(vfs.Execute, file.With(func(n *vfs.Node) { n.Mode = mode })) == vfs.No {
		mode |= 0o555
	}
	return edit(manifest.Set(field, manifest.Octal(mode))).repair("set the mode to %04o", mode)
}

func forbiddenCommand(f failure) finding.Finding {
	file := f.Place.Node
	if file == nil || file.Mode&0o111 != 0 || f.Kind == shell.Unreadable {
		report := f.finding("runs %s, which is closed to %s.", showWord(f.Word), rule.DescribeUser(f.c))
		report.Advice = "Run the container as the user that the image was built for."
		return report
	}
	report := f.finding("runs %s, which has mode %04o in %s and cannot be executed.", showWord(f.Word), file.Mode, f.image())
	if interpreter := file.Program.Interpreter; interpreter != "" && f.Word.Text != path.Base(f.Word.Text) {
		words := append(strings.Fields(interpreter), f.Word.Text)
		report.Repair = edit().word(f.Word, words...).repair("give it to %s", show(interpreter))
	}
	report.Otherwise = fmt.Sprintf("Build the image with chmod +x %s.", show(f.Place.Path))
	return report
}
