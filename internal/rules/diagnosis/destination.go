package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Destination is where a file that an init container writes outside its volumes was meant to arrive.
type Destination struct {
	reader   *startup.Container
	Mount    *startup.Mount
	Location vfs.Location
	// needed is the harm that the file's absence is known to do.
	needed Harm
}

// destinationOf looks for a later container that shows by a mount, or by what it runs, that it wants the file.
func destinationOf(c *startup.Container, name string) *Destination {
	if c.Role != workload.Init || name == "/" {
		return nil
	}
	var likely *Destination
	for _, reader := range c.Later() {
		for _, m := range reader.Mounts {
			if !m.IsShareable() || m.Made.Source.Store != m.Volume.Store {
				continue
			}
			if d := neededAt(reader, m, path.Base(name)); d != nil {
				return d
			}
			// After a failed init container the walk cannot tell that the subPath stays unwritten.
			if c.Main().Succeeds == vfs.No && mountsFileNamed(reader, m, path.Base(name)) {
				return &Destination{reader: reader, Mount: m, Location: m.Made.Source}
			}
			if isDeeper := likely == nil || len(m.Path) > len(likely.Mount.Path); isDeeper && linux.Within(name, m.Path) && !IsScratch(m.Path) {
				location := m.Made.Source
				location.Path = path.Join(location.Path, strings.TrimPrefix(name, m.Path))
				likely = &Destination{reader: reader, Mount: m, Location: location}
			}
		}
	}
	return likely
}

// mountsFileNamed reports whether a mount's subPath is meant to be a file of the given name.
func mountsFileNamed(reader *startup.Container, m *startup.Mount, base string) bool {
	return m.SubPath != "" && path.Base(m.Made.Source.Path) == base && expectsFile(reader, m)
}

// neededAt returns the place in a mount at which its container misses a file of the given name, or nil.
func neededAt(reader *startup.Container, m *startup.Mount, base string) *Destination {
	if m.Created && m.Cause == nil && mountsFileNamed(reader, m, base) {
		return &Destination{reader, m, m.Made.Source, EmptyMount(reader, m)}
	}
	if fault := WantedFrom(reader, m); fault != nil && fault.Cause == nil && path.Base(fault.Place.Path) == base {
		needed := Lacks(CommandOf(reader), fault)
		if mayHoldUnseenFiles(reader) {
			needed.Severity = finding.Warning
		}
		return &Destination{reader, m, fault.Place.Location(), needed}
	}
	for _, agent := range MissingAgents(reader) {
		if agent.Place.Mount == m.Made && agent.Place.Node == nil && path.Base(agent.Name) == base {
			return &Destination{reader, m, agent.Place.Location(), agent.Harm(reader)}
		}
	}
	return nil
}

// written is the file that a failed step was to write, or else the directory that it missed.
func (f Failure) written() string {
	if sources := f.Call.Sources(); len(sources) > 0 && IsCopy(f.Call) && strings.HasSuffix(f.Word.Text, "/") {
		if last := sources[len(sources)-1]; !last.Globbed {
			return path.Join(Absolute(f.Dir, f.Word.Text), path.Base(last.Text))
		}
	}
	if len(f.Targets) == 1 && f.Targets[0].InImage() {
		return f.Targets[0].Path
	}
	return f.Place.Path
}

// meantFor tells where a write that failed outside the volumes was meant to go, or nil.
func (f Failure) meantFor() *Destination {
	if !f.makesFile() || f.Place.Mount == nil || !f.Place.InImage() {
		return nil
	}
	if d := destinationOf(f.Container, f.written()); d != nil && (f.Kind == shell.NoDirectory || !f.namesOwnVolume()) {
		return d
	}
	d := byElimination(f.Container, f.written(), f.Call)
	if d != nil && f.Kind != shell.NoDirectory && f.Container.HasMount(d.Mount.Volume) {
		return nil
	}
	return d
}

// makesFile reports whether the step fails while it makes a file or directory.
func (f Failure) makesFile() bool {
	isWrite := f.Kind == shell.NoDirectory || f.Kind == shell.Denied || f.Kind == shell.ReadOnly
	return isWrite && f.Call.Name() != "rm" && !wellknown.ChangesAttributes.Has(f.Call.Name())
}

// namesDirectory reports whether the path that a step writes is a directory, as it is for a copy of several files.
func namesDirectory(call *shell.Call) bool {
	sources := call.Sources()
	copiesSeveral := len(sources) > 1 || len(sources) == 1 && sources[0].Globbed
	return wellknown.NamesDirectory.Has(call.Name()) || IsCopy(call) && copiesSeveral
}

// byElimination takes a path in a directory that the image lacks to be meant for the one volume that stays empty.
func byElimination(c *startup.Container, name string, call *shell.Call) *Destination {
	d := onlyEmptyVolume(c)
	if d == nil || IsScratch(name) {
		return nil
	}
	if own := ownVolume(c); own != nil && own.Mount.Volume != d.Mount.Volume {
		return nil
	}
	top := ""
	for dir := name; len(dir) > 1 && c.ImageFS.Resolve(dir, nil).Node == nil; dir = path.Dir(dir) {
		if dir == name && !namesDirectory(call) {
			continue
		}
		// A script that makes its directories may name some that lie inside the volume.
		if top == "" || call.Name() == "mkdir" {
			top = dir
		}
		if path.Base(dir) == d.Mount.Name || path.Base(dir) == path.Base(d.Mount.Path) {
			top = dir
			break
		}
	}
	if top == "" {
		return nil
	}
	d.Location.Path = path.Join("/", strings.TrimPrefix(name, top))
	return d
}

// namesOwnVolume reports whether the script names one of its volumes, into which it may move the file later.
func (f Failure) namesOwnVolume() bool {
	return slices.ContainsFunc(f.Container.Mounts, func(m *startup.Mount) bool {
		return m.Volume != nil && !m.IsReadOnly() &&
			slices.ContainsFunc(f.Run.Scripts, func(sc *shell.Script) bool { return strings.Contains(sc.Text, m.Path) })
	})
}

// onlyEmptyVolume returns the top of the one emptyDir that later containers mount and an init container leaves empty, or nil.
func onlyEmptyVolume(c *startup.Container) *Destination {
	var found *Destination
	for _, v := range c.Walk.Volumes {
		if c.Role != workload.Init || v.Kind != workload.EmptyDir {
			continue
		}
		top := vfs.Location{Store: v.Store, Path: "/"}
		reader, m := readerOf(c, top)
		if m == nil || IsScratch(m.Path) || c.Main().FS.At(top).Holds(func(*vfs.Origin) bool { return true }) {
			continue
		}
		if found != nil {
			return nil
		}
		found = &Destination{reader: reader, Mount: m, Location: top}
	}
	return found
}

// ownVolume returns the top of the one volume that a container mounts, if that is an emptyDir which a later one reads.
func ownVolume(c *startup.Container) *Destination {
	own := c.Container.Mounts
	if hasOne := len(own) == 1 && own[0].Volume != nil; !hasOne || own[0].Volume.Kind != workload.EmptyDir || IsScratch(own[0].Path) {
		return nil
	}
	top := c.FS.Resolve(own[0].Path, nil).Location()
	if reader, m := readerOf(c, top); m != nil {
		return &Destination{reader: reader, Mount: m, Location: top}
	}
	return nil
}
