package registry

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/compression"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

// requestLog is a meddler that only listens.
type requestLog struct {
	mu   sync.Mutex
	seen []string
}

func (l *requestLog) note(_ http.ResponseWriter, r *http.Request) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen = append(l.seen, r.Method+" "+r.URL.Path)
	return false
}

// take returns the requests since its last call, sorted.
func (l *requestLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() { l.seen = nil }()
	return strings.Join(slices.Sorted(slices.Values(l.seen)), ", ")
}

// refuse answers as a registry does, or without a code as any server would.
func refuse(w http.ResponseWriter, status int, code string) bool {
	if w.WriteHeader(status); code != "" {
		fmt.Fprintf(w, `{"errors": [{"code": %q}]}`, code)
	}
	return true
}

func openCache(tb testing.TB) *cache.Cache {
	tb.Helper()
	tb.Setenv("PODMEND_CACHE", tb.TempDir())
	c, err := cache.Open()
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func withCache(t *testing.T) newRun {
	t.Helper()
	return runs(hasty, openCache(t))
}

func pullOne(t *testing.T, source newRun, w Want) *Pulled {
	t.Helper()
	return source().Pull(t.Context(), []Want{w})[0]
}

// outcome puts a pull into words.
func outcome(p *Pulled) string {
	var words []string
	add := func(when bool, word string) {
		if when {
			words = append(words, word)
		}
	}
	if e := p.Entry; e != nil {
		add(len(e.Platforms) > 0, "read")
		add(e.Private, "private")
		add(e.Absent != "", "no "+string(e.Absent))
		add(e.Nearest != "", "but "+e.Nearest)
		add(!e.Fresh, "perhaps")
	}
	add(p.Err != nil, string(FailureOf(p.Err)))
	return strings.Join(words, " ")
}

func TestASharedLayerIsDownloadedOnceAndAWarmRunAsksOnceForEachTag(t *testing.T) {
	var log requestLog
	_, host := serve(t, log.note)
	source := withCache(t)
	base := rt.Layer(t, rt.Tar(t, rt.File("bin/\xff", 0o755, static), rt.File("etc/passwd", 0o644, "app:x:7:7::/:\n"), rt.File("start", 0o755, "#!/bin/sh\n")))
	baseDigest, _ := base.Digest()
	var wants []Want
	warm := []string{"GET /v2/"}
	for i := range 20 {
		name := "app" + strconv.Itoa(i)
		own := rt.Layer(t, rt.Tar(t, rt.File("bin/"+name, 0o755, "")))
		layers := [][]v1.Layer{{base, own}, {own, base}}[i%2]
		index := rt.Index(t, rt.Image(t, "linux/amd64", v1.Config{}, layers...))
		rt.Push(t, host+"/"+name+":1", index)
		digest, _ := index.Digest()
		wants = append(wants, want(t, host+"/"+name+":1"), want(t, host+"/"+name+":2@"+digest.String()))
		warm = append(warm, "HEAD /v2/"+name+"/manifests/1")
	}
	slices.Sort(warm)
	run := func() string {
		for i, p := range source().Pull(t.Context(), wants) {
			if outcome(p) != "read" {
				t.Fatalf("got %+v", p)
			}
			facts := p.Entry.Platforms[0]
			names, _ := facts.List("/bin")
			_, script := facts.Script("/start")
			if _, user := facts.User("app"); !reflect.DeepEqual(names, []string{"app" + strconv.Itoa(i/2), "\xff"}) || user != image.Present || !script {
				t.Fatalf("%s has %q, a user of presence %d, and a script: %v", p.Ref, names, user, script)
			}
		}
		return log.take()
	}
	if got := strings.Count(run(), baseDigest.String()); got != 1 {
		t.Errorf("the base was asked for %d times", got)
	}
	if got := run(); got != strings.Join(warm, ", ") {
		t.Errorf("a warm run asked %s", got)
	}

	entries, _ := filepath.Glob(filepath.Join(os.Getenv("PODMEND_CACHE"), "*", "*"))
	for _, path := range entries {
		if err := os.Truncate(path, 40); err != nil {
			t.Fatal(err)
		}
	}
	if got := strings.Count(run(), baseDigest.String()); got != 1 {
		t.Errorf("after damage to the cache, the base was asked for %d times", got)
	}
}

func TestAWarmRunAsksWhetherATagHasMoved(t *testing.T) {
	var current atomic.Value
	var unmoved atomic.Int32
	_, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("If-None-Match") != current.Load() {
			return false
		}
		unmoved.Add(1)
		return refuse(w, http.StatusNotModified, "")
	})
	source := withCache(t)
	for _, name := range []string{"first", "second"} {
		index := rt.Index(t, rt.Simple(t, rt.Dir(name, 0o755)))
		digest, _ := index.Digest()
		rt.Push(t, host+"/app:1", index)
		current.Store(strconv.Quote(digest.String()))
		for run := range 2 {
			p := pullOne(t, source, want(t, host+"/app:1"))
			if outcome(p) != "read" || p.Entry.Digest != digest.String() || !p.Entry.Index || int(unmoved.Swap(0)) != run {
				t.Fatalf("run %d of the %s image: got %+v", run, name, p)
			}
		}
	}
}

