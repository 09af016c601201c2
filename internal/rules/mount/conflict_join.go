package mount

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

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
	files, taken := s.Files(), outer.Volume.FileNames()
	if isData := s.HasKind(workload.ConfigMap) || s.HasKind(workload.Secret); !isData || len(files) == 0 || s.SubPathExpr {
		return source, false
	}
	file := files[0]
	sameMode := file.Mode.Text() == outer.Volume.Source.TextOf("defaultMode")
	if s.SubPath == "" {
		clash := slices.ContainsFunc(files, func(f startup.File) bool { return slices.Contains(taken, f.Path) })
		return projectedSource(file.From, copyPairs(file.From.Field, "items")), sameMode && !clash
	}
	key, name := cmp.Or(file.Key, s.SubPath), strings.TrimPrefix(s.Path, outer.Path+"/")
	isOnlyKey := s.Volume.Complete && len(s.Volume.Files) == 1 && !file.From.Field.Has("items")
	if isOnlyKey && key == name && sameMode {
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
