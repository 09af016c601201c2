package build

import (
	"fmt"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

// schema guards kustomize's OpenAPI schema, which is a global. So builds take turns, and only their printing does not.
var schema struct {
	sync.Mutex
	// isUsed is set once a build may have loaded the built-in schema, which later ones then share.
	isUsed bool
}

// kustomize returns what `kustomize build` prints of dir. It may start again, with new files from open.
func kustomize(open func() filesys.FileSystem, dir string, anyFile bool) (text []byte, err error) {
	defer func() {
		// kustomize panics on some malformed patches.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize failed: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // the command's default
	if anyFile {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	resources, err := withOwnSchema(func() (resmap.ResMap, error) { return krusty.MakeKustomizer(options).Run(open(), dir) })
	if err != nil {
		return nil, err
	}
	return printAll(resources)
}

// withOwnSchema keeps a build that brings a schema apart from all others, as a process of its own would be.
func withOwnSchema(build func() (resmap.ResMap, error)) (resmap.ResMap, error) {
	schema.Lock()
	defer schema.Unlock()
	isCustom := func() bool { return openapi.GetSchemaVersion() != openapi.DefaultOpenAPI }
	defer func() {
		if schema.isUsed = !isCustom(); !schema.isUsed {
			openapi.ResetOpenAPI()
		}
	}()
	resources, err := build()
	if schema.isUsed && isCustom() {
		openapi.ResetOpenAPI()
		return build()
	}
	return resources, err
}
