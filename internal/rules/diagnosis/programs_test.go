package diagnosis

import (
	"strings"
	"testing"
)

func TestEachProgramHasASource(t *testing.T) {
	for i, entry := range knownPrograms() {
		if !strings.HasPrefix(entry.Source, "https://") {
			t.Errorf("entry %d of programs.yaml has no source", i)
		}
	}
}