func TestTheCacheStandsInForARegistryThatFails(t *testing.T) {
	var status atomic.Int32
	_, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if status.Load() < 0 {
			<-r.Context().Done()
		}
		return status.Load() > 0 && refuse(w, int(status.Load()), "")
	})
	source := withCache(t)
	rt.Push(t, host+"/app:1", rt.Simple(t))
	pullOne(t, source, want(t, host+"/app:1"))
	for code, failure := range map[int32]Failure{200: unreadable, 403: denied, 404: absent, 429: rateLimited, 502: unreachable, -1: timedOut} {
		status.Store(code)
		ctx, cancel := context.WithTimeout(t.Context(), map[bool]time.Duration{true: 50 * time.Millisecond, false: time.Minute}[code < 0])
		pulled := source().Pull(ctx, []Want{want(t, host+"/app:1"), want(t, host+"/app:2")})
		cancel()
		if cached, other := outcome(pulled[0]), outcome(pulled[1]); cached != "read perhaps "+string(failure) || other != string(failure) {
			t.Errorf("status %d: got %q and %q", code, cached, other)
		}
	}
}

func TestAMovedTagIsNeverJudgedByItsOldImage(t *testing.T) {
	var broken atomic.Bool
	_, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		return broken.Load() && strings.Contains(r.URL.Path, "/blobs/") && refuse(w, http.StatusBadGateway, "")
	})
	source := withCache(t)
	rt.Push(t, host+"/app:1", rt.Simple(t))
	pullOne(t, source, want(t, host+"/app:1"))
	rt.Push(t, host+"/app:1", rt.Simple(t, rt.Dir("new", 0o755)))
	broken.Store(true)
	if got := outcome(pullOne(t, source, want(t, host+"/app:1"))); got != "unreachable" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheRegistrysOwnWordProvesAnAbsence(t *testing.T) {
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		return strings.Contains(r.URL.Path, "/proxied/") && refuse(w, http.StatusNotFound, "") ||
			strings.Contains(r.URL.Path, "/closed/") && refuse(w, http.StatusForbidden, "DENIED") ||
			strings.Contains(r.URL.Path, "/listed/manifests/") && refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN")
	})
	rt.Push(t, host+"/listed:1", rt.Simple(t))
	rt.Push(t, host+"/team/app:2.6.0", rt.Simple(t))
	for _, test := range []struct{ name, mirror, want string }{
		{"team/app:v2.6.0", "", "no tag but 2.6.0"},
		{"team/app@sha256:" + strings.Repeat("1", 64), "", "no digest"},
		{"team/ap:2.6.0", "", "no repository"},
		{"proxied/app:1", "", "absent"},
		{"closed/app:1", "", "denied"},
		{"listed:1", "", "absent"},
		{"listed:2", "", "no tag"},
		{"team/app:9", "mirror", "no tag"},
		{"team/app:9", "closed", "absent"},
		{"mirror/app:9", "mirror", "absent"},
	} {
		w := want(t, host+"/"+test.name)
		if test.mirror != "" {
			w.Mirrors = []image.Mirror{{From: host + "/team", To: host + "/" + test.mirror}}
		}
		if got := outcome(pullOne(t, source, w)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestOneRegistryCannotPlantFactsAboutAnother(t *testing.T) {
	layer := rt.Layer(t, rt.Tar(t, rt.File("true", 0o644, "")))
	img := rt.Image(t, "linux/amd64", v1.Config{}, layer)
	manifestDigest, _ := img.Digest()
	layerDigest, _ := layer.Digest()
	other, _ := rt.Simple(t).RawManifest()
	zstd, _ := rt.Layer(t, rt.Tar(t, rt.File("false", 0o644, "")), tarball.WithCompression(compression.ZStd)).Compressed()
	compressed, _ := io.ReadAll(zstd)
	for name, lie := range map[string]struct {
		digest v1.Hash
		body   []byte
	}{
		"a manifest of schema 1": {manifestDigest, other},
		"an archive":             {layerDigest, rt.Tar(t, rt.File("false", 0o644, ""))},
		"zstd":                   {layerDigest, compressed},
		"a layer past a limit":   {layerDigest, rt.Tar(t, rt.File(strings.Repeat("d/", 5000)+"f", 0o644, strings.Repeat("x", 1<<20)))},
	} {
		_, honest := serve(t, nil)
		var lied atomic.Bool
		_, liar := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasSuffix(r.URL.Path, lie.digest.String()) {
				return false
			}
			lied.Store(true)
			w.Header().Set("Content-Type", string(types.DockerManifestSchema1Signed))
			w.Header().Set("Docker-Content-Digest", lie.digest.String())
			_, _ = w.Write(lie.body)
			return true
		})
		source := withCache(t)
		rt.Push(t, honest+"/app:1", img)
		rt.Push(t, liar+"/app:1", img)
		pullOne(t, source, want(t, liar+"/app:1"))
		p := pullOne(t, source, want(t, honest+"/app:1"))
		if outcome(p) != "read" || !lied.Load() {
			t.Fatalf("after %s: got %+v", name, p)
		}
		if _, presence := p.Entry.Platforms[0].Stat("/true"); presence != image.Present {
			t.Errorf("after %s, the image's file is of presence %d", name, presence)
		}
	}
}
