package need

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/wildcard"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// This file tells the image's own files from those that the pod supplies.

// volumeMount returns the mount of the pod's volume in which a place lies, or nil.
func (t *trial) volumeMount(place vfs.Place) *startup.Mount {
	if m := t.c.MountOf(place); m != nil && m.Volume != nil {
		return m
	}
	return nil
}

// mountAt returns the mount that a field is, or nil.
func (t *trial) mountAt(at manifest.Span) *startup.Mount {
	if i := slices.IndexFunc(t.c.Mounts, func(m *startup.Mount) bool { return at.Valid() && m.Field == at.Value }); i >= 0 {
		return t.c.Mounts[i]
	}
	return nil
}

// isOriginal reports whether a place holds what the image has there, in its root or in a VOLUME, and nothing has changed it.
func (t *trial) isOriginal(place vfs.Place) bool {
	fromImage := place.InImage() || t.c.MountOf(place) == nil && slices.Contains(t.c.ImageVolumes(), place.Mount.Path)
	written := !t.Direct && slices.ContainsFunc(t.c.Main().Writes, func(w shell.Write) bool { return w.Place.Path == place.Path && !w.OnlyAttributes })
	return fromImage && !written && t.fs.At(place.Location()) == t.c.Main().Process.FS.At(place.Location())
}

// isNewClaim reports whether a mount, which may be nil, is of a claim that holds nothing yet when the program starts.
func (t *trial) isNewClaim(m *startup.Mount) bool {
	if m == nil || m.Volume.Kind != workload.Claim || t.afterOthers || !t.c.Walk.Storage(m.Volume).IsNew() {
		return false
	}
	changes := func(c *startup.Container) bool {
		return c.Main().Removes || slices.ContainsFunc(c.WritesTo(m.Volume), func(w shell.Write) bool { return !w.OnlyAttributes })
	}
	prepares := func(c *startup.Container) bool {
		return c.Role != workload.Main && c.WritableMount(m.Volume) != nil && (c.Main().RanUnknown || changes(c))
	}
	return (t.Direct || !changes(t.c)) && !slices.ContainsFunc(t.c.Earlier(), prepares)
}

// supplied reports whether the pod puts something at a path, whose last element may be a pattern.
func (t *trial) supplied(name string) vfs.Truth {
	if isPattern(name) {
		names, complete := t.matching(name)
		supplied := vfs.Maybe
		if complete {
			supplied = vfs.No
		}
		for _, match := range names {
			supplied = supplied.Or(t.supplied(match))
		}
		return supplied
	}
	switch place := t.fs.Resolve(name, nil); {
	case slices.ContainsFunc(t.c.Mounts, func(m *startup.Mount) bool { return !m.IsToken() && linux.Within(m.Made.Path, place.Path) }):
		return vfs.Yes
	case t.isOriginal(place) || t.isNewClaim(t.volumeMount(place)):
		return vfs.No
	default:
		return place.Exists()
	}
}

func isPattern(name string) bool {
	return strings.ContainsAny(name, "*?[")
}

// matching returns the paths that a pattern in the last element matches, and whether the pod can have put no others there.
func (t *trial) matching(pattern string) (matches []string, complete bool) {
	dir, base := path.Split(pattern)
	place := t.fs.Resolve(dir, nil)
	if place.Node == nil || isPattern(dir) {
		return nil, !isPattern(dir)
	}
	names, complete := t.fs.List(place)
	for _, name := range names {
		// The kubelet's own entries in a ConfigMap start with dots.
		if wildcard.Match(base, name) && name[0] != '.' {
			matches = append(matches, path.Join(dir, name))
		}
	}
	return matches, complete || t.isOriginal(place) || t.isNewClaim(t.volumeMount(place))
}
