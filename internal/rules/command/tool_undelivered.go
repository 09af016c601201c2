package command

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var toolUndelivered = &rule.Rule{
	Name:   "tool-undelivered",
	Family: "tool-install",
	Start:  checkToolUndelivered,
	Doc: rule.Doc{
		Finds: "A file that never reaches the container that needs it: it is written outside the volume, " +
			"the volume is not mounted, or the subPath names something else.",
		Why: "Only volumes outlive an init container. Of a subPath that nobody wrote the kubelet makes an empty directory: " +
			"over a file of the image that fails with `not a directory`, and elsewhere the pod starts without the file.",
		Repair: "Redirects the write, adds the mount, makes the directory, or corrects the subPath. All are unsafe.",
		Limits: "An empty subPath is taken for a scratch directory unless it covers a file, is run, lies among programs or has a file's ending. " +
			"A program that podmend does not model may have written anything.",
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
	for _, m := range misdirections(c) {
		if setElsewhere(c, m.word) == nil {
			reportFor(p, c, m.finding())
		}
	}
	for _, f := range failures(c, misdirectedWrite) {
		if f.destination() == nil {
			reportFor(p, c, absentDirectory(f))
		}
	}
	for _, m := range c.Mounts {
		if m.Created && !m.Volume.IsProjection() && !isExplained(c, m) && expectsFile(c, m) {
			p.Report(unwrittenSubPath(c, m))
		}
		if lacksSubPath(c, m) {
			p.Report(wholeVolumeForFile(c, m))
		}
	}
	for _, f := range failures(c, notDelivered) {
		reportFor(p, c, absentDelivery(f))
	}
	checkLoads(p, c)
	checkUnreadVolumes(p, c)
}

func absentDirectory(f failure) finding.Finding {
	dir := path.Dir(f.Place.Path)
	if f.Place.Parent != nil {
		dir = f.Place.Path
	}
	report := f.finding("runs %s on %s, but there is no directory %s.", f.Call.Name(), showWord(f.Word), show(dir))
	switch {
	case f.Call.Name() == "mkdir":
		report.Repair = edit().option(f.Call, "p", "v").repair("make its parents too, with -p")
	case f.mount() != nil && isPlainWord(dir) && f.Call.Script != nil:
		report.Repair = edit().source(f.Call.Statement(), 0, 0, "mkdir -p "+dir+" && ").repair("make it first")
	}
	report.Otherwise = "Make the directory first, or mount a volume there."
	return report
}

// absentDelivery reports a step that wants a file from a volume, which is not where it looks.
func absentDelivery(f failure) finding.Finding {
	file, m := f.deliveredElsewhere(), f.mount()
	if file == nil {
		report := f.finding("runs %s, which no earlier container writes into volume %s.", showWord(f.Word), m.Name)
		visible := slices.DeleteFunc(deliveries(f.c), func(d delivered) bool { return !m.Made.Source.Contains(d.location) })
		if file = likeliest(visible, path.Base(f.Word.Text)); file != nil {
			report.Repair = runInstead(f, pathIn(f.c, file.location))
		} else {
			report.Advice = "Have an init container write it."
		}
		return report
	}
	maker := file.node.Origin.Container
	if seen := pathIn(f.c, file.location); seen != "" {
		report := f.finding("looks for %s, but what container %s left is at %s.", showWord(f.Word), maker, show(seen))
		report.Repair = edit().word(f.Word, seen).repair("use %s", show(seen))
		return report
	}
	report := f.finding("looks for %s, which container %s left in volume %s, but does not mount it.", showWord(f.Word), maker, file.volume.Name)
	name := f.Word.Text
	if !strings.Contains(name, "/") {
		name = path.Join("/usr/local/bin", name)
	}
	if m != nil {
		report.Repair = otherVolume(f.c, m, f.Place.Location().Path)
	}
	if report.Repair == nil {
		report.Repair = mountDelivered(f.c, *file, name)
	}
	return report
}

// mountDelivered makes a file appear at a path: with its whole volume, if that hides nothing.
func mountDelivered(c *startup.Container, file delivered, name string) *finding.Repair {
	dir, fits := strings.CutSuffix(name, file.location.Path)
	if !path.IsAbs(name) || !shell.Known(name) {
		return nil
	}
	if fits && dir != "" && c.FS.Resolve(dir, nil).Exists() != vfs.Yes && !holdsPrograms(c, dir) {
		return edit(manifest.Append(c.MountList, mountItem(file.volume.Name, dir))).repair("mount volume %s at %s", file.volume.Name, show(dir))
	}
	subPath := manifest.Pair{Key: "subPath", Value: manifest.String(file.location.Path[1:])}
	return edit(manifest.Append(c.MountList, mountItem(file.volume.Name, name, subPath))).repair("mount the file at %s", show(name))
}
