package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

func isExplained(c *startup.Container, m *startup.Mount) bool {
	return m.Cause != nil || misdirectedTo(c, m.Made.Source)
}

func unwrittenSubPath(c *startup.Container, m *startup.Mount) finding.Finding {
	h, field := emptyMount(c, m), m.SubPathField()
	f := finding.Finding{
		Severity: h.severity, At: rule.At(field), Subject: m.Path, Symptom: h.symptom, Related: h.related[1:], Stops: h.stops,
		Problem: fmt.Sprintf("%s mounts subPath %s of volume %s, which no earlier container writes.", invocation{c, c.Main()}.actor(), m.SubPath, m.Name),
	}
	files := slices.DeleteFunc(deliveries(c), func(d delivered) bool { return d.volume != m.Volume })
	wanted := m.Path
	if fault := wantedFrom(c, m); fault != nil && linux.Within(fault.Place.Path, m.Made.Path) {
		wanted = path.Join(m.Path, strings.TrimPrefix(fault.Place.Path, m.Made.Path))
	}
	// Files that are mounted by their own subPath have their use.
	files = slices.DeleteFunc(files, func(d delivered) bool {
		return slices.ContainsFunc(c.Mounts, func(other *startup.Mount) bool { return other.Made.Source == d.location })
	})
	meant := likeliest(files, path.Base(wanted), path.Base(m.SubPath))
	f.Otherwise = "Have an init container write it, or remove the mount."
	if meant == nil || m.SubPathExpr {
		f.Repair = otherVolume(c, m, path.Join(m.Made.Source.Path, strings.TrimPrefix(wanted, m.Path)))
		return f
	}
	subPath, fits := strings.CutSuffix(meant.location.Path, strings.TrimPrefix(wanted, m.Path))
	switch subPath = strings.TrimPrefix(subPath, "/"); {
	case !fits:
		f.Repair = edit(mountFile(m, wanted, meant.location.Path[1:])...).repair("mount %s there", show(meant.location.Path[1:]))
	case subPath == "":
		f.Repair = edit(manifest.Delete(field)).repair("mount the whole volume, which holds %s", show(path.Base(wanted)))
	default:
		f.Repair = edit(manifest.Set(field, manifest.String(subPath))).repair("set subPath: %s", show(subPath))
	}
	return f
}

// otherVolume repairs a mount that names an empty volume, where another holds the wanted file.
func otherVolume(c *startup.Container, m *startup.Mount, wanted string) *finding.Repair {
	all := deliveries(c)
	i := slices.IndexFunc(all, func(d delivered) bool { return d.location.Path == wanted })
	if i < 0 || slices.ContainsFunc(all, func(d delivered) bool { return d.volume == m.Volume }) {
		return nil
	}
	return edit(manifest.Set(m.Field.Get("name"), manifest.String(all[i].volume.Name))).repair("mount volume %s, which has it", all[i].volume.Name)
}

// lacksSubPath reports whether a whole volume is mounted in the place of a file that it holds.
func lacksSubPath(c *startup.Container, m *startup.Mount) bool {
	if m.Volume == nil || m.Volume.IsProjection() || m.SubPath != "" || m.Source.Kind != vfs.Dir || m.Over.Exists() == vfs.Yes {
		return false
	}
	file, fault := m.Source.Child(path.Base(m.Path)), wantedFrom(c, m)
	if file == nil || file.Maybe || file.Kind != vfs.File || slices.ContainsFunc(c.Main().Programs, func(p vfs.Place) bool { return p.Node == file }) {
		return false
	}
	return fault != nil && fault.Place.Path == m.Made.Path || fault == nil && holdsPrograms(c, path.Dir(m.Path)) && !holdsPrograms(c, m.Path)
}

func wholeVolumeForFile(c *startup.Container, m *startup.Mount) finding.Finding {
	in, name := invocation{c, c.Main()}, path.Base(m.Path)
	h := harm{severity: finding.Warning, symptom: "It finds a directory in the place of the file."}
	if fault := wantedFrom(c, m); fault != nil {
		h = lacks(in, fault)
	}
	f := h.finding(shell.Supplied(m.Path, m.Field.Get("mountPath")), fmt.Sprintf("%s mounts all of volume %s at %s, where its file %s belongs.", in.actor(), m.Name, m.Path, name))
	f.Repair = edit(mountFile(m, m.Path, name)...).repair("set subPath: %s", name)
	return f
}
