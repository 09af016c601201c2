package patch

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/input/source"
)

// operation is one step of a JSON patch (RFC 6902).
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

const annotationsPath = "/metadata/annotations"

// absent is the value with which a test passes where there is no such key.
var absent = json.RawMessage("null")

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// difference returns the operations that turn before into after. They test what
// they rely on, so that a base which has changed fails the build, where it
// would otherwise lose its change or get the repair in the wrong place.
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
		if path == annotationsPath {
			// kustomize has put annotations of its own there by the time that it patches.
			return difference(path, object{}, after)
		}
		return []operation{{"test", path, absent}, {"add", path, after}}
	}
	return []operation{{"test", path, before}, {"replace", path, after}}
}

func mapDifference(path string, before, after object) []operation {
	var operations []operation
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[key]; !kept {
			operations = append(operations, removal(path+"/"+pointerEscapes.Replace(key), before[key])...)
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
	var next any // the first item of that end
	if tail > 0 {
		next = before[len(before)-tail]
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
		operations = append(operations, removal(at(paired), item)...)
	}
	for i := paired; i < len(after); i++ {
		if tail == 0 {
			operations = append(operations, operation{"add", path + "/-", after[i]})
		} else {
			operations = slices.Concat(operations, stillHolds(at(i), next), []operation{{"add", at(i), after[i]}})
		}
	}
	return operations
}

func removal(path string, value any) []operation {
	if value == nil {
		value = absent
	}
	return []operation{{"test", path, value}, {Op: "remove", Path: path}}
}

// stillHolds tests that a list has an item at an index, by its identity if it is a map.
func stillHolds(path string, item any) []operation {
	if _, isObject := item.(object); isObject || item == nil {
		return identify(path, item)
	}
	return []operation{{"test", path, item}}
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
