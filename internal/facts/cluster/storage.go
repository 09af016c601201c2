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

// storage is one entry of storage.yaml, which describes the fields.
type storage struct {
	Source       string   `yaml:"source"`
	Provisioners []string `yaml:"provisioners"`
	Classes      []string `yaml:"classes"`
}

//go:embed storage.yaml
var storageTable string

var openStorage = manifest.Table[[]storage](storageTable)
