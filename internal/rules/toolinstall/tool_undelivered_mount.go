package toolinstall

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

func unwrittenSubPath(c *startup.Container, m *startup.Mount) finding.Finding {
	h, field := diagnosis.EmptyMount(c, m), m.SubPathField()
	f := finding.Finding{
		Severity: h.Severity, At: rule.At(field), Subject: m.Path, Symptom: h.Symptom, Related: h.Related[1:], Stops: h.Stops,
		Problem: fmt.Sprintf("%s mounts subPath %s of volume %s, which no earlier container writes.", diagnosis.CommandOf(c).Actor(), m.SubPath, m.Name),
	}
	files := slices.DeleteFunc(diagnosis.Deliveries(c), func(d diagnosis.Delivered) bool { return d.Volume != m.Volume })
	wanted := m.Path
	if fault := diagnosis.WantedFrom(c, m); fault != nil && linux.Within(fault.Place.Path, m.Made.Path) {
		wanted = path.Join(m.Path, strings.TrimPrefix(fault.Place.Path, m.Made.Path))
	}
	// Files that are mounted by their own subPath have their use.
	files = slices.DeleteFunc(files, func(d diagnosis.Delivered) bool {
		return slices.ContainsFunc(c.Mounts, func(other *startup.Mount) bool { return other.Made.Source == d.Location })
	})
	meant := diagnosis.Likeliest(files, path.Base(wanted), path.Base(m.SubPath))
	f.Otherwise = "Have an init container write it, or remove the mount."
	if meant == nil || m.SubPathExpr {
		f.Repair = otherVolume(c, m, path.Join(m.Made.Source.Path, strings.TrimPrefix(wanted, m.Path)))
		return f
	}
	subPath, fits := strings.CutSuffix(meant.Location.Path, strings.TrimPrefix(wanted, m.Path))
	switch subPath = strings.TrimPrefix(subPath, "/"); {
	case !fits:
		f.Repair = scriptedit.New(mountedit.File(m, wanted, meant.Location.Path[1:])...).Repair("mount %s there", rule.Show(meant.Location.Path[1:]))
	case subPath == "":
		f.Repair = scriptedit.New(manifest.Delete(field)).Repair("mount the whole volume, which holds %s", rule.Show(path.Base(wanted)))
	default:
		f.Repair = scriptedit.New(manifest.Set(field, manifest.String(subPath))).Repair("set subPath: %s", rule.Show(subPath))
	}
	return f
}

// otherVolume repairs a mount that names an empty volume, where another holds the wanted file.
func otherVolume(c *startup.Container, m *startup.Mount, wanted string) *finding.Repair {
	all := diagnosis.Deliveries(c)
	i := slices.IndexFunc(all, func(d diagnosis.Delivered) bool { return d.Location.Path == wanted })
	if i < 0 || slices.ContainsFunc(all, func(d diagnosis.Delivered) bool { return d.Volume == m.Volume }) {
		return nil
	}
	return scriptedit.New(manifest.Set(m.Field.Get("name"), manifest.String(all[i].Volume.Name))).Repair("mount volume %s, which has it", all[i].Volume.Name)
}

func wholeVolumeForFile(c *startup.Container, m *startup.Mount) finding.Finding {
	in, name := diagnosis.CommandOf(c), path.Base(m.Path)
	h := diagnosis.Harm{Severity: finding.Warning, Symptom: "It finds a directory in the place of the file."}
	if fault := diagnosis.WantedFrom(c, m); fault != nil {
		h = diagnosis.Lacks(in, fault)
	}
	f := h.Finding(shell.Supplied(m.Path, m.Field.Get("mountPath")), fmt.Sprintf("%s mounts all of volume %s at %s, where its file %s belongs.", in.Actor(), m.Name, m.Path, name))
	f.Repair = scriptedit.New(mountedit.File(m, m.Path, name)...).Repair("set subPath: %s", name)
	return f
}
