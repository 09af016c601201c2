package image

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/distribution/reference"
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

// agreesWithKubelet reports whether the name is valid.
func agreesWithKubelet(t *testing.T, name string) bool {
	t.Helper()
	ours, err := ParseRef(name)
	theirs, want := reference.ParseNormalizedNamed(name)
	if (err == nil) != (want == nil) {
		t.Fatalf("%q gives %v, and in the kubelet's library %v", name, err, want)
	}
	if err == nil && ours.Name() != theirs.Name() {
		t.Fatalf("%q names %s, and in the kubelet's library %s", name, ours.Name(), theirs.Name())
	}
	return err == nil
}

func TestNamesAreReadAsTheKubeletDoes(t *testing.T) {
	hex := strings.Repeat("a1", 32)
	parts := []string{
		"a", "a", "b0", "B", "/", "/", ".", ":", ":5000", "_", "__", "-", "--", "@", " ", "\n", "é", "[::1]", "localhost", "docker.io", "index.docker.io/",
		hex, "@sha256:" + hex, "@sha512:" + hex + hex, "@md5:" + hex, strings.Repeat("x", 123), strings.Repeat("x", 127),
	}
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		var name strings.Builder
		for range 1 + random.IntN(7) {
			name.WriteString(parts[random.IntN(len(parts))])
		}
		if agreesWithKubelet(t, name.String()) {
			valid++
		}
	}
	if valid < 1000 {
		t.Errorf("only %d names were valid", valid)
	}
}

func FuzzParseRef(f *testing.F) {
	for _, name := range []string{"alpine", "my_team.a/b:1", "[::1]:5000/a__b/c--d:V_1.x@sha256:" + strings.Repeat("0", 64), "Host/a"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) { agreesWithKubelet(t, name) })
}
