package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/internal/input/source"
	"github.com/podmend/podmend/internal/lib/memo"
)

// object is a resource as a JSON patch sees it.
type object = map[string]any

// operation is one step of a JSON patch (RFC 6902).
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// hashPattern matches what kustomize appends to the name of a generated object.
const hashPattern = `-[245-9bcdfghkmt]{10}`

var (
	nameHash   = memo.Regexp(hashPattern + `$`)
	quotedHash = memo.Regexp(hashPattern + `"`)

	pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")
)

func decode(stream []byte) ([]object, error) {
	var objects []object
	for decoder := yaml.NewDecoder(bytes.NewReader(stream)); ; {
		var o object
		if err := decoder.Decode(&o); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		objects = append(objects, o)
	}
}

// sameObjects compares builds, but for their order and the hashes that a repair of generated data changes.
func sameObjects(a, b []object) bool {
	count := map[string]int{}
	for step, objects := range map[int][]object{1: a, -1: b} {
		for _, o := range objects {
			text, err := json.Marshal(o)
			if err != nil {
				return false
			}
			count[quotedHash().ReplaceAllString(string(text), `-#"`)] += step
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(count)), func(n int) bool { return n != 0 })
}

// difference returns the operations that turn before into after. They test what
// they rely on, so that a base which has changed fails the build, where it
// would otherwise get the repair in the wrong place.
func difference(path string, before, after any) []operation {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	switch before := before.(type) {
	case object:
		if after, ok := after.(object); ok {
			return mapDifference(path, before, after)
		}
	case []any:
		if after, ok := after.([]any); ok {
			return listDifference(path, before, after)
		}
	case nil:
		return []operation{{"add", path, after}}
	}
	return []operation{{"test", path, before}, {"replace", path, after}}
}

func mapDifference(path string, before, after object) []operation {
	var operations []operation
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[key]; !kept {
			operations = append(operations, operation{Op: "remove", Path: path + "/" + pointerEscapes.Replace(key)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		operations = append(operations, difference(path+"/"+pointerEscapes.Replace(key), before[key], after[key])...)
	}
	return operations
}

// listDifference pairs the items up to the lists' common end, and then removes or adds the rest.
func listDifference(path string, before, after []any) []operation {
	tail := 0
	for tail < min(len(before), len(after)) && reflect.DeepEqual(before[len(before)-1-tail], after[len(after)-1-tail]) {
		tail++
	}
	before, after = before[:len(before)-tail], after[:len(after)-tail]
	paired := min(len(before), len(after))
	at := func(i int) string { return path + "/" + strconv.Itoa(i) }

	var operations []operation
	for i := range paired {
		if inner := difference(at(i), before[i], after[i]); len(inner) > 0 {
			operations = slices.Concat(operations, identify(at(i), before[i]), inner)
		}
	}
	for _, item := range before[paired:] {
		tests := identify(at(paired), item)
		if _, isObject := item.(object); !isObject {
			tests = []operation{{"test", at(paired), item}}
		}
		operations = slices.Concat(operations, tests, []operation{{Op: "remove", Path: at(paired)}})
	}
	for i := paired; i < len(after); i++ {
		if tail == 0 {
			operations = append(operations, operation{"add", path + "/-", after[i]})
		} else {
			operations = append(operations, operation{"add", at(i), after[i]})
		}
	}
	return operations
}

// identify tests that the item at an index is still the same container, volume, mount or port.
func identify(path string, item any) []operation {
	fields, _ := item.(object)
	// These names refer to other objects, and kustomize changes them after it patches.
	if strings.Contains(path, "/imagePullSecrets/") {
		return nil
	}
	for _, key := range source.IdentityKeys {
		if fields[key] != nil {
			return []operation{{"test", path + "/" + key, fields[key]}}
		}
	}
	return nil
}
