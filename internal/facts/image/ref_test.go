package image

import (
	"strings"
	"testing"
)

var (
	digest1 = "sha256:" + strings.Repeat("1", 64)
	digest2 = "sha256:" + strings.Repeat("2", 64)
)

func mustRef(t *testing.T, name string) Ref {
	t.Helper()
	ref, err := ParseRef(name)
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func TestParseRef(t *testing.T) {
	for name, want := range map[string]string{
		"alpine":                     "docker.io/library/alpine:latest",
		"index.docker.io/alpine:3":   "docker.io/library/alpine:3",
		"team/app:v1_2":              "docker.io/team/app:v1_2",
		"localhost/app":              "localhost/app:latest",
		"localhost:5000":             "docker.io/library/localhost:5000",
		"host:5000/a/b__c/d--e":      "host:5000/a/b__c/d--e:latest",
		"[::1]:5000/app:1":           "[::1]:5000/app:1",
		"app@" + digest1:             "docker.io/library/app@" + digest1,
		"quay.io/a/app:1@" + digest1: "quay.io/a/app:1@" + digest1,
	} {
		if got := mustRef(t, name); got.String() != want || mustRef(t, want) != got {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	for name, fault := range map[string]string{
		"": "repository", "App": "repository", "{{inputs.image}}": "repository", "a//b": "repository", "app\n": "repository",
		"https://host/app": "registry", "app:": "tag", "app:$(TAG)": "tag", "app@sha256:12": "digest", strings.Repeat("a", 256): "too long",
		"a..b/app": "registry", "app:" + strings.Repeat("1", 129): "tag", "app@" + digest1 + "1": "digest", strings.Repeat("a", 64): "id",
	} {
		if _, err := ParseRef(name); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%q gave %v, want a word on %q", name, err, fault)
		}
	}
}

func TestMirrored(t *testing.T) {
	mirrors := []Mirror{
		{From: "docker.io", To: "m.example/hub/"},
		{From: "docker.io/team", To: "m.example/team"},
		{From: "r.example", To: "r.example/cache"},
		{From: "quay.io/a/app", To: "m.example/app"},
	}
	for name, want := range map[string]string{
		"alpine:3":            "m.example/hub/library/alpine:3",
		"team/app:1":          "m.example/team/app:1",
		"teammate/app:1":      "m.example/hub/teammate/app:1",
		"quay.io/a/app:1":     "m.example/app:1",
		"quay.io/a/apple:1":   "quay.io/a/apple:1",
		"r.example/a:1":       "r.example/cache/a:1",
		"r.example/cache/a:1": "r.example/cache/a:1",
	} {
		if got := mustRef(t, name).Mirrored(mirrors).String(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	for _, m := range mirrors {
		if err := m.Validate(); err != nil {
			t.Error(err)
		}
	}
	for _, side := range []string{"", "hub", "https://m.example", "m.example/Hub", "m.example/app:1"} {
		if (Mirror{From: "docker.io", To: side}).Validate() == nil {
			t.Errorf("%q passed for a mirror", side)
		}
	}
}
