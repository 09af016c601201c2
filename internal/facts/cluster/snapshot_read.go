package cluster

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
)

// The type of a snapshot. A change that this version's reader would refuse needs a new apiVersion.
const (
	SnapshotKind       = "ClusterSnapshot"
	SnapshotAPIVersion = snapshotGroup + "/v1alpha1"
	snapshotGroup      = "podmend.dev"
)

// IsSnapshot reports whether r is a ClusterSnapshot of any version.
func IsSnapshot(r *manifest.Resource) bool {
	return r.Kind == SnapshotKind && r.Group() == snapshotGroup
}

// SnapshotAmong reads the ClusterSnapshot among resources. It returns nil if there is none.
func SnapshotAmong(resources []*manifest.Resource) (*Snapshot, error) {
	snapshots := slices.DeleteFunc(slices.Clone(resources), func(r *manifest.Resource) bool { return !IsSnapshot(r) })
	if len(snapshots) == 0 {
		return nil, nil
	}
	return ReadSnapshot("the input", snapshots)
}

// ReadSnapshot strictly reads the documents of a file, which must all be the same snapshot. An error names the file and the line.
func ReadSnapshot(file string, documents []*manifest.Resource) (*Snapshot, error) {
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s holds no %s", file, SnapshotKind)
	}
	first := documents[0]
	for _, r := range documents {
		if r.APIVersion != SnapshotAPIVersion || r.Kind != SnapshotKind {
			return nil, r.Root().Get("apiVersion").Errorf("expected a %s of apiVersion %s, found %q of %q", SnapshotKind, SnapshotAPIVersion, r.Kind, r.APIVersion)
		}
		if r != first && !r.Root().Get("spec").Equal(first.Root().Get("spec")) {
			return nil, r.Root().Get("kind").Errorf("this is a second %s, but an app goes to one cluster; keep one, or name it with --cluster", SnapshotKind)
		}
	}
	var document struct {
		APIVersion string `yaml:"apiVersion"`
		Kind       string
		Metadata   manifest.Value
		Spec       struct {
			KubernetesVersion Version
			Complete          []completeKind
			Namespaces        []string
			Objects           []manifest.Value
		}
	}
	if err := first.Root().Decode(&document); err != nil {
		return nil, err
	}
	spec := document.Spec
	s := &Snapshot{
		version: spec.KubernetesVersion, namespaces: spec.Namespaces, byKind: map[objectName][]*manifest.Resource{},
		byName: make(map[objectName]*manifest.Resource, len(spec.Objects)), namesakes: make(map[objectName]bool, len(spec.Objects)),
	}
	for _, kind := range spec.Complete {
		s.complete = append(s.complete, string(kind))
	}
	for _, object := range spec.Objects {
		if object.TextOf("apiVersion") == "" || object.TextOf("kind") == "" || object.TextOf("metadata", "name") == "" {
			return nil, object.Errorf("an object of a snapshot needs an apiVersion, a kind and a metadata.name")
		}
		if r := object.Embedded(); !s.add(r) {
			return nil, object.Errorf("the snapshot has %s %s twice", r.Kind, r.Name)
		}
	}
	return s, nil
}

// completeKind is an item of spec.complete.
type completeKind string

// UnmarshalManifest refuses a slip. It accepts any other kind, which a later podmend may list.
func (k *completeKind) UnmarshalManifest(v manifest.Value) error {
	if err := v.Decode((*string)(k)); err != nil {
		return err
	}
	var known []string
	for _, kind := range Kinds() {
		known = append(known, BareKind(kind))
	}
	if meant, near := suggest.Nearest(v.Text(), known); near && !slices.Contains(known, v.Text()) {
		return v.Errorf("%q is no kind; did you mean %s?", v.Text(), meant)
	}
	return nil
}
