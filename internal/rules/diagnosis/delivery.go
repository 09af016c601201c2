package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/rule"
)

// AtMount points at what tells a mount from the others of its volume.
func AtMount(m *startup.Mount) manifest.Span {
	if subPath := m.Field.Get("subPath"); subPath.Exists() {
		return rule.At(subPath)
	}
	return rule.At(m.Field.Get("mountPath"))
}

func overlap(a, b vfs.Location) bool {
	return a.Contains(b) || b.Contains(a)
}

// readerOf returns a later container's mount that shows some of a location, or nil.
func readerOf(c *startup.Container, l vfs.Location) (*startup.Container, *startup.Mount) {
	for _, later := range c.Later() {
		for _, m := range later.Mounts {
			if m.Volume != nil && overlap(m.Made.Source, l) {
				return later, m
			}
		}
	}
	return nil, nil
}

// PathIn returns the path at which a container sees a location in a volume, or "".
func PathIn(c *startup.Container, l vfs.Location) string {
	for _, m := range c.Mounts {
		if m.Volume != nil && m.Made.Source.Contains(l) {
			return path.Join(m.Path, strings.TrimPrefix(l.Path, m.Made.Source.Path))
		}
	}
	return ""
}

// IsScratch reports whether a path is where programs keep what nobody else needs.
func IsScratch(name string) bool {
	return linux.WithinAny(name, "/tmp", "/var/tmp") || slices.Contains(linux.Split(name), ".cache")
}

// HoldsPrograms reports whether a container would look for programs in a directory.
func HoldsPrograms(c *startup.Container, dir string) bool {
	return path.Base(dir) == "bin" || path.Base(dir) == "sbin" || slices.Contains(strings.Split(c.Variables.Vars["PATH"], ":"), dir)
}

// ToolPaths lists the files that volumes put where a container looks for programs.
func ToolPaths(c *startup.Container) []string {
	var names []string
	for _, m := range c.Mounts {
		switch {
		case !m.IsShareable():
		case m.Source.Kind != vfs.Dir && HoldsPrograms(c, path.Dir(m.Path)):
			names = append(names, m.Path)
		case m.Source.Kind == vfs.Dir && HoldsPrograms(c, m.Path):
			entries, _ := m.Source.Names()
			for _, entry := range entries {
				names = append(names, path.Join(m.Path, entry))
			}
		}
	}
	return names
}

// Delivered is a file that an earlier container left in a volume.
type Delivered struct {
	Volume   *startup.Volume
	Location vfs.Location
	Node     *vfs.Node
}

// Deliveries lists what earlier containers left for c, in the pod's emptyDirs and claims.
func Deliveries(c *startup.Container) []Delivered {
	var all []Delivered
	for _, v := range c.Walk.Volumes {
		if v.Kind != workload.EmptyDir && v.Kind != workload.Claim {
			continue
		}
		c.FS.Store(v.Store).Walk("/", func(name string, n *vfs.Node) {
			if n.Origin != nil && n.Kind != vfs.Dir && !n.Maybe {
				all = append(all, Delivered{v, vfs.Location{Store: v.Store, Path: name}, n})
			}
		})
	}
	return all
}

// DeliveredElsewhere returns the one delivered file that has the name which the step missed, or nil.
func (f Failure) DeliveredElsewhere() *Delivered {
	same := slices.DeleteFunc(Deliveries(f.Container), func(d Delivered) bool { return path.Base(d.Location.Path) != path.Base(f.Word.Text) })
	if len(same) != 1 {
		return nil
	}
	return &same[0]
}

// Likeliest picks the one file that has one of the names, or a name like it, or else the only file of its kind.
func Likeliest(files []Delivered, names ...string) *Delivered {
	for _, alike := range []func(base, name string) bool{
		func(base, name string) bool { return base == name },
		func(base, name string) bool { return strings.HasPrefix(base, name) || strings.HasPrefix(name, base) },
		func(base, name string) bool { _, near := suggest.Nearest(name, []string{base}); return near },
		func(base, name string) bool { return kindOf(base) == kindOf(name) },
	} {
		matching := slices.DeleteFunc(slices.Clone(files), func(d Delivered) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return alike(path.Base(d.Location.Path), name) })
		})
		if len(matching) == 1 {
			return &matching[0]
		}
	}
	return nil
}

// kindOf returns the ending that tells what a file holds. It is empty for a program.
func kindOf(name string) string {
	if wellknown.FileEndings.Ends(name) || wellknown.ArchiveEndings.Ends(name) {
		return path.Ext(name)
	}
	return ""
}
