package suggest_test

import (
	"testing"

	"github.com/podmend/podmend/internal/lib/suggest"
)

func TestNearest(t *testing.T) {
	for _, tc := range []struct {
		word       string
		candidates []string
		want       string
	}{
		{"manage", []string{"manager", "sops"}, "manager"},
		{"failon", []string{"fix", "failOn"}, "failOn"},
		{"cluser", []string{"cluster", "cluster"}, "cluster"},
		{"cp", []string{"cd"}, ""},
		{"tool", []string{"tool1", "tool2"}, ""},
		{"kustomize", []string{"helm"}, ""},
	} {
		if got, ok := suggest.Nearest(tc.word, tc.candidates); got != tc.want || ok != (tc.want != "") {
			t.Errorf("Nearest(%q, %q) = %q, %v; want %q", tc.word, tc.candidates, got, ok, tc.want)
		}
	}
}
