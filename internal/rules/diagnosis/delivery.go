package diagnosis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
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
		case m.Volume == nil || m.Volume.IsProjection():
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

// fileEndings are those that nobody gives to a directory.
var fileEndings = strings.Fields(".cfg .conf .crt .ini .jar .jks .js .json .key .pem .properties .py .sh .so .toml .war .xml .yaml .yml")

var scratchNames = strings.Fields("cache data log logs run temp tmp work")

// EmptyMount is the harm of a subPath of which the kubelet made a directory, since nothing was there.
func EmptyMount(c *startup.Container, m *startup.Mount) Harm {
	h := Harm{
		Severity: finding.Warning,
		Symptom:  fmt.Sprintf("Container %s gets an empty directory at %s.", c.Name, m.Path),
		Related:  []finding.Related{{At: AtMount(m), Note: "mounted here, as an empty directory"}},
	}
	if m.Over.Is(vfs.File) == vfs.Yes {
		h.Severity, h.Stops = finding.Error, true
		h.Symptom = fmt.Sprintf("The kubelet makes a directory of subPath %s, which cannot be mounted over the file %s: "+
			"container %s fails with RunContainerError, \"not a directory\".", m.SubPath, m.Path, c.Name)
	} else if fault := WantedFrom(c, m); fault != nil {
		needed := Lacks(CommandOf(c), fault)
		h.Severity, h.Stops, h.Related = finding.Error, true, append(h.Related, needed.Related...)
		h.Symptom += " " + needed.Symptom
	}
	if wroteBlindly(c.Earlier()) {
		h.Severity = finding.Warning
	}
	return h
}

// WantedFrom returns the fault with which a container ends for lack of a file in a mount, or nil.
func WantedFrom(c *startup.Container, m *startup.Mount) *shell.Fault {
	for _, fault := range c.Main().Faults {
		if fault.Place.Mount == m.Made && wantsFile(fault) && endsRun(c.Main(), fault) {
			return fault
		}
	}
	return nil
}

func endsRun(run *startup.Run, fault *shell.Fault) bool {
	return slices.ContainsFunc(run.Faults, func(effect *shell.Fault) bool {
		return effect.Fatal && (effect == fault || effect.Cause == fault)
	})
}

// ExpectsFile reports whether an empty directory cannot be what a mount was meant for.
func ExpectsFile(c *startup.Container, m *startup.Mount) bool {
	return m.Over.Is(vfs.File) == vfs.Yes || WantedFrom(c, m) != nil ||
		m.Over.Is(vfs.Dir) != vfs.Yes && !slices.Contains(scratchNames, path.Base(m.Path)) && (HoldsPrograms(c, path.Dir(m.Path)) || slices.Contains(fileEndings, path.Ext(m.Path)))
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

// Likeliest picks the one file that has one of the names, or a name like it, or else the only file.
func Likeliest(files []Delivered, names ...string) *Delivered {
	for _, alike := range []func(base, name string) bool{
		func(base, name string) bool { return base == name },
		func(base, name string) bool { return strings.HasPrefix(base, name) || strings.HasPrefix(name, base) },
		func(base, name string) bool { _, near := suggest.Nearest(name, []string{base}); return near },
		func(string, string) bool { return true },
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
