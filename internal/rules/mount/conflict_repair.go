package mount

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/mountedit"
	"github.com/podmend/podmend/internal/rules/rule"
)

// maxSplit bounds the mounts that a repair makes of one.
const maxSplit = 16

// pickFile mounts the one file of the volume that can be meant.
func (s site) pickFile() *finding.Repair {
	if s.SubPathExpr || s.Volume.Kind == workload.HostPath {
		return nil
	}
	names, complete := s.Volume.FileNames(), s.Volume.Complete
	if !s.IsWholeProjection() {
		names, complete = s.Source.Names()
		names = slices.DeleteFunc(names, func(name string) bool { return s.Source.Child(name).Kind != vfs.File })
	}
	name := path.Base(s.Path)
	switch {
	case slices.Contains(names, name):
	case len(names) == 1 && complete:
		name = names[0]
	case len(names) > 0 || complete || !mayGuessKey(s.Volume):
		return nil
	}
	return subPathRepair(s.Mount, path.Join(s.SubPath, name))
}

// intoDirectory mounts a file under its own name in the directory that it was to cover.
func (s site) intoDirectory() *finding.Repair {
	source := s.SubPath
	if source == "" {
		source = s.Volume.Source.TextOf("path")
	}
	if s.SubPathExpr || source == "" {
		return nil
	}
	to := path.Join(s.Path, path.Base(source))
	return rule.UnsafeRepair("set mountPath: "+to, manifest.Set(s.Field.Get("mountPath"), manifest.String(to)))
}

// separate parts two mounts that have one path.
func (s site) separate(twin *startup.Mount) *finding.Repair {
	first := site{twin, s.c}
	switch {
	case twin.Name == s.Name && twin.SubPath == s.SubPath && twin.ReadOnly == s.ReadOnly:
		return rule.UnsafeRepair("remove the second mount at "+s.Path, manifest.Delete(s.Field))
	case s.Volume == nil || twin.Volume == nil:
		return nil
	case s.SubPath == "" && twin.SubPath == "":
		return s.joinInto(twin)
	case !s.IsFile() || !first.IsFile() || !s.mayBeDirectory():
		return nil
	}
	own, other := s.intoDirectory(), first.intoDirectory()
	if own == nil || other == nil || own.Summary == other.Summary {
		return nil
	}
	return rule.UnsafeRepair("add each file's name to its mountPath", slices.Concat(own.Edits, other.Edits)...)
}

// mayBeDirectory reports whether the mountPath is a directory, or is not named like a file.
func (s site) mayBeDirectory() bool {
	return s.Over.Is(vfs.Dir) == vfs.Yes || path.Ext(s.Path) == "" || path.Ext(s.Path) == ".d"
}

// allowMountPoint lets the runtime make the mount point inside a read-only mount.
func (s site) allowMountPoint() *finding.Repair {
	outer := site{s.Inside, s.c}
	if !outer.Volume.IsProjection() {
		return rule.UnsafeRepair("remove readOnly from the mount at "+outer.Path, manifest.Delete(outer.Field.Get("readOnly")))
	}
	if repair := outer.split(); repair != nil || !s.ThroughLink() || outer.SubPath != "" {
		return repair
	}
	// The kubelet prepares the mount point once both paths are spelt alike.
	spelling, ok := strings.CutSuffix(s.Path, strings.TrimPrefix(s.Over.Path, outer.Made.Path))
	if !ok {
		return nil
	}
	return rule.UnsafeRepair("set mountPath: "+spelling+", which is the same directory", manifest.Set(outer.Field.Get("mountPath"), manifest.String(spelling)))
}

// split mounts each file of a projection by itself, which leaves their directory writable for the runtime.
func (s site) split() *finding.Repair {
	names := slices.DeleteFunc(s.Volume.FileNames(), func(name string) bool {
		return slices.ContainsFunc(s.c.Mounts, func(other *startup.Mount) bool { return other.Path == path.Join(s.Path, name) })
	})
	list := s.Field.Parent()
	allKnown, areFew := s.Volume.Complete && s.SubPath == "", len(names) > 0 && len(names) <= maxSplit
	if !allKnown || !areFew || !list.IsList() {
		return nil
	}
	edits := mountedit.File(s.Mount, path.Join(s.Path, names[0]), names[0])
	var more []manifest.Literal
	for _, name := range names[1:] {
		entries := append([]manifest.Pair{mountedit.SubPath(name)}, copyPairs(s.Field, "readOnly")...)
		more = append(more, mountedit.Item(s.Name, path.Join(s.Path, name), entries...))
	}
	if len(more) > 0 {
		edits = append(edits, manifest.Insert(list, slices.Index(list.Items(), s.Field)+1, more...))
	}
	return rule.UnsafeRepair(fmt.Sprintf("mount each file of volume %s by subPath", s.Name), edits...)
}
