package toolinstall

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var writeDenied = &rule.Rule{
	Name:   "write-denied",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkWriteDenied,
	Doc: rule.Doc{
		Finds: "A step that writes where its user may not, or on a read-only file system, when its file or its status is needed.",
		Why: "Install scripts are written for root and a writable image. With `runAsUser` or `readOnlyRootFilesystem` " +
			"they fail with `Permission denied` or `Read-only file system`. `mv` also needs to delete its source.",
		Repair: "Works in a volume: sets `workingDir`, mounts an emptyDir for scratch files, or copies in place of moving. All are unsafe.",
		Limits: "To judge a user's rights, the image must be in a lock or the catalog. With a lock it sees what the image's own [scripts](scripts.md) write; a failed write that they ignore is a warning. " +
			"What a program writes is known from its [profile](profiles.md), and gives a warning.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  securityContext:
    runAsUser: 1000
  initContainers:
    - name: plugin
      image: alpine:3.22
      command: [sh, -ec]
      args:
        - wget https://downloads.example.com/plugin.tar.gz; tar -xzf plugin.tar.gz -C /plugins
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      volumeMounts:
        - {name: plugins, mountPath: /plugins}
  volumes:
    - {name: plugins, emptyDir: {}}
`,
	},
}

func checkWriteDenied(p *rule.Pass, c *startup.Container) {
	for _, f := range diagnosis.Failures(c, diagnosis.DeniedWrite) {
		m := f.Mount()
		var report finding.Finding
		switch {
		case f.Removing:
			report = f.Finding("moves %s, which it may copy but not delete.", rule.ShowWord(f.Word))
			report.Repair = copyInstead(scriptedit.New(), f.Fault).Repair("use cp")
		case f.Place.Path == "/" && f.IsProgram():
			report = f.Finding("runs %s, which needs to be root on a writable root file system.", f.Call.Name())
			report.Otherwise = "Use an image that has the packages, or download a static build into a volume."
		case f.Kind == shell.ReadOnly && m != nil:
			report = readOnlyMount(f, m)
		case f.Kind == shell.ReadOnly:
			report = f.Finding("%s, but its root file system is read-only.", attempt(f))
			report.Repair, report.Otherwise = workElsewhere(f), "Write into a volume."
		case wellknown.ChangesAttributes.Has(f.Call.Name()):
			report = f.Finding("runs %s on %s, which %s may not do.", f.Call.Name(), rule.Show(f.Place.Path), rule.DescribeUser(c))
			report.Otherwise = "Run this step as root, or drop it: fsGroup hands volumes over."
		default:
			report = f.Finding("%s, where %s may not write.", attempt(f), rule.DescribeUser(c))
			report.Repair, report.Otherwise = workElsewhere(f), "Write into a volume, or run this container as root."
		}
		scriptedit.Report(p, c, report)
	}
	checkImageWrites(p, c)
	checkProfileWrites(p, c)
}

// attempt says what the step tried. A word at fault that is none of its arguments is a redirection's.
func attempt(f diagnosis.Failure) string {
	if slices.ContainsFunc(f.Call.Words, func(w shell.Word) bool { return w.At == f.Word.At }) {
		return fmt.Sprintf("runs %s on %s", f.Call.Name(), rule.Show(f.Place.Path))
	}
	return fmt.Sprintf("redirects output to %s", rule.Show(f.Place.Path))
}

// copyInstead turns an mv that cannot delete its source into a cp.
func copyInstead(r *scriptedit.Rewrite, f *shell.Fault) *scriptedit.Rewrite {
	for _, source := range f.Call.Sources() {
		if f.FS.Resolve(diagnosis.Absolute(f.Dir, source.Text), nil).Is(vfs.File) != vfs.Yes {
			return r.Word(f.Call.Words[0], "cp", "-r")
		}
	}
	return r.Word(f.Call.Words[0], "cp")
}

func readOnlyMount(f diagnosis.Failure, m *startup.Mount) finding.Finding {
	report := f.Finding("%s, but volume %s is read-only.", attempt(f), m.Name)
	report.Related = append(report.Related, finding.Related{At: diagnosis.AtMount(m), Note: "mounted here"})
	switch {
	case m.HasKind(workload.Image):
		report.Otherwise = "An image volume is always read-only: copy its files into an emptyDir and change them there."
	case !m.Volume.IsProjection():
		report.Repair, report.Otherwise = remedy.Writable(m), "Mount it writable."
	case f.Call.Name() == "chmod":
		report.Otherwise = "Set defaultMode on the volume, and remove the chmod."
		if f.Place.Is(vfs.File) == vfs.Yes && diagnosis.AddsExecute(f.Call.Words[1].Text) {
			if mode := mountedit.SetMode(f.Container, m.Volume.Source.Get("defaultMode"), f.Place.Node); mode != nil {
				report.Repair = scriptedit.New(mode.Edits...).DropCall(f.Call).Repair("%s on the volume, and remove the chmod", mode.Summary)
			}
		}
	default:
		report.Otherwise = "The kubelet keeps such a volume read-only: copy its files into an emptyDir and change them there."
	}
	return report
}
