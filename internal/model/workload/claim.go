package workload

import (
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// Storage is what the input shows of the storage behind a claim.
type Storage struct {
	// Spec is the claim's spec. It is zero for a claim that is not in the input.
	Spec manifest.Value
	// Volume is the spec of the PersistentVolume that it binds, if that is in the input.
	Volume manifest.Value
	// Class names its StorageClass, and Provisioner that class's driver, where they are known.
	Class, Provisioner string
	// Sharers are the other pods that use the same claim.
	Sharers []*Pod
}

// Storage follows one of a pod's claims as far as the input goes.
func (x *Index) Storage(p *Pod, v *Volume) Storage {
	all := Memo(x, storageKey{}, x.readStorage)
	s := Storage{Spec: v.Source}
	claim := reference{"PersistentVolumeClaim", x.Namespace(p.Resource), v.Source.TextOf("claimName")}
	if template := v.Source.Get("volumeClaimTemplate"); template.Exists() {
		s.Spec = template.Get("spec")
	} else if claim.name != "" {
		s.Spec = specOf(x.Find(claim.kind, claim.namespace, claim.name))
		s.Sharers = slices.DeleteFunc(slices.Clone(x.volumeUsers(claim.namespace)[claim]), func(other *Pod) bool { return other == p })
	}
	s.Class = s.Spec.TextOf("storageClassName")
	s.Provisioner = all.provisioners[s.Class]
	if name := s.Spec.TextOf("volumeName"); name != "" {
		s.Volume = specOf(x.Find("PersistentVolume", "", name))
	} else {
		s.Volume = either(all.reserved[claim], all.byClass[s.Class])
	}
	return s
}

func specOf(r *manifest.Resource) manifest.Value {
	if r == nil {
		return manifest.Value{}
	}
	return r.Root().Get("spec")
}

type storageKey struct{}

// storageIndex arranges the input's storage objects for look-ups.
type storageIndex struct {
	provisioners map[string]string
	// reserved holds the volumes that name their claim. Of the others, byClass holds one to stand for each class.
	reserved map[reference]manifest.Value
	byClass  map[string]manifest.Value
}

func (x *Index) readStorage() storageIndex {
	all := storageIndex{map[string]string{}, map[reference]manifest.Value{}, map[string]manifest.Value{}}
	for _, r := range x.resources {
		switch r.Kind {
		case "StorageClass":
			all.provisioners[r.Name] = r.Root().TextOf("provisioner")
		case "PersistentVolume":
			spec := specOf(r)
			if ref := spec.Get("claimRef"); ref.Exists() {
				all.reserved[reference{"PersistentVolumeClaim", ref.TextOf("namespace"), ref.TextOf("name")}] = spec
			} else if class := spec.TextOf("storageClassName"); class != "" {
				all.byClass[class] = spec
			}
		}
	}
	return all
}
