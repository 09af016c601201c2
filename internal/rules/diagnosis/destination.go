package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// destination is where a file that an init container writes outside its volumes was meant to arrive.
type destination struct {
	reader   *startup.Container
	Mount    *startup.Mount
	Location vfs.Location
	// needed is the harm that the file's absence is known to do.
	needed Harm
}

// destinationOf looks for a later container that shows by a mount, or by what it runs, that it wants the file.
func destinationOf(c *startup.Container, name string) *destination {
	if c.Role != workload.Init || name == "/" {
		return nil
	}
	var likely *destination
	for _, reader := range c.Later() {
		for _, m := range reader.Mounts {
			if m.Volume == nil || m.Volume.IsProjection() || m.Made.Source.Store != m.Volume.Store {
				continue
			}
			if d := neededAt(reader, m, path.Base(name)); d != nil {
				return d
			}
			// After a failed init container the walk cannot tell that the subPath stays unwritten.
			if c.Main().Succeeds == vfs.No && m.SubPath != "" && path.Base(m.Made.Source.Path) == path.Base(name) && ExpectsFile(reader, m) {
				return &destination{reader: reader, Mount: m, Location: m.Made.Source}
			}
			if linux.Within(name, m.Path) && !IsScratch(m.Path) && (likely == nil || len(m.Path) > len(likely.Mount.Path)) {
				location := m.Made.Source
				location.Path = path.Join(location.Path, strings.TrimPrefix(name, m.Path))
				likely = &destination{reader: reader, Mount: m, Location: location}
			}
		}
	}
	return likely
}

// neededAt returns the place in a mount at which its container misses a file of the given name, or nil.
func neededAt(reader *startup.Container, m *startup.Mount, base string) *destination {
	if m.Created && m.Cause == nil && path.Base(m.Made.Source.Path) == base && ExpectsFile(reader, m) {
		return &destination{reader, m, m.Made.Source, EmptyMount(reader, m)}
	}
	if fault := WantedFrom(reader, m); fault != nil && fault.Cause == nil && path.Base(fault.Place.Path) == base {
		needed := Lacks(CommandOf(reader), fault)
		if wroteBlindly(reader.Earlier()) {
			needed.Severity = finding.Warning
		}
		return &destination{reader, m, fault.Place.Location(), needed}
	}
	for _, l := range Loads(reader) {
		if l.Place.Mount == m.Made && l.Place.Node == nil && path.Base(l.Name) == base {
			return &destination{reader, m, l.Place.Location(), l.Harm(reader)}
		}
	}
	return nil
}

// written is the file that a failed step was to write, or else the directory that it missed.
func (f Failure) written() string {
	if words := f.Call.Words; len(words) > 2 && strings.HasSuffix(f.Word.Text, "/") && IsCopy(f.Call) && !words[len(words)-2].Globbed {
		return path.Join(Absolute(f.Dir, f.Word.Text), path.Base(words[len(words)-2].Text))
	}
	if len(f.Targets) == 1 && f.Targets[0].InImage() {
		return f.Targets[0].Path
	}
	return f.Place.Path
}

// MeantFor tells where a write that failed outside the volumes was meant to go, or nil.
func (f Failure) MeantFor() *destination {
	isWrite := f.Kind == shell.NoDirectory || f.Kind == shell.Denied || f.Kind == shell.ReadOnly
	if !isWrite || f.Place.Mount == nil || !f.Place.InImage() || slices.Contains([]string{"chmod", "chown", "chgrp", "rm"}, f.Call.Name()) {
		return nil
	}
	// A scratch file that the script would then move into the volume is no delivery.
	if d := destinationOf(f.Container, f.written()); d != nil && (f.Kind == shell.NoDirectory || !f.movesOn()) {
		return d
	}
	d := byElimination(f.Container, f.written(), f.Call)
	if d != nil && f.Kind != shell.NoDirectory && f.Container.HasMount(d.Mount.Volume) {
		return nil
	}
	return d
}

// byElimination takes a path in a directory that the image lacks to be meant for the one volume that stays empty.
func byElimination(c *startup.Container, name string, call *shell.Call) *destination {
	d := onlyEmptyVolume(c)
	if d == nil || IsScratch(name) {
		return nil
	}
	if own := ownVolume(c); own != nil && own.Mount.Volume != d.Mount.Volume {
		return nil
	}
	top := ""
	for dir := name; len(dir) > 1 && c.ImageFS.Resolve(dir, nil).Node == nil; dir = path.Dir(dir) {
		if dir == name && !slices.Contains([]string{"mkdir", "cd", "tar", "unzip"}, call.Name()) && !intoDirectory(call) {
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

// movesOn reports whether the command line goes on to name one of its own volumes.
func (f Failure) movesOn() bool {
	return slices.ContainsFunc(f.Container.Mounts, func(m *startup.Mount) bool {
		return m.Volume != nil && !m.IsReadOnly() &&
			slices.ContainsFunc(f.Run.Scripts, func(sc *shell.Script) bool { return strings.Contains(sc.Text, m.Path) })
	})
}

// onlyEmptyVolume returns the top of the one emptyDir that later containers mount and nobody fills, or nil.
func onlyEmptyVolume(c *startup.Container) *destination {
	var found *destination
	for _, v := range c.Walk.Volumes {
		top := vfs.Location{Store: v.Store, Path: "/"}
		reader, m := readerOf(c, top)
		filled := c.Main().FS.At(top).Holds(func(*vfs.Origin) bool { return true })
		if c.Role != workload.Init || v.Kind != workload.EmptyDir || m == nil || IsScratch(m.Path) || filled {
			continue
		}
		if found != nil {
			return nil
		}
		found = &destination{reader: reader, Mount: m, Location: top}
	}
	return found
}

// ownVolume returns the top of the one volume that a container mounts, if that is an emptyDir which a later one reads.
func ownVolume(c *startup.Container) *destination {
	own := c.Container.Mounts
	if len(own) != 1 || own[0].Volume == nil || own[0].Volume.Kind != workload.EmptyDir || IsScratch(own[0].Path) {
		return nil
	}
	top := c.FS.Resolve(own[0].Path, nil).Location()
	if reader, m := readerOf(c, top); m != nil {
		return &destination{reader: reader, Mount: m, Location: top}
	}
	return nil
}
