package image

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

const (
	lockGroup = "podmend.dev"
	lockKind  = "ImageLock"
	// lockAPIVersion names the format. It may gain keys, but none changes its meaning.
	lockAPIVersion = lockGroup + "/v1alpha1"
)

// Lock is the content of an ImageLock resource.
type Lock struct {
	Name   string // of the resource
	Images []Entry
	// Pulled marks what was read for one run only. Any other lock beats it.
	Pulled bool
}

// Entry returns all that l says under exactly this name. It reports false when that is nothing, or contradicts itself.
func (l Lock) Entry(ref Ref) (Entry, bool) {
	entries := slices.DeleteFunc(slices.Clone(l.Images), func(e Entry) bool { return e.Ref != ref })
	entry := Entry{Ref: ref, Platforms: merge(entries), Published: published(entries, ref)}
	for _, e := range entries {
		entry.Digest = cmp.Or(entry.Digest, e.Digest)
	}
	return entry, entry.Platforms != nil || entry.Absent != ""
}

// IsLock reports whether r is an ImageLock of any version.
func IsLock(r *manifest.Resource) bool { return r.Kind == lockKind && r.Group() == lockGroup }

// LocksAmong returns the ImageLocks among resources.
func LocksAmong(resources []*manifest.Resource) []*manifest.Resource {
	return slices.DeleteFunc(slices.Clone(resources), func(r *manifest.Resource) bool { return !IsLock(r) })
}

// ReadLock reads an ImageLock strictly. An error names the file and the line.
func ReadLock(r *manifest.Resource) (Lock, error) {
	root := r.Root()
	if r.APIVersion != lockAPIVersion || r.Kind != lockKind {
		return Lock{}, root.Get("apiVersion").Errorf("expected an %s of apiVersion %s, found %q of %q", lockKind, lockAPIVersion, r.Kind, r.APIVersion)
	}
	spec := root.Get("spec")
	if err := cmp.Or(onlyKeys(root, "apiVersion", "kind", "metadata", "spec"), onlyKeys(spec, "images")); err != nil {
		return Lock{}, err
	}
	images, err := ReadEntries(spec.Get("images"))
	return Lock{Name: r.Name, Images: images}, err
}

func onlyKeys(v manifest.Value, keys ...string) error {
	if v.Exists() && !v.IsMap() {
		return v.Errorf("%s must be a mapping", v.Path())
	}
	for key, value := range v.Entries() {
		if !slices.Contains(keys, key) {
			return value.Errorf("unknown key %q: expected %s", key, strings.Join(keys, ", "))
		}
	}
	return nil
}
