package patch

import (
	"encoding/json"
	"reflect"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"pgregory.net/rapid"
)

func drawValue(t *rapid.T, depth int) any {
	words := rapid.SampledFrom([]string{"name", "port", "a/b", "~1", "x"})
	switch kind := rapid.IntRange(0, 2).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]any{"", "a", "b", false, 0.0}).Draw(t, "scalar")
	case kind == 1:
		list := make([]any, rapid.IntRange(0, 4).Draw(t, "items"))
		for i := range list {
			list[i] = drawValue(t, depth-1)
		}
		return list
	default:
		fields := object{}
		for range rapid.IntRange(0, 3).Draw(t, "keys") {
			fields[words.Draw(t, "key")] = drawValue(t, depth-1)
		}
		return fields
	}
}

// The library is the one with which kustomize applies patches.
func TestDifferenceApplies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		must := func(text []byte, err error) []byte {
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		before, after := object{"spec": drawValue(t, 3)}, object{"spec": drawValue(t, 3)}
		operations := must(json.Marshal(difference("", before, after)))
		patch, err := jsonpatch.DecodePatch(operations)
		must(nil, err)
		var got object
		must(nil, json.Unmarshal(must(patch.Apply(must(json.Marshal(before)))), &got))
		if !reflect.DeepEqual(got, after) {
			t.Fatalf("%s turns %v into %v, not %v", operations, before, got, after)
		}
	})
}

func TestDifferenceTestsWhatItReliesOn(t *testing.T) {
	objects, err := decode(`
containers: [{name: a}, {name: b, command: [old, last]}]
imagePullSecrets: [{name: renamed-later}]
moved: 1
---
containers: [{name: a}, {name: b, command: [new, inserted, last]}]
imagePullSecrets: [{name: renamed-later}, {name: added}]
securityContext: {fsGroup: 1}
`)
	if err != nil {
		t.Fatal(err)
	}
	want := []operation{
		{"test", "/moved", 1},
		{"remove", "/moved", nil},
		{"test", "/containers/1/name", "b"},
		{"test", "/containers/1/command/0", "old"},
		{"replace", "/containers/1/command/0", "new"},
		{"test", "/containers/1/command/1", "last"},
		{"add", "/containers/1/command/1", "inserted"},
		{"add", "/imagePullSecrets/-", object{"name": "added"}},
		{"test", "/securityContext", absent},
		{"add", "/securityContext", object{"fsGroup": 1}},
	}
	if got := difference("", objects[0], objects[1]); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestFirstMissing(t *testing.T) {
	named := func(names ...string) (objects []object) {
		for _, name := range names {
			objects = append(objects, object{"name": name})
		}
		return objects
	}
	if firstMissing(named("a", "b-2456789bcd"), named("b-fghkmt2456", "a")) != -1 {
		t.Error("order and hashes must not count")
	}
	if firstMissing(named("b-2456789bcd"), named("b")) != 0 {
		t.Error("a reference that lost its hash must count")
	}
}
