package build

import (
	"path/filepath"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
)

// SplitFileSource reads a generator's [KEY=]FILE.
func SplitFileSource(source string) (key, file string) {
	if key, file, ok := strings.Cut(source, "="); ok {
		return key, file
	}
	return filepath.Base(source), source
}

// HashPattern matches what kustomize appends to the name of a generated object.
const HashPattern = `-[245-9bcdfghkmt]{10}`

var nameHash = memo.Regexp(HashPattern + `$`)

// UnhashedName returns the name of a built resource, less the hash that a generator gave it.
func UnhashedName(r *manifest.Resource) string {
	if r.Kind != "ConfigMap" && r.Kind != "Secret" {
		return r.Name
	}
	return nameHash().ReplaceAllString(r.Name, "")
}
