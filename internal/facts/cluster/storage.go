package cluster

import (
	_ "embed"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
)

// IsOpenStorage reports whether any user can write to a new volume of a
// StorageClass. Its name counts only when its provisioner is unknown.
func IsOpenStorage(class, provisioner string) bool {
	return slices.ContainsFunc(openStorage(), func(s storage) bool {
		return matchesAny(s.Provisioners, provisioner) || provisioner == "" && matchesAny(s.Classes, class)
	})
}

// defaultClassAnnotations mark the StorageClass of claims that name none.
var defaultClassAnnotations = []string{"storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"}

// IsDefaultClass reports whether a StorageClass serves the claims that name none.
func IsDefaultClass(class *manifest.Resource) bool {
	return slices.ContainsFunc(defaultClassAnnotations, func(key string) bool { return class.Annotation(key) == "true" })
}

// storage is one entry of storage.yaml, which describes the fields.
type storage struct {
	Source       string   `yaml:"source"`
	Provisioners []string `yaml:"provisioners"`
	Classes      []string `yaml:"classes"`
}

//go:embed storage.yaml
var storageTable string

var openStorage = manifest.Table[[]storage](storageTable)
