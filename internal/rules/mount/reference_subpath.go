package mount

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

func checkSubPaths(p *rule.Pass, c *startup.Container) {
	for _, m := range c.Mounts {
		switch diagnosis.FaultOf(c, m) {
		case diagnosis.UndefinedInSubPath:
			p.Report(subPathUndefined(c, m))
		case diagnosis.SubPathOutside:
			p.Report(subPathOutside(m))
		case diagnosis.SubPathNotProjected:
			if f, ok := subPathMissing(c, m); ok {
				p.Report(f)
			}
		default:
		}
	}
}

func subPathRepair(m *startup.Mount, to string) *finding.Repair {
	return rule.UnsafeRepair("set subPath: "+to, manifest.Set(m.SubPathField(), manifest.String(to)))
}

func subPathUndefined(c *startup.Container, m *startup.Mount) finding.Finding {
	lack, advice := "does not set", "Add the variable to this container's env: those of its image and of other containers do not count."
	if c.Declares(m.Undefined) {
		lack, advice = "leaves empty", "Give the variable a value."
	}
	return finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path, Stops: true,
		Problem: fmt.Sprintf("The subPathExpr for %s uses $(%s), which the env of container %s %s.", m.Path, m.Undefined, c.Name, lack),
		Symptom: fmt.Sprintf(`The container stays in CreateContainerConfigError with "missing value for %s".`, m.Undefined),
		Advice:  advice,
	}
}

func subPathOutside(m *startup.Mount) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path, Stops: true,
		Problem:   fmt.Sprintf(`The subPath %q is absolute or has "..", but it must lead down from the top of volume %s.`, m.SubPath, m.Name),
		Symptom:   `The API server refuses the pod with "Invalid value".`,
		Otherwise: "Write the path within the volume.",
	}
	if !diagnosis.LeavesVolume(m.SubPath) {
		f.Problem = fmt.Sprintf(`The subPathExpr %s comes to %q, which is absolute or has "..", but it must lead down from the top of volume %s.`,
			m.SubPath, rule.Show(m.ExpandedSubPath), m.Name)
		f.Symptom = finding.ConfigError
		return f
	}
	within := strings.TrimLeft(m.SubPath, "/")
	if m.IsProjection() && !slices.Contains(m.Volume.FileNames(), within) {
		within = path.Base(within)
	}
	if within != "" && within != "." && !strings.Contains(m.SubPath, "..") {
		f.Repair = subPathRepair(m, within)
	}
	return f
}

func subPathMissing(c *startup.Container, m *startup.Mount) (finding.Finding, bool) {
	names := m.Volume.FileNames()
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(m.SubPathField()), Subject: m.Path,
		Problem:   fmt.Sprintf("Volume %s has no file %q, only %s, so an empty directory is mounted at %s.", m.Name, m.SubPath, rule.Choices(names), m.Path),
		Symptom:   isADirectory,
		Otherwise: "Name the right file, or add this one to the volume's source.",
	}
	filling := c.Walk.Filling(m.Volume)
	switch fault := c.FaultAt(m, shell.IsDirectory, shell.NotExecutable); {
	case len(names) == 0 || filling == inventory.Filled, workload.IsPlaceholder(m.SubPath) && !m.SubPathExpr, slices.ContainsFunc(names, workload.IsPlaceholder):
		return f, false
	case m.Over.Is(vfs.File) == vfs.Yes:
		f.Symptom, f.Stops = notADirectory, true
	case fault != nil && fault.Certain:
		f.Stops = fault.Fatal
	case slices.ContainsFunc(m.Volume.DataRefs(), workload.DataRef.Optional):
		return f, false
	default:
		f.Severity = finding.Warning
	}
	if filling == inventory.MayBeFilled {
		f.Severity = finding.Warning
	}
	if meant, ok := subPathMeant(c, m, names); ok && !m.SubPathExpr {
		f.Repair = subPathRepair(m, meant)
	}
	return f, true
}

func subPathMeant(c *startup.Container, m *startup.Mount, names []string) (string, bool) {
	// An empty directory may be just what is wanted there, and a file would not fit.
	if m.Over.Is(vfs.Dir) == vfs.Yes || path.Ext(m.Path) == ".d" {
		return "", false
	}
	// An item gives its key another name.
	if i := slices.IndexFunc(m.Volume.Files, func(f startup.File) bool { return f.Key == m.SubPath }); i >= 0 {
		return m.Volume.Files[i].Path, true
	}
	secret := holdsSecret(m.Volume)
	meant, ok := keyMeant(m.SubPath, names, secret)
	for _, name := range []string{path.Base(m.SubPath), path.Base(m.Path)} {
		if !secret && slices.Contains(names, name) {
			meant, ok = name, true
		}
	}
	return meant, ok && !slices.ContainsFunc(c.Mounts, func(other *startup.Mount) bool { return other.SubPath == meant })
}
