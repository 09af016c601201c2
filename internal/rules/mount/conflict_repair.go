package mount

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// maxSplit bounds the mounts that a repair makes of one.
const maxSplit = 16

// pickFile mounts the one file of the volume that can be meant.
func (s site) pickFile() *finding.Repair {
	if s.SubPathExpr || s.Volume.Kind == workload.HostPath {
		return nil
	}
	names, complete := fileNames(s.Volume), s.Volume.Complete
	if !s.Volume.IsProjection() || s.SubPath != "" {
		names, complete = s.Source.Names()
		names = slices.DeleteFunc(names, func(name string) bool { return s.Source.Child(name).Kind != vfs.File })
	}
	name := path.Base(s.Path)
	switch {
	case slices.Contains(names, name):
	case len(names) == 1 && complete:
		name = names[0]
	case len(names) > 0 || complete || !s.Volume.IsProjection() || holdsSecret(s.Volume):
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
	case !s.isFile() || !first.isFile():
		return nil
	}
	// Two files were meant for one directory, unless the path is a file's.
	own, other := s.intoDirectory(), first.intoDirectory()
	if own == nil || other == nil || own.Summary == other.Summary || path.Ext(s.Path) != "" && s.Over.Is(vfs.Dir) != vfs.Yes && !strings.HasSuffix(s.Path, ".d") {
		return nil
	}
	return rule.UnsafeRepair("add each file's name to its mountPath", slices.Concat(own.Edits, other.Edits)...)
}

// makeRoom lets the runtime make the mount point inside a read-only mount.
func (s site) makeRoom() *finding.Repair {
	outer := site{s.Inside, s.c}
	if !outer.Volume.IsProjection() {
		return rule.UnsafeRepair("remove readOnly from the mount at "+outer.Path, manifest.Delete(outer.Field.Get("readOnly")))
	}
	if repair := outer.split(); repair != nil || !s.throughLink() || outer.SubPath != "" {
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
	names := slices.DeleteFunc(fileNames(s.Volume), func(name string) bool {
		return slices.ContainsFunc(s.c.Mounts, func(other *startup.Mount) bool { return other.Path == path.Join(s.Path, name) })
	})
	list := s.Field.Parent()
	if !s.Volume.Complete || s.SubPath != "" || len(names) == 0 || len(names) > maxSplit || !list.IsList() {
		return nil
	}
	edits := []manifest.Edit{
		manifest.Set(s.Field.Get("mountPath"), manifest.String(path.Join(s.Path, names[0]))),
		manifest.Set(s.Field.Get("subPath"), manifest.String(names[0])),
	}
	var more []manifest.Literal
	for _, name := range names[1:] {
		pairs := []manifest.Pair{
			{Key: "name", Value: manifest.String(s.Name)},
			{Key: "mountPath", Value: manifest.String(path.Join(s.Path, name))},
			{Key: "subPath", Value: manifest.String(name)},
		}
		more = append(more, manifest.Map(append(pairs, copyPairs(s.Field, "readOnly")...)...))
	}
	if len(more) > 0 {
		edits = append(edits, manifest.Insert(list, slices.Index(list.Items(), s.Field)+1, more...))
	}
	return rule.UnsafeRepair(fmt.Sprintf("mount each file of volume %s by subPath", s.Name), edits...)
}

// joinInto makes the outer mount's volume a projected one that also supplies what this mount did.
func (s site) joinInto(outer *startup.Mount) *finding.Repair {
	pod, into := s.c.Pod, outer.Volume
	source, ok := s.asSource(outer)
	if !ok || pod.Omits(workload.Additions) || useCount(pod, into.Volume) > 1 {
		return nil
	}
	var edits []manifest.Edit
	switch into.Kind {
	case workload.Projected:
		edits = append(edits, manifest.Append(into.Source.Get("sources"), source))
	case workload.ConfigMap, workload.Secret:
		ref := into.DataRefs()[0]
		sources := manifest.Pair{Key: "sources", Value: manifest.List(projectedSource(ref, copyPairs(ref.Field, "items")), source)}
		projected := manifest.Map(append(copyPairs(into.Source, "defaultMode"), sources)...)
		edits = append(edits, manifest.Set(into.Field.Get("projected"), projected), manifest.Delete(into.Source))
	default:
		return nil
	}
	if edits = append(edits, manifest.Delete(s.Field)); useCount(pod, s.Volume.Volume) == 1 {
		edits = append(edits, manifest.Delete(s.Volume.Field))
	}
	summary := fmt.Sprintf("make volume %s a projected one that also holds %s from volume %s", into.Name, cmp.Or(s.SubPath, "the files"), s.Name)
	return rule.UnsafeRepair(summary, edits...)
}

// asSource describes what the mount shows as a source of the outer mount's volume.
func (s site) asSource(outer *startup.Mount) (source manifest.Literal, ok bool) {
	files, taken := s.Files(), fileNames(outer.Volume)
	if len(files) == 0 || s.SubPathExpr || s.Volume.Kind != workload.ConfigMap && s.Volume.Kind != workload.Secret {
		return source, false
	}
	file := files[0]
	sameMode := file.Mode.Text() == outer.Volume.Source.TextOf("defaultMode")
	if s.SubPath == "" {
		clash := slices.ContainsFunc(files, func(f startup.File) bool { return slices.Contains(taken, f.Path) })
		return projectedSource(file.From, copyPairs(file.From.Field, "items")), sameMode && !clash
	}
	key, name := cmp.Or(file.Key, s.SubPath), strings.TrimPrefix(s.Path, outer.Path+"/")
	if s.Volume.Complete && len(s.Volume.Files) == 1 && key == name && sameMode && !file.From.Field.Has("items") {
		return projectedSource(file.From, nil), !slices.Contains(taken, name)
	}
	item := []manifest.Pair{{Key: "key", Value: manifest.String(key)}, {Key: "path", Value: manifest.String(name)}}
	if mode, given := file.Mode.Int(); !sameMode {
		if !given {
			mode = 0o644
		}
		item = append(item, manifest.Pair{Key: "mode", Value: manifest.Octal(mode)})
	}
	items := []manifest.Pair{{Key: "items", Value: manifest.List(manifest.Map(item...))}}
	return projectedSource(file.From, items), !slices.Contains(taken, name)
}

func projectedSource(ref workload.DataRef, items []manifest.Pair) manifest.Literal {
	key := "configMap"
	if ref.Kind == "Secret" {
		key = "secret"
	}
	name := []manifest.Pair{{Key: "name", Value: manifest.String(ref.Name)}}
	return manifest.Map(manifest.Pair{Key: key, Value: manifest.Map(slices.Concat(name, items, copyPairs(ref.Field, "optional"))...)})
}

// copyPairs returns an object's entry for a key, or nothing if it has none.
func copyPairs(object manifest.Value, key string) []manifest.Pair {
	if !object.Has(key) {
		return nil
	}
	return []manifest.Pair{{Key: key, Value: manifest.Copy(object.Get(key))}}
}
