package filehead_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/podmend/podmend/internal/lib/filehead"
)

func TestAHeadEndsAtTheFirstMarkOrWithItsFile(t *testing.T) {
	files := fstest.MapFS{
		"long.yaml":  {Data: []byte("first\n\nsecond\n\n" + strings.Repeat("rest\n", 1000))},
		"short.yaml": {Data: []byte("all\n")},
		"void.yaml":  {},
		"other.txt":  {Data: []byte("unmatched\n")},
	}
	want := []filehead.File{{"long.yaml", "first"}, {"short.yaml", "all\n"}, {"void.yaml", ""}}
	if got, err := filehead.Glob(files, "*.yaml", "\n\n"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (error: %v)", got, err)
	}
}

func TestALongHeadIsRefusedAndNotCutShort(t *testing.T) {
	files := fstest.MapFS{"a.yaml": {Data: []byte(strings.Repeat("head\n", 1000) + "\nrest\n")}}
	if _, err := filehead.Glob(files, "*.yaml", "\n\n"); err == nil || !strings.Contains(err.Error(), "a.yaml") {
		t.Errorf("got the error %v", err)
	}
}
