package wellknown

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachNameHasASource(t *testing.T) {
	for list, sources := range bySource() {
		for source, names := range sources {
			if !strings.HasPrefix(source, "https://") || len(names) == 0 {
				t.Errorf("%s: %q is no source, or has no names", list, source)
			}
		}
	}
}

// A constant with a misspelt key would be an empty list, and fail without a word.
func TestTheConstantsAreTheLists(t *testing.T) {
	code, err := os.ReadFile("wellknown.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared []List
	for _, m := range regexp.MustCompile(`List = "(\w+)"`).FindAllStringSubmatch(string(code), -1) {
		declared = append(declared, List(m[1]))
	}
	slices.Sort(declared)
	if listed := slices.Sorted(maps.Keys(lists())); !slices.Equal(declared, listed) {
		t.Errorf("wellknown.go declares %q, but wellknown.yaml has %q", declared, listed)
	}
}
