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
		{"prot", []string{"port", "path"}, "port"},
		{"cp", []string{"cd"}, ""},
		{"tool", []string{"tool1", "tool2"}, ""},
		{"kustomize", []string{"helm"}, ""},
	} {
		if got, ok := suggest.Nearest(tc.word, tc.candidates); got != tc.want || ok != (tc.want != "") {
			t.Errorf("Nearest(%q, %q) = %q, %v; want %q", tc.word, tc.candidates, got, ok, tc.want)
		}
	}
}

func TestRelated(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"app-config", "config"}: true, {"conf", "nginx-config"}: true, {"DB_PASWORD", "password"}: true,
		{"accounts", "runtime-state"}: false, {"db-user", "db-password"}: false,
	} {
		if got := suggest.Related(pair[0], pair[1]); got != want {
			t.Errorf("Related(%q, %q) = %v", pair[0], pair[1], got)
		}
	}
}

func TestPrefixed(t *testing.T) {
	candidates := []string{"shop-manager", "exporter", "a-agent", "b-agent", "webserver"}
	for word, want := range map[string]string{"manager": "shop-manager", "node_exporter": "exporter", "agent": "", "server": "", "shop": ""} {
		if got, ok := suggest.Prefixed(word, candidates); got != want || ok != (want != "") {
			t.Errorf("Prefixed(%q) = %q, %v, want %q", word, got, ok, want)
		}
	}
}
