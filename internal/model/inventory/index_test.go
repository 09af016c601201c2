package inventory

import (
	"slices"
	"testing"

	"github.com/podmend/podmend/internal/manifest"
)

func TestTheIndexAgreesWithTheQueriesThatEachResourceAnswers(t *testing.T) {
	stream, err := manifest.Parse("", `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other}}
- {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}}
- {apiVersion: example.com/v1, kind: Secret, metadata: {name: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: b, annotations: {internal.config.kubernetes.io/previousNames: "a,c"}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {config.kubernetes.io/local-config: "true"}}}
- {metadata: {name: a}}
`)
	if err != nil {
		t.Fatal(err)
	}
	x := New(stream.Resources(), Options{Namespace: "shop"})
	want := map[query][]int{newQuery(oneName, "ConfigMap", "", "a"): nil, newQuery(oneObject, "Secret", "", "a"): nil}
	for i, r := range x.resources {
		for _, q := range x.queriesFor(r) {
			want[q] = append(want[q], i)
		}
	}
	for q, positions := range want {
		if got := x.index.positions(q); !slices.Equal(got, positions) {
			t.Errorf("%+v finds %v, not %v", q, got, positions)
		}
	}
}
