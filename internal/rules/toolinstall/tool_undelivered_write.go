package toolinstall

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

func misdirectionFinding(m diagnosis.Misdirection) finding.Finding {
	how := "it does not mount volume " + m.Mount.Name
	if i := slices.IndexFunc(m.Container.Mounts, func(own *startup.Mount) bool { return own.Volume == m.Mount.Volume }); i >= 0 {
		how = fmt.Sprintf("volume %s is mounted at %s", m.Mount.Name, m.Container.Mounts[i].Path)
	}
	f := m.Finding(m.Word, fmt.Sprintf("%s writes %s, but %s. %s.", m.Actor(), rule.Show(m.Name), how, m.Outcome))
	switch target := diagnosis.PathIn(m.Container, m.Location); {
	case target == "":
		f.Repair, f.Otherwise = mountVolume(m), "Mount volume "+m.Mount.Name+" in this container, and write the file there."
	case m.Name != "/" && copiesOnward(m.Run, m.Name):
		f.Otherwise = "Write it to " + rule.Show(target) + " instead, and remove the step that copies it on."
	default:
		f.Repair, f.Otherwise = redirectWrite(m, target), "Write it to "+rule.Show(target)+" instead."
	}
	return f
}

func redirectWrite(m diagnosis.Misdirection, target string) *finding.Repair {
	dir, targetDir := path.Dir(m.Name), path.Dir(target)
	if m.Name == "/" {
		return scriptedit.New().Add(m.Call.Words[len(m.Call.Words)-1].Follow("-C", target)).Repair("unpack into %s", target)
	}
	r := scriptedit.New().Mention(m.Run, m.Name, target)
	if written := m.Word.Source(); strings.TrimSuffix(written, "/") == dir && path.Base(m.Name) == path.Base(target) {
		r.Word(m.Word, targetDir+strings.TrimPrefix(written, dir))
	}
	if !r.IsEmpty() {
		return r.Repair("write to %s", rule.Show(target))
	}
	if !path.IsAbs(m.Word.Text) && dir == m.Run.Process.Dir {
		return scriptedit.New(manifest.Set(m.Container.WorkingDir, manifest.String(targetDir))).Repair("set workingDir: %s", targetDir)
	}
	return nil
}

func mountVolume(m diagnosis.Misdirection) *finding.Repair {
	var subPath []manifest.Pair
	mountPath, fits := strings.CutSuffix(m.Name, strings.TrimSuffix(m.Location.Path, "/"))
	if m.Mount.SubPath != "" && m.Name != m.Mount.Path && linux.Within(m.Name, m.Mount.Path) {
		mountPath, fits = m.Mount.Path, !m.Mount.SubPathExpr
		subPath = []manifest.Pair{mountedit.SubPath(m.Mount.SubPath)}
	}
	if !fits || !mayMountAt(m.Container, mountPath) {
		return nil
	}
	return scriptedit.New(manifest.Append(m.Container.MountList, mountedit.Item(m.Mount.Name, mountPath, subPath...))).
		Repair("mount volume %s at %s", m.Mount.Name, rule.Show(mountPath))
}
