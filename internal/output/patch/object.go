package patch

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/lib/memo"
)

// object is a resource as a JSON patch sees it.
type object = map[string]any

var quotedHash = memo.Regexp(build.HashPattern + `"`)

// decode returns the objects of a build, less the annotations that any new patch would change.
func decode(stream string) ([]object, error) {
	var objects []object
	for decoder := yaml.NewDecoder(strings.NewReader(stream)); ; {
		var o object
		if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		// Under buildMetadata kustomize lists here each transformer that ran, and a new patch is one more.
		metadata, _ := o["metadata"].(object)
		annotations, _ := metadata["annotations"].(object)
		delete(annotations, "alpha.config.kubernetes.io/transformations")
		if len(annotations) == 0 {
			delete(metadata, "annotations")
		}
		objects = append(objects, o)
	}
}

// firstMissing returns the index of the first wanted object that a build lacks, or -1.
// It disregards their order, and the hashes that a repair of generated data changes.
func firstMissing(want, got []object) int {
	key := func(o object) string {
		text, _ := json.Marshal(o) // kustomize prints only what it has passed through JSON.
		return quotedHash().ReplaceAllString(string(text), `-#"`)
	}
	built := map[string]bool{}
	for _, o := range got {
		built[key(o)] = true
	}
	return slices.IndexFunc(want, func(o object) bool { return !built[key(o)] })
}
