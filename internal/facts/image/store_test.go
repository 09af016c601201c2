package image

import (
	"strings"
	"testing"
)

// verdict puts a lookup into words: the user of the facts tells their source.
func verdict(found Image) string {
	words := []string{"unknown"}
	if len(found.Platforms) > 0 {
		words[0] = found.Platforms[0].Config.User
	}
	if found.Floating {
		words = append(words, "floating")
	}
	if found.Stale {
		words = append(words, "stale")
	}
	return strings.Join(words, " ")
}

func TestLookup(t *testing.T) {
	entry := func(name, digest, source string) string {
		return `name: "` + name + `", digest: "` + digest + `", config: {user: ` + source + `}`
	}
	store := NewStore(
		lockOf(t, entry("team/app:1", "", "configured"), entry("team/own", "", "configured")).Images,
		[]Lock{
			lockOf(t,
				entry("team/app:1", digest1, "locked"), entry("team/app:2", digest1, "locked"), entry("team/app:3@"+digest2, "", "pinned"),
				entry("team/app:main-amd64", digest1, "locked"), entry("team/torn:1", digest1, "locked"),
				entry("m.example/hub/team/far:1", digest1, "locked"), entry("alpine:3.20", digest1, "locked")),
			lockOf(t, entry("team/app:2", digest1, "locked"), entry("team/torn:1", digest2, "locked")),
		},
		[]Mirror{{From: "docker.io", To: "m.example/hub"}})
	for name, want := range map[string]string{
		"team/app:1":                     "configured",
		"team/app:1@" + digest2:          "configured",
		"team/own":                       "configured",
		"docker.io/team/app:2":           "locked",
		"team/app@" + digest1:            "locked",
		"team/app:2@" + digest2:          "pinned",
		"team/app:3":                     "unknown stale",
		"team/app:main-amd64":            "locked floating",
		"team/app:main-amd64@" + digest1: "locked",
		"team/far:1@" + digest2:          "unknown stale",
		"team/torn:1":                    "unknown",
		"team/far:1":                     "locked",
		"m.example/hub/team/app:2":       "locked",
		"m.example/hub/team/app:4":       "unknown stale",
		"m.example/hub/alpine:3.20":      "locked",
		"m.example/team/app:2":           "unknown",
		"team/other:1":                   "unknown",
		"{{image}}":                      "unknown",
	} {
		if got := verdict(store.Lookup(name)); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if found := store.Lookup("m.example/hub/library/alpine:3.19"); len(found.Platforms) != 1 || found.Stale {
		t.Errorf("a tag of the catalog gave %+v", found)
	}
	if got := store.Downloader(); got != "m.example/hub/library/"+catalogDownloader {
		t.Errorf("the downloader is %s", got)
	}
}

func TestWhatWasPulledRanksBetweenLocksAndTheCatalog(t *testing.T) {
	locked := lockOf(t, `name: "team/app:1", config: {user: locked}`, `name: "team/app:2", absent: tag`, `name: "team/app:3", absent: tag`)
	pulled := Lock{Pulled: true}
	for _, name := range []string{"team/app:1", "team/app:2", "alpine:3.20", "team/app:main", "team/app:cached"} {
		pulled.Images = append(pulled.Images, Entry{Ref: mustRef(t, name), Fresh: name != "team/app:cached", Platforms: []*Facts{{Config: &Config{User: "pulled"}}}})
	}
	store := NewStore(nil, []Lock{pulled, locked}, nil)
	for name, want := range map[string]string{
		"team/app:1": "locked", "team/app:2": "pulled", "team/app:3": "unknown", "alpine:3.20": "pulled", "team/app:main": "pulled", "team/app:cached": "pulled floating",
	} {
		found := store.Lookup(name)
		if got := verdict(found); got != want || (found.Absent != "") != (want == "unknown") || store.Describes(mustRef(t, name)) != (want == "locked") {
			t.Errorf("%s is %s (%+v), want %s", name, got, found.Published, want)
		}
	}
}

func TestTheCatalogDatesALockedBusyBox(t *testing.T) {
	lock := lockOf(t, `name: "busybox:1.35.0", tools: {shell: ash}`, `name: "busybox:1.36.1", tools: {shell: ash, busybox: 1.2.3}`)
	store := NewStore(nil, []Lock{lock}, nil)
	for name, want := range map[string]string{"busybox:1.35.0": "1.35.0", "busybox:1.36.1": "1.2.3"} {
		if got := store.Lookup(name).Platforms[0].Tools.BusyBox; got != want {
			t.Errorf("%s has BusyBox %q, want %s", name, got, want)
		}
	}
	if got := lock.Images[0].Platforms[0].Tools.BusyBox; got != "" {
		t.Errorf("the lock itself now says %s", got)
	}
}

func TestLocksMerge(t *testing.T) {
	files := func(text string) string { return `files: "` + text + `"` }
	for name, test := range map[string]struct{ a, b, want string }{
		"other directories":     {files(`/a\nfile: x`), files(`/b`), "/\n  dir: a b\n/a\n  file: x\n"},
		"a name gets its facts": {files(`/ complete\nmaybe: a b`), files(`/\nfile: a`), "/ complete\n  file: a\n  maybe: b\n"},
		"a name is ruled out":   {files(`/ complete`), files(`/\nmaybe: a`), "/ complete\n"},
		"one knows no files":    {"config: {}", files(`/a`), "/\n  dir: a\n"},
		"an older lock":         {"config: {}, " + files(`/\nelf: a`), "config: {ports: [80]}, " + files(`/\nelf caps=KILL: a`), "/\n  elf caps=KILL: a\n"},
		"present and absent":    {files(`/ complete`), files(`/a`), "conflict"},
		"two descriptions":      {files(`/\nfile: a`), files(`/\nexec: a`), "conflict"},
		"two configs":           {"config: {user: a}", "config: {user: b}", "conflict"},
		"two shells":            {"tools: {shell: ash}", "tools: {shell: dash}", "conflict"},
		"all platforms and one": {"config: {}", "platforms: [{arch: arm}]", "conflict"},
	} {
		a, b := lockOf(t, "name: app, "+test.a), lockOf(t, "name: app, "+test.b)
		for _, locks := range [][]Lock{{a, b}, {b, a}} {
			got := "conflict"
			if found := NewStore(nil, locks, nil).Lookup("app"); len(found.Platforms) > 0 {
				got = listing(found.Platforms[0].Files.statements())
			}
			if got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
	}
	both := []Lock{lockOf(t, "name: app, platforms: [{arch: arm64}]"), lockOf(t, "name: app, platforms: [{arch: amd64}]")}
	if got := NewStore(nil, both, nil).Lookup("app").Platforms; len(got) != 2 || got[0].Arch != "amd64" {
		t.Errorf("two platforms gave %+v", got)
	}
}
