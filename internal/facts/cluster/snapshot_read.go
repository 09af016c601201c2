package cluster

import (
	"fmt"
	"slices"
	"strings"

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
		if r.Kind != SnapshotKind {
			return nil, r.Root().Get("kind").Errorf("expected a %s, as `podmend snapshot` writes it, found the kind %q", SnapshotKind, r.Kind)
		}
		if r.APIVersion != SnapshotAPIVersion {
			return nil, r.Root().Get("apiVersion").Errorf("the apiVersion of a %s must be %s, not %q", SnapshotKind, SnapshotAPIVersion, r.APIVersion)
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
		r, err := readObject(object)
		if err != nil {
			return nil, err
		}
		if !s.add(r) {
			return nil, object.Errorf("the snapshot has %s %s twice", r.Kind, r.Name)
		}
	}
	return s, nil
}

// readObject refuses a misspelt kind or group, by which the cluster would seem to lack the object.
func readObject(object manifest.Value) (*manifest.Resource, error) {
	if object.TextOf("apiVersion") == "" || object.TextOf("kind") == "" || object.TextOf("metadata", "name") == "" {
		return nil, object.Errorf("an object of a snapshot needs an apiVersion, a kind and a metadata.name")
	}
	r := object.Embedded()
	switch bare, group, _ := strings.Cut(kindLike(r.Kind), "."); {
	case bare == "" || r.Group() != group && r.Group() != "": // Another group may have any kind.
	case r.Kind != bare:
		return nil, object.Get("kind").Errorf("%q is no kind; did you mean %s?", r.Kind, bare)
	case r.Group() != group:
		return nil, object.Get("apiVersion").Errorf("the apiVersion of a %s is %s/v1, not %q", bare, group, r.APIVersion)
	}
	return r, nil
}

// kindLike returns the one of the Kinds that has a bare name, or of whose name it is a misspelling. Otherwise it returns "".
func kindLike(name string) string {
	kinds := Kinds()
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		if names[i] = BareKind(kind); names[i] == name {
			return kind
		}
	}
	if meant, near := suggest.Nearest(name, names); near {
		return kinds[slices.Index(names, meant)]
	}
	return ""
}

// completeKind is an item of spec.complete.
type completeKind string

// UnmarshalManifest refuses a misspelt kind. It accepts any other kind, which a later podmend may list.
func (k *completeKind) UnmarshalManifest(v manifest.Value) error {
	if err := v.Decode((*string)(k)); err != nil {
		return err
	}
	if meant := BareKind(kindLike(v.Text())); meant != "" && meant != v.Text() {
		return v.Errorf("%q is no kind; did you mean %s?", v.Text(), meant)
	}
	return nil
}
