package profile

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
)

func read(text string) ([]Profile, error) {
	stream, err := manifest.Parse("profiles.yaml", text)
	if err != nil {
		return nil, err
	}
	return Read(stream.Resources()[0].Root())
}

func TestBuiltInProfilesAreValid(t *testing.T) {
	files, _ := fs.Glob(builtInFiles, "builtin/*")
	if len(files) != len(builtIn()) || len(files) == 0 {
		t.Fatalf("%d files give %d profiles", len(files), len(builtIn()))
	}
	for i, file := range files {
		text, _ := fs.ReadFile(builtInFiles, file)
		if _, err := read("- " + strings.ReplaceAll(string(text), "\n", "\n  ")); err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		head, whole := builtIn()[i].head, builtIn()[i].whole()
		if len(whole.Sources) == 0 || slices.ContainsFunc(whole.Sources, func(s string) bool { return !strings.HasPrefix(s, "https://") }) {
			t.Errorf("%s needs the addresses of its sources", file)
		}
		chosenBy := func(p *Profile) []any { return []any{p.Scope, p.Except, p.Holds, p.AnyImage, p.Recent} }
		if !reflect.DeepEqual(chosenBy(head), chosenBy(whole)) {
			t.Errorf("%s: all that chooses the profile must stand in its first paragraph", file)
		}
	}
}

func TestImagesFindTheirProfile(t *testing.T) {
	set := NewSet(nil, []image.Mirror{{From: "docker.io", To: "registry.example.com/hub"}})
	digest := "@sha256:" + strings.Repeat("0", 64)
	for name, want := range map[string]string{
		"nginx":                                    "nginx",
		"index.docker.io/library/nginx:1.27":       "nginx",
		"nginx" + digest:                           "nginx",
		"mirror.gcr.io/nginx:stable":               "nginx",
		"mirror.gcr.io/library/redis:7":            "redis-server",
		"public.ecr.aws/docker/library/redis:7":    "redis-server",
		"public.ecr.aws/bitnami/redis:7.2":         "run.sh",
		"bitnamilegacy/postgresql:16":              "run.sh",
		"registry.example.com/hub/library/mysql:8": "mysqld",
		"lscr.io/linuxserver/sonarr":               "init",
		"quay.io/prometheus/prometheus:v3.1.0":     "prometheus",

		"registry.example.com/team/nginx:1.27": "",
		"someone/nginx":                        "",
		"lscr.io/linuxserver/socket-proxy":     "",
		"prom/prometheus:v1.8.2":               "",
		"grafana/grafana:5.0.4":                "",
		"Not An Image":                         "",
	} {
		got := ""
		if p := set.OfImage(name, nil); p != nil {
			got = p.Programs[0]
		}
		if got != want {
			t.Errorf("%s has the profile of %q, want %q", name, got, want)
		}
	}
}

func TestATagClaimsOnlyWhatHoldsForAllThatItMayBe(t *testing.T) {
	own, err := read(`
- repositories: [registry.example.com/db]
  recent: "2"
  user: old
  workingDir: /debian
  variants:
    - {versions: [3..], user: new}
    - {tags: ["*alpine"], workingDir: /alpine}
  programs: [db]
  needs:
    - {writes: /always}
    - {writes: /until-1.4, versions: [..1.4]}
    - {writes: /from-1.4.2, versions: [1.4.2..]}
    - {writes: /from-3, versions: [3..]}
`)
	if err != nil {
		t.Fatal(err)
	}
	for tag, want := range map[string]string{
		":1.4.1":        "old /debian /always /until-1.4",
		":v1.4":         "old /debian /always /until-1.4 /from-1.4.2",
		":1":            "old /debian /always /from-1.4.2",
		":3.0.1-alpine": "new /alpine /always /from-1.4.2 /from-3",
		":alpine":       " /alpine /always /from-1.4.2",
		"":              " /debian /always /from-1.4.2",

		"@sha256:" + strings.Repeat("0", 64): "  /always /from-1.4.2",
	} {
		p := NewSet(own, nil).OfImage("registry.example.com/db"+tag, nil)
		got := []string{p.User, p.WorkingDir}
		for _, need := range p.Needs {
			got = append(got, string(need.Writes))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", tag, got, want)
		}
	}
}

func TestAUsersProfileReplacesTheBuiltInOneForItsTags(t *testing.T) {
	own, err := read(`[{repositories: [docker.io/library/nginx], versions: [1.27..1.28], user: "7"}]`)
	if err != nil {
		t.Fatal(err)
	}
	set := NewSet(own, nil)
	if p := set.OfImage("nginx:1.28.1", nil); p.User != "7" || len(p.Needs) > 0 {
		t.Errorf("within the range: user %q and %d needs", p.User, len(p.Needs))
	}
	if p := set.OfImage("nginx:1.29", nil); p.User != "root" {
		t.Errorf("past the range: user %q", p.User)
	}
}

func TestFaultyProfilesAreRefused(t *testing.T) {
	const head = "repositories: [docker.io/a/b], programs: [b], "
	for text, want := range map[string]string{
		"user: root":                                      "needs repositories",
		"repositories: [nginx]":                           "as docker.io/library/nginx",
		"repositories: [docker.io/a/b:1]":                 "without a tag",
		"repositories: [docker.io/a/b], needs: [{}]":      "must name the programs",
		head + "versions: [2..1]":                         "not a range",
		head + "versions: ['1.2']":                        "not a range",
		head + "versions: [1.x..]":                        "not a range",
		head + "tags: ['[^-]*']":                          "well-formed pattern",
		head + "recent: new":                              "not a version",
		head + "account: {name: b}":                       "needs a name and a uid",
		head + "dirs: {data: root 755}":                   "not an absolute path",
		head + "dirs: {/data: b 755}":                     "owned by root or",
		head + "dirs: {/data: root}":                      "neither an owner and a mode",
		head + "config: {syntax: toml}":                   "one of lines, nginx",
		head + "needs: [{writes: /a, makes: /b}]":         "just one of",
		head + "needs: [{write: /a}]":                     "writes",
		head + "needs: [{stepsDown: [CAP_SETUID]}]":       "a capability",
		head + "needs: [{writes: /a, when: {as: admin}}]": "one of root, confined, stranger",
		head + "needs: [{writes: /a, repair: {env: A}}]":  "NAME=value",
		head + "unless: {setting: [port]}":                "one of the profile's settings",
	} {
		if _, err := read("\n- {" + text + "}"); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "profiles.yaml:2") {
			t.Errorf("%s: got %v, want the line and %q", text, err, want)
		}
	}
}
