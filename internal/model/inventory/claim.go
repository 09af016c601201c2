package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
)

// Storage is what the input and a snapshot show of the storage behind a claim.
type Storage struct {
	// Spec is the claim's spec. It is zero for a claim that is unknown.
	Spec manifest.Value
	// Volume is the spec of the PersistentVolume that it binds, if that is known.
	Volume manifest.Value
	// Class names its StorageClass, and Provisioner that class's driver, where they are known.
	Class, Provisioner string
	// Sharers are the other pods that use the same claim.
	Sharers []*workload.Pod

	// name is the claimName, if the volume has one.
	name string
}

// IsShared reports whether several nodes may use the storage, as they do a file server.
func (s Storage) IsShared() bool {
	return slices.ContainsFunc(s.Spec.Get("accessModes").Items(), func(mode manifest.Value) bool { return strings.HasSuffix(mode.Text(), "Many") })
}

// IsDisk reports whether the storage is likely a file system of its own, whose top belongs to root alone.
func (s Storage) IsDisk() bool {
	class := s.Class
	if !s.Spec.Exists() {
		class = s.name // Nothing else hints at the class of an unknown claim.
	}
	isFolder := s.Volume.Has("nfs") || s.Volume.Has("hostPath") || cluster.IsOpenStorage(class, cmp.Or(s.Volume.TextOf("csi", "driver"), s.Provisioner))
	return !isFolder && !s.IsShared()
}

// IsCloned reports whether the storage starts as a copy of other data.
func (s Storage) IsCloned() bool {
	return s.Spec.Has("dataSource") || s.Spec.Has("dataSourceRef")
}

// IsPrepared reports whether the storage may have been there before the input's claim.
func (s Storage) IsPrepared() bool {
	picksVolume := s.Spec.Has("volumeName") || s.Spec.Has("selector")
	return !s.Spec.Exists() || picksVolume || s.Volume.Exists()
}

// IsNew reports whether the storage starts empty, and no other pod fills it.
func (s Storage) IsNew() bool {
	return !s.IsPrepared() && !s.IsCloned() && len(s.Sharers) == 0
}

// Storage follows one of a pod's claims as far as it is known.
func (v *View) Storage(p *workload.Pod, volume *workload.Volume) Storage {
	all := Memo(v, storageKey{}, readStorage)
	s := Storage{Spec: v.ClaimSpec(p, volume)}
	claim := reference{cluster.KindClaim, v.Namespace(p.Resource), volume.Source.TextOf("claimName")}
	if s.name = claim.name; !volume.Source.Has("volumeClaimTemplate") {
		claim.name = cmp.Or(claim.name, FirstClaim(p, volume))
		s.Spec = cmp.Or(specOf(v.Find(claim.kind, claim.namespace, claim.name)), s.Spec)
		s.Sharers = slices.DeleteFunc(slices.Clone(v.volumeUsers(claim.namespace)[claim]), func(other *workload.Pod) bool { return other == p })
	}
	if s.Class = s.Spec.TextOf("storageClassName"); s.Spec.Exists() && !s.Spec.Has("storageClassName") && !s.Spec.Has("volumeName") {
		s.Class = all.defaultClass
	}
	s.Provisioner = all.provisioners[s.Class]
	if name := s.Spec.TextOf("volumeName"); name != "" {
		s.Volume = specOf(v.FindGlobal(cluster.KindVolume, name))
	} else {
		s.Volume = cmp.Or(all.reserved[claim], all.byClass[s.Class])
	}
	return s
}

// ClaimSpec returns the spec of one of a pod's claims. It is zero for a claim that is unknown.
func (v *View) ClaimSpec(p *workload.Pod, volume *workload.Volume) manifest.Value {
	if template := volume.Source.Get("volumeClaimTemplate"); template.Exists() {
		return template.Get("spec")
	}
	if name := volume.Source.TextOf("claimName"); name != "" {
		return specOf(v.Find(cluster.KindClaim, v.Namespace(p.Resource), name))
	}
	return volume.Source
}

// FirstClaim returns the name of what a StatefulSet makes of a template for its first pod.
func FirstClaim(p *workload.Pod, template *workload.Volume) string {
	return template.Name + "-" + p.Resource.Name + "-0"
}

func specOf(r *manifest.Resource) manifest.Value {
	if r == nil {
		return manifest.Value{}
	}
	return r.Root().Get("spec")
}

type storageKey struct{}

// storageIndex arranges the storage objects for look-ups.
type storageIndex struct {
	provisioners map[string]string
	// defaultClass is empty unless exactly one class is known to be the default.
	defaultClass string
	// reserved holds the volumes that name their claim. Of the others, byClass holds one to stand for each class.
	reserved map[reference]manifest.Value
	byClass  map[string]manifest.Value
}

func readStorage(v *View) storageIndex {
	all := storageIndex{provisioners: map[string]string{}, reserved: map[reference]manifest.Value{}, byClass: map[string]manifest.Value{}}
	var defaults []string
	for _, r := range v.InCluster(cluster.KindStorageClass, "") {
		all.provisioners[r.Name] = r.Root().TextOf("provisioner")
		if cluster.IsDefaultClass(r) {
			defaults = append(defaults, r.Name)
		}
	}
	if len(defaults) == 1 {
		all.defaultClass = defaults[0]
	}
	for _, r := range v.InCluster(cluster.KindVolume, "") {
		spec := specOf(r)
		if ref := spec.Get("claimRef"); ref.Exists() {
			all.reserved[reference{cluster.KindClaim, ref.TextOf("namespace"), ref.TextOf("name")}] = spec
		} else if class := spec.TextOf("storageClassName"); class != "" {
			all.byClass[class] = spec
		}
	}
	return all
}
