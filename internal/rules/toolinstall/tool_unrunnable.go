package toolinstall

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var toolUnrunnable = &rule.Rule{
	Name:   "tool-unrunnable",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkToolUnrunnable,
	Doc: rule.Doc{
		Finds: "An installed tool that cannot run: it is not executable, or is built for another architecture or libc.",
		Why: "A download has mode 0644 until a `chmod`. A binary for another architecture fails with `exec format error`. " +
			"One whose loader the image lacks, as glibc's in Alpine, fails with `no such file or directory`.",
		Repair: "Adds the `chmod`, or names the asset for the nodes. Both are unsafe.",
		Limits: "A download's architecture is read from its URL, and its libc is unknown. " +
			"Without `cluster.nodeArch` or a node selector, a fixed architecture is only information.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: repo-server
spec:
  initContainers:
    - name: install-sops
      image: alpine:3.22
      command: [sh, -ec]
      args:
        - wget -O /custom-tools/sops https://downloads.example.com/sops
      volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
  containers:
    - name: repo-server
      image: quay.io/argoproj/argocd:v2.13.3
      args: [argocd-repo-server]
      volumeMounts:
        - {name: custom-tools, mountPath: /usr/local/bin/sops, subPath: sops}
  volumes:
    - {name: custom-tools, emptyDir: {}}
`,
	},
}

func checkToolUnrunnable(p *rule.Pass, c *startup.Container) {
	var judged []*vfs.Node
	for _, f := range diagnosis.Failures(c, diagnosis.UnrunnableTool) {
		judged = append(judged, f.Place.Node)
		reportUnrunnable(p, f)
	}
	for _, name := range diagnosis.ToolPaths(c) {
		place := c.FS.Resolve(name, nil)
		if place.Is(vfs.File) != vfs.Yes || place.Node.Origin == nil || slices.Contains(judged, place.Node) {
			continue
		}
		fault := c.Main().Process.Unloadable(c.FS, place)
		isClosed := c.User.Can(vfs.Execute, place.Node) == vfs.No && !c.Executes(place.Node)
		if fault == nil && isClosed && isMeantToRun(c, place) {
			fault = &shell.Fault{Kind: shell.NotExecutable, Place: place}
		}
		if fault == nil {
			continue
		}
		h := diagnosis.Harm{Severity: finding.Warning, Symptom: "The pod starts, and the tool fails when it is first run."}
		m := c.MountOf(place)
		if m.Path == name && c.Role != workload.Init {
			h.Severity = finding.Error
		}
		fault.Word = shell.Supplied(name, m.Field)
		reportUnrunnable(p, diagnosis.Failure{Fault: fault, Invocation: diagnosis.CommandOf(c), Harm: h})
	}
	checkDownloadArch(p, c)
}

// isMeantToRun tells a program from the libraries, archives and settings that may lie beside it.
func isMeantToRun(c *startup.Container, place vfs.Place) bool {
	name := path.Base(place.Path)
	alone := c.MountOf(place).Made.Path == place.Path
	downloaded := place.Node.Origin.URL != ""
	if path.Ext(name) != "" {
		return wellknown.ScriptEndings.Ends(name) && alone && downloaded // Other scripts are often sourced.
	}
	mayBeProgram := alone || downloaded || place.Node.Program().ELF
	return mayBeProgram && name == strings.ToLower(name)
}

func reportUnrunnable(p *rule.Pass, f diagnosis.Failure) {
	var report finding.Finding
	switch tool := rule.ShowWord(f.Word); f.Kind {
	case shell.WrongArch:
		report = f.Finding("has %s, which is built for %s, on an %s node.", tool, f.Detail, f.Container.Walk.Arch)
		report.Advice = "Take it from an image that is built for the nodes."
	case shell.NoLoader:
		report = f.Finding("has %s, which needs the loader %s; %s has another libc, or none.", tool, f.Detail, f.Image())
		report.Advice = "Take a static build of the tool, or one for this image's libc."
	case shell.NoInterpreter:
		report = f.Finding("has %s, a script for %s, which is not in %s.", tool, rule.Show(f.Detail), f.Image())
		report.Advice = "Use an image that has it."
	default:
		report = f.Finding("has %s with mode %04o, and cannot execute it.", tool, f.Place.Node.Mode)
		report.Otherwise = "Run chmod +x on it after it is written."
	}
	for _, maker := range append(slices.Clip(f.Container.Earlier()), f.Container) {
		w, wrote := writeOf(maker, f.Place.Node)
		if !wrote {
			continue
		}
		if slices.ContainsFunc(maker.Main().Faults, func(fault *shell.Fault) bool { return fault.Call == w.Call && !fault.Removing && !fault.Guarded }) {
			return // The step that was to fill the file failed, and has its own finding.
		}
		report.Related = append([]finding.Related{{At: report.At, Note: "needed here"}}, report.Related...)
		report.At, report.Container, report.Subject = w.Word.At, maker.Name, w.Place.Path
		if f.Kind == shell.NotExecutable {
			report.Repair = addChmod(maker, w, f.Place.Node)
		}
		scriptedit.Report(p, maker, report)
		return
	}
	p.Report(report)
}
