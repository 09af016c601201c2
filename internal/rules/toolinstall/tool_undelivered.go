package toolinstall

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

var toolUndelivered = &rule.Rule{
	Name:   "tool-undelivered",
	Family: "tool-install",
	Step:   finding.Run,
	Start:  checkToolUndelivered,
	Doc: rule.Doc{
		Finds: "A file that never reaches the container that needs it: it is written outside the volume, " +
			"the volume is not mounted, or the subPath names something else.",
		Why: "Only volumes outlive an init container. Of a subPath that nobody wrote the kubelet makes an empty directory: " +
			"over a file of the image that fails with `not a directory`, and elsewhere the pod starts without the file.",
		Repair: "Redirects the write, adds the mount, makes the directory, or corrects the subPath. All are unsafe.",
		Limits: "An empty subPath is taken for a scratch directory unless it covers a file, is run, lies among programs or has a file's ending. " +
			"A program that podmend does not model may have written anything. A missing directory in a claim is a warning, where the input makes that claim.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: repo-server
spec:
  initContainers:
    - name: install-helm
      image: alpine/helm:3.16.3
      command: [cp, /usr/bin/helm, /custom-tools/helm3]
      volumeMounts:
        - {name: custom-tools, mountPath: /custom-tools}
  containers:
    - name: repo-server
      image: quay.io/argoproj/argocd:v2.13.3
      args: [argocd-repo-server]
      volumeMounts:
        - {name: custom-tools, mountPath: /usr/local/bin/helm, subPath: helm}
  volumes:
    - {name: custom-tools, emptyDir: {}}
`,
	},
}

func checkToolUndelivered(p *rule.Pass, c *startup.Container) {
	for _, m := range diagnosis.Misdirections(c) {
		if diagnosis.SetElsewhere(c, m.Word) == nil {
			scriptedit.Report(p, c, misdirectionFinding(m))
		}
	}
	for _, f := range diagnosis.Failures(c, diagnosis.MissingDirectory) {
		scriptedit.Report(p, c, absentDirectory(f))
	}
	for _, m := range c.Mounts {
		switch diagnosis.FaultOf(c, m) {
		case diagnosis.SubPathUnwritten:
			p.Report(unwrittenSubPath(c, m))
		case diagnosis.SubPathOmitted:
			p.Report(wholeVolumeForFile(c, m))
		default:
		}
	}
	for _, f := range diagnosis.Failures(c, diagnosis.NotDelivered) {
		scriptedit.Report(p, c, absentDelivery(f))
	}
	checkNewClaims(p, c)
	checkAgents(p, c)
	checkUnreadVolumes(p, c)
}

func absentDirectory(f diagnosis.Failure) finding.Finding {
	dir := path.Dir(f.Place.Path)
	if f.Place.Parent != nil {
		dir = f.Place.Path
	}
	report := f.Finding("runs %s on %s, but there is no directory %s.", f.Call.Name(), rule.ShowWord(f.Word), rule.Show(dir))
	switch {
	case f.Call.Name() == "mkdir":
		report.Repair = scriptedit.New().Option(f.Call, "p", "v").Repair("make its parents too, with -p")
	case f.Mount() != nil && scriptedit.IsPlainWord(dir) && f.Call.Script != nil:
		report.Repair = scriptedit.New().Source(f.Call.Statement(), 0, 0, "mkdir -p "+dir+" && ").Repair("make it first")
	}
	report.Otherwise = "Make the directory first, or mount a volume there."
	return report
}

// absentDelivery reports a step that wants a file from a volume, which is not where it looks.
func absentDelivery(f diagnosis.Failure) finding.Finding {
	file, m := f.DeliveredElsewhere(), f.Mount()
	if file == nil {
		report := f.Finding("runs %s, which no earlier container writes into volume %s.", rule.ShowWord(f.Word), m.Name)
		visible := slices.DeleteFunc(diagnosis.Deliveries(f.Container), func(d diagnosis.Delivered) bool { return !m.Made.Source.Contains(d.Location) })
		if file = diagnosis.Likeliest(visible, path.Base(f.Word.Text)); file != nil {
			report.Repair = scriptedit.RunInstead(f.Fault, diagnosis.PathIn(f.Container, file.Location))
		} else {
			report.Advice = "Have an init container write it."
		}
		return report
	}
	maker := file.Node.Origin.Container
	if seen := diagnosis.PathIn(f.Container, file.Location); seen != "" {
		report := f.Finding("looks for %s, but what container %s left is at %s.", rule.ShowWord(f.Word), maker, rule.Show(seen))
		report.Repair = scriptedit.New().Word(f.Word, seen).Repair("use %s", rule.Show(seen))
		return report
	}
	report := f.Finding("looks for %s, which container %s left in volume %s, but does not mount it.", rule.ShowWord(f.Word), maker, file.Volume.Name)
	name := f.Word.Text
	if !strings.Contains(name, "/") {
		name = path.Join("/usr/local/bin", name)
	}
	if m != nil {
		report.Repair = otherVolume(f.Container, m, f.Place.Location().Path)
	}
	if report.Repair == nil {
		report.Repair = mountDelivered(f.Container, *file, name)
	}
	return report
}

// mountDelivered makes a file appear at a path: with its whole volume, if that hides nothing.
func mountDelivered(c *startup.Container, file diagnosis.Delivered, name string) *finding.Repair {
	dir, fits := strings.CutSuffix(name, file.Location.Path)
	if !path.IsAbs(name) || !shell.Known(name) {
		return nil
	}
	if fits && c.FS.Resolve(dir, nil).Exists() != vfs.Yes && mayMountAt(c, dir) {
		return scriptedit.New(manifest.Append(c.MountList, mountedit.Item(file.Volume.Name, dir))).Repair("mount volume %s at %s", file.Volume.Name, rule.Show(dir))
	}
	subPath := mountedit.SubPath(file.Location.Path[1:])
	return scriptedit.New(manifest.Append(c.MountList, mountedit.Item(file.Volume.Name, name, subPath))).Repair("mount the file at %s", rule.Show(name))
}

// mayMountAt reports whether a directory is known, and a volume there would hide no programs.
func mayMountAt(c *startup.Container, dir string) bool {
	isKnown := dir != "" && shell.Known(dir) && !linux.Within(dir, shell.UnknownDir)
	return isKnown && !diagnosis.HoldsPrograms(c, dir)
}
