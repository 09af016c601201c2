package toolinstall

import (
	"fmt"
	"path"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var scriptRerun = &rule.Rule{
	Name:   "script-rerun",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkScriptRerun,
	Doc: rule.Doc{
		Finds: "A container that fails when it runs again on the volumes that it left.",
		Why: "Init containers run again when the pod's sandbox is made anew, as after a node's reboot, and an emptyDir survives that. " +
			"`ln -s`, `mkdir` and `git clone` then fail with `File exists`, until someone deletes the pod.",
		Repair: "Makes the step repeatable: `ln -f`, `mkdir -p`, `unzip -o`, or a test before it. That is unsafe.",
		Limits: "Silent for a pod that is never restarted, unless it writes to a claim.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
    - name: layout
      image: alpine:3.22
      command: [sh, -ec, mkdir /data/uploads]
      volumeMounts:
        - {name: data, mountPath: /data}
  containers:
    - name: web
      image: registry.example.com/web:1.0
      volumeMounts:
        - {name: data, mountPath: /data}
  volumes:
    - {name: data, emptyDir: {}}
`,
	},
}

func checkScriptRerun(p *rule.Pass, c *startup.Container) {
	for _, f := range diagnosis.Failures(c, diagnosis.FileInTheWay) {
		report := f.Finding("runs %s on %s, which already exists.", f.Call.Name(), rule.Show(f.Place.Path))
		report.Repair = repeatable(f.Invocation, f.Fault)
		p.Report(report)
	}
	if c.Rerun == nil || c.Rerun.Succeeds != vfs.No {
		return
	}
	for _, fault := range c.Rerun.Faults {
		if !fault.Fatal || fault.Call.InImage() {
			continue
		}
		fault = fault.Root()
		if fault.Place.Mount == nil || !outlives(c, c.Walk.VolumeAt(fault.Place.Location())) {
			continue
		}
		problem := "finds %s from its first run"
		switch fault.Kind {
		case shell.NoSource:
			problem = "misses %s, which its first run took away"
		case shell.SameFile:
			problem = "has %s as both source and target"
		default:
		}
		f := finding.Finding{
			Severity: finding.Warning, At: fault.Word.At, Subject: fault.Word.Text, Repair: repeatable(diagnosis.CommandOf(c), fault),
			Problem: fmt.Sprintf("Init container %s fails when it runs again, as after a node's reboot: %s "+problem+".",
				c.Name, fault.Call.Name(), rule.Show(fault.Place.Path)),
			Symptom: "The pod then stays in Init:CrashLoopBackOff.",
		}
		if c.Role != workload.Init {
			f.Problem = fmt.Sprintf("Container %s fails when it is restarted: %s "+problem+".", c.Name, fault.Call.Name(), rule.Show(fault.Place.Path))
			f.Symptom = "The pod then stays in CrashLoopBackOff."
		}
		f.Otherwise = "Make the step repeatable."
		p.Report(f)
	}
}

// outlives reports whether a volume can meet a second run of the container.
func outlives(c *startup.Container, v *startup.Volume) bool {
	if v == nil || c.Role != workload.Init && !diagnosis.IsServer(c) {
		return false
	}
	return v.Kind != workload.EmptyDir || c.Pod.Spec.TextOf("restartPolicy") != "Never" && !c.Pod.Omits(workload.Parameters)
}

func repeatable(in diagnosis.Invocation, f *shell.Fault) *finding.Repair {
	option := func(letters, plain string) *finding.Repair {
		return scriptedit.New().Option(f.Call, letters, plain).Repair("add -%s to %s", letters, f.Call.Name())
	}
	switch name := f.Call.Name(); {
	case f.Kind == shell.NoSource || f.Kind == shell.SameFile:
		return nil
	case name == "ln":
		return option(linkOptions(f), "sfnv")
	case name == "mkdir":
		return option("p", "v")
	case name == "unzip":
		return option("o", "qj")
	case name == "gunzip" || name == "gzip":
		return option("f", "dkqv")
	case name == "cp":
		return option("f", "rRapvL")
	case name == "wget":
		return nameOutput(f).Repair("name the file with -O, which overwrites it")
	case name == "git" && scriptedit.IsPlainWord(f.Place.Path):
		test, last := "test -d "+path.Join(f.Place.Path, ".git")+" || ", f.Call.Words[len(f.Call.Words)-1]
		if f.Call.Script == nil {
			return scriptedit.InShell(in.Container, in.Run, test, "").Repair("clone only once")
		}
		if f.Call.Statement().At.Start == f.Call.Words[0].At.Start {
			return scriptedit.New().Source(f.Call.Words[0], 0, 0, test).Repair("clone only once")
		}
		return scriptedit.New().Source(f.Call.Words[0], 0, 0, "{ "+test).Source(last, len(last.Source()), len(last.Source()), "; }").Repair("clone only once")
	}
	return nil
}

func nameOutput(f *shell.Fault) *scriptedit.Rewrite {
	if option, dir, _ := f.Call.Option("P"); option.Text == "-P" {
		return scriptedit.New().Word(option, "-O").Word(dir, f.Place.Path)
	}
	return scriptedit.New().Add(f.Call.Words[0].Follow("-O", f.Place.Path))
}

// linkOptions adds -n where the link may lead to a directory, since ln would then make the new one inside it.
func linkOptions(f *shell.Fault) string {
	letters := "f"
	if f.Call.HasOption("f") {
		letters = ""
	}
	if f.FS.Resolve(f.Place.Path, nil).Is(vfs.Dir) != vfs.No || letters == "" {
		letters += "n"
	}
	return letters
}
