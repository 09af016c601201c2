package build

import (
	"bytes"
	"testing"

	"sigs.k8s.io/kustomize/api/provider"

	"github.com/podmend/podmend/internal/manifest"
)

const objectHead = "apiVersion: v1\nkind: A\nmetadata: {name: a}\n"

var (
	everydayFields = []string{
		"a: {b: [1, -2, true, null, '3', \"on\", yes, '', {}, []]}\nc:\nd: é <&> 1:20\n",
		"# above\na: | # beside\n  one\n\n    two\t\n\nb: 'x\n\n  y'\n",
		"a: &x {b: c}\nd: {<<: *x, e: *x}\n",
	}
	oddFields = []string{
		"a: 1.0", "a: 010", "a: 0x1F", "a: 1_000", "a: 99999999999999999999", "a: True", "a: ~", "a: 2001-01-01", "a: {b: }", "1: a", "a: !!binary YQ==",
		"a: >\n  b\n   c\n  d\n", "a: |2\n   b\n", "a: |+\n  b\n\n", "a: \"\\x85\\x7f\"", "a: {b: 1, b: 2}", "a: '<<'",
		"a: # beside\n  []\n", "a: [b, # beside\n  c]\n", "a:\n  b: c\n  # below\n\nd: e\n",
	}
)

func TestOnlyEverydayValuesTakeTheShortWay(t *testing.T) {
	for want, fields := range map[bool][]string{true: everydayFields, false: oddFields} {
		for _, field := range fields {
			r, err := provider.NewDepProvider().GetResourceFactory().FromBytes([]byte(objectHead + field))
			if err != nil {
				t.Fatalf("%q: %v", field, err)
			}
			if _, got := everyday(r.YNode(), false); got != want {
				t.Errorf("%q is everyday: %v, want %v", field, got, want)
			}
		}
	}
}

func FuzzPrintMatchesKustomize(f *testing.F) {
	for _, field := range append(everydayFields, oddFields...) {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		if _, err := manifest.Parse("", objectHead+fields); err != nil {
			return // Its aliases may have no end.
		}
		r, err := provider.NewDepProvider().GetResourceFactory().FromBytes([]byte(objectHead + fields))
		if err != nil {
			return
		}
		got, gotErr := printOne(r)
		want, wantErr := r.AsYAML()
		if !bytes.Equal(got, want) || (gotErr == nil) != (wantErr == nil) {
			t.Errorf("got %q (%v), want %q (%v)", got, gotErr, want, wantErr)
		}
	})
}
