package registry

import (
	"debug/elf"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	inmemory "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/input/cache"
	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

// meddler answers a pull in the registry's place, or reports false.
type meddler func(w http.ResponseWriter, r *http.Request) bool

// newRun returns the source of another run of podmend.
type newRun func() *Source

var hasty = patience{answer: time.Minute, stall: time.Minute, pause: time.Millisecond, retryAfter: 5 * time.Second, helper: time.Minute}

// serve starts a registry on loopback, and returns sources that pause little and have no cache.
func serve(t *testing.T, meddle meddler) (source newRun, host string) {
	t.Helper()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	registry := inmemory.New(inmemory.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle == nil || !strings.HasPrefix(r.UserAgent(), "podmend") || !meddle(w, r) {
			registry.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return runs(hasty, nil), server.Listener.Addr().String()
}

func runs(p patience, c *cache.Cache) newRun {
	return func() *Source { return newSource(newRegistries(p), c) }
}

func want(t *testing.T, name string, arch ...string) Want {
	t.Helper()
	ref, err := image.ParseRef(name)
	if err != nil {
		t.Fatal(err)
	}
	return Want{Ref: ref, Arch: arch}
}

// asking stands in for manifests that reach the given paths in every image.
func asking(source newRun, paths ...string) *Locker {
	return &Locker{Source: source(), Judge: func(lock image.Lock) error {
		for _, e := range lock.Images {
			for _, facts := range e.Platforms {
				for _, path := range paths {
					facts.Stat(path)
				}
			}
		}
		return nil
	}}
}

func updateWith(t *testing.T, l *Locker, old image.Lock, wants ...Want) (image.Lock, []Result) {
	t.Helper()
	lock, results, err := l.Update(t.Context(), wants, old)
	if err != nil {
		t.Fatal(err)
	}
	return lock, results
}

func update(t *testing.T, source newRun, old image.Lock, wants ...Want) (image.Lock, []Result) {
	t.Helper()
	return updateWith(t, asking(source), old, wants...)
}

func arches(e image.Entry) (all []string) {
	for _, facts := range e.Platforms {
		all = append(all, facts.Arch)
	}
	return all
}

func TestPlatforms(t *testing.T) {
	source, host := serve(t, nil)
	on := func(platform string) v1.Image {
		return rt.Image(t, platform, v1.Config{}, rt.Layer(t, rt.Tar(t, rt.File("bin/app", 0o755, rt.ELF(elf.EM_AARCH64, "")))))
	}
	rt.Push(t, host+"/app:all", rt.Index(t, on("windows/amd64"), on("unknown/unknown"), on("linux/s390x"), on("linux/arm64"), on("linux/amd64"), on("linux/amd64/v3")))
	rt.Push(t, host+"/app:single", on("linux/s390x"))
	rt.Push(t, host+"/app:windows", on("windows/amd64"))
	for _, test := range []struct {
		tag          string
		nodes, wants []string
	}{
		{"all", []string{"amd64", "arm64"}, []string{"amd64", "arm64"}},
		{"all", []string{"arm64", "riscv64"}, []string{"arm64"}},
		{"all", []string{"riscv64"}, []string{"s390x"}},
		{"single", []string{"amd64"}, []string{"s390x"}},
		{"windows", []string{"amd64"}, nil},
	} {
		lock, results := update(t, source, image.Lock{}, want(t, host+"/app:"+test.tag, test.nodes...))
		if got := arches(lock.Images[0]); !slices.Equal(got, test.wants) || (results[0].Omitted != nil) != (got == nil) {
			t.Errorf("%s for %v: got %v (%v), want %v", test.tag, test.nodes, got, results[0].Omitted, test.wants)
		}
	}

	old, _ := update(t, source, image.Lock{}, want(t, host+"/app:all", "amd64"))
	lock, results := update(t, source, old, want(t, host+"/app:all", "amd64", "arm64"))
	if got := arches(lock.Images[0]); results[0].State != Narrow || len(got) != 2 {
		t.Errorf("for new nodes: got %v in state %d, want both platforms", got, results[0].State)
	}
}

func TestTheVariantIsTheOneThatContainerdPicks(t *testing.T) {
	source, host := serve(t, nil)
	for variants, picked := range map[string]string{
		"arm/v5 arm/v7 arm/v6": "arm/v7", "arm/v8 arm/v5 arm/v6": "arm/v6", "arm/v6 arm": "arm",
		"amd64/v3 amd64/v2 amd64": "amd64", "arm64/v9 aarch64/v8": "aarch64/v8", "amd64/v3": "amd64/v3",
	} {
		var images []v1.Image
		for variant := range strings.FieldsSeq(variants) {
			images = append(images, rt.Image(t, "linux/"+variant, v1.Config{User: variant}))
		}
		rt.Push(t, host+"/app:1", rt.Index(t, images...))
		lock, _ := update(t, source, image.Lock{}, want(t, host+"/app:1", "amd64", "arm", "arm64"))
		if e := lock.Images[0]; len(e.Builds) != 1 || !e.Index || len(e.Platforms) != 1 || e.Platforms[0].Config.User != picked {
			t.Errorf("of %s: got %+v, want %s", variants, e, picked)
		}
	}
}

func TestACrossBuildCountsForTheArchitectureOfItsCommand(t *testing.T) {
	source, host := serve(t, nil)
	layer := rt.Layer(t, rt.Tar(t, rt.File("bin/app", 0o755, rt.ELF(elf.EM_AARCH64, "")), rt.File("bin/own", 0o755, static)))
	for command, builds := range map[string]string{"app": "linux/amd64 linux/arm64", "/bin/own": "linux/amd64"} {
		rt.Push(t, host+"/app:1", rt.Image(t, "linux/amd64", v1.Config{Cmd: []string{command}}, layer))
		lock, _ := update(t, source, image.Lock{}, want(t, host+"/app:1", "arm64"))
		_, again := update(t, source, lock, want(t, host+"/app:1", "arm64"))
		if got := strings.Join(lock.Images[0].Builds, " "); got != builds || again[0].State != Current {
			t.Errorf("%s: got %s, and then %+v", command, got, again)
		}
	}
}

func TestALockedDigestIsNotAskedFor(t *testing.T) {
	var log requestLog
	source, host := serve(t, log.note)
	img := rt.Simple(t)
	digest, _ := img.Digest()
	rt.Push(t, host+"/app:1", img)
	wants := []Want{want(t, host+"/app:1", "amd64", "arm64"), want(t, host+"/app@"+digest.String(), "amd64", "arm64")}
	lock, _ := update(t, source, image.Lock{}, wants...)
	log.take()
	results, err := asking(source).Check(t.Context(), wants, lock)
	if got := log.take(); err != nil || results[0].State+results[1].State != Current || got != "GET /v2/, HEAD /v2/app/manifests/1" {
		t.Errorf("got %+v (%v) by %s", results, err, got)
	}
}

func TestALockRecordsAnAbsence(t *testing.T) {
	var gone atomic.Bool
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if gone.Load() && strings.HasSuffix(r.URL.Path, "/tags/list") {
			_, _ = io.WriteString(w, `{"tags": []}`)
			return true
		}
		return gone.Load() && strings.Contains(r.URL.Path, "/manifests/") && refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN")
	})
	app := want(t, host+"/app:1")
	var lock image.Lock
	step := func(name string, state State, absent image.Part, platforms int) {
		t.Helper()
		var results []Result
		lock, results = update(t, source, lock, app)
		if e := lock.Images[0]; results[0].State != state || results[0].Absent != (absent != "") || e.Absent != absent || len(e.Platforms) != platforms {
			t.Errorf("%s: got %+v and %+v", name, results[0], e)
		}
	}
	step("never pushed", Missing, image.Repository, 0)
	step("again", Current, image.Repository, 0)
	rt.Push(t, host+"/app:1", rt.Simple(t))
	step("pushed", Back, "", 1)
	gone.Store(true)
	step("deleted", Gone, image.Tag, 1)
}

func TestAnOlderEntryIsRenewed(t *testing.T) {
	source, host := serve(t, nil)
	rt.Push(t, host+"/app:1", rt.Simple(t))
	app := want(t, host+"/app:1", "amd64", "arm64")
	old, _ := update(t, source, image.Lock{}, app)
	old.Images[0].Published, old.Images[0].Platforms[0].Detailed = image.Published{}, false
	if lock, results := update(t, source, old, app); results[0].State != Older || !lock.Images[0].Detailed() {
		t.Errorf("got %+v and %+v", results, lock)
	}
}

func TestAPartialUpdateLosesNothing(t *testing.T) {
	source, host := serve(t, nil)
	app, other := want(t, host+"/app:1"), want(t, host+"/other:1")
	for _, w := range []Want{app, other} {
		rt.Push(t, w.Ref.String(), rt.Simple(t, rt.File("opt/a/x", 0o644, ""), rt.File("opt/b/x", 0o644, "")))
	}
	old, _ := updateWith(t, asking(source, "/opt/a/x"), image.Lock{}, app, other)
	partial := asking(source, "/opt/b/x")
	partial.Partial = true
	lock, _ := updateWith(t, partial, old, app)
	_, before := lock.Images[0].Platforms[0].Stat("/opt/a/x")
	_, now := lock.Images[0].Platforms[0].Stat("/opt/b/x")
	if len(lock.Images) != 2 || before != image.Present || now != image.Present {
		t.Errorf("got %d images, and files of presence %d and %d", len(lock.Images), before, now)
	}
}

func TestAnImageIsReadOnlyWhenItMustBe(t *testing.T) {
	var blobs atomic.Int32
	source, host := serve(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, "/blobs/") {
			blobs.Add(1)
		}
		return false
	})
	app := want(t, host+"/app:1")
	push := func(file string) { rt.Push(t, app.Ref.String(), rt.Index(t, rt.Simple(t, rt.File(file, 0o644, "")))) }
	var lock image.Lock
	step := func(name, path string, state State, presence image.Presence) {
		t.Helper()
		blobs.Store(0)
		checked, err := asking(source, path).Check(t.Context(), []Want{app}, lock)
		if err != nil || checked[0].State != state || blobs.Load() != 0 {
			t.Fatalf("%s: the check gave %+v (%v) and read %d blobs, want state %d and none", name, checked, err, blobs.Load(), state)
		}
		var results []Result
		lock, results = updateWith(t, asking(source, path), lock, app)
		if read := blobs.Load() > 0; results[0] != checked[0] || read != (state != Current) {
			t.Errorf("%s: the update gave %+v and read %d blobs", name, results, blobs.Load())
		}
		if _, got := lock.Images[0].Platforms[0].Stat(path); got != presence {
			t.Errorf("%s: the presence of %s is %d, want %d", name, path, got, presence)
		}
	}
	push("opt/a/x")
	step("new", "/opt", Missing, image.Present)
	step("again", "/opt", Current, image.Present)
	step("a path that the listing of / settles", "/srv/x", Current, image.Absent)
	step("a deeper path", "/opt/a/x", Narrow, image.Present)
	push("opt/b/x")
	step("moved", "/opt/a/x", Moved, image.Absent)
}

func TestFailuresAreToldApartAndLoseNothing(t *testing.T) {
	var status atomic.Int32
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		code := int(status.Load())
		if code == 0 || !strings.Contains(r.URL.Path, "/bad/") {
			return false
		}
		if code < 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(code)
		return true
	})
	for _, name := range []string{"/bad:1", "/good:1", "/unused:1"} {
		rt.Push(t, host+name, rt.Simple(t))
	}
	old, _ := update(t, source, image.Lock{}, want(t, host+"/bad:1"), want(t, host+"/unused:1"))
	for code, kind := range map[int32]string{401: "denied", 403: "denied", 404: "absent", 429: "rate limited", 503: "unreachable", -1: "unreachable"} {
		status.Store(code)
		for _, bad := range []string{"/bad:1", "/bad:2"} {
			lock, results := update(t, source, old, want(t, host+bad), want(t, host+"/good:1"))
			if err := results[0].Err; err == nil || !strings.HasPrefix(err.Error(), kind) || results[1].Err != nil {
				t.Errorf("status %d: got %+v, want %s for the first alone", code, results, kind)
			}
			_, kept := lock.Entry(old.Images[0].Ref)
			_, added := lock.Entry(results[1].Ref)
			if !kept || !added || len(lock.Images) != 2 {
				t.Errorf("status %d for %s: got %+v, want the old entry and the good image", code, bad, lock.Images)
			}
		}
	}
}

func TestTransientFaultsAreRetried(t *testing.T) {
	img := rt.Simple(t, rt.File("a", 0o644, ""))
	layers, _ := img.Layers()
	digest, _ := layers[0].Digest()
	blob, _ := layers[0].Compressed()
	content, _ := io.ReadAll(blob)
	half := func(w http.ResponseWriter) {
		_, _ = w.Write(content[:len(content)/2])
		_ = http.NewResponseController(w).Flush()
	}
	for name, test := range map[string]struct {
		path  string
		fault http.HandlerFunc
	}{
		"a rate limit":      {"/manifests/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }},
		"a bad gateway":     {digest.String(), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }},
		"a broken download": {digest.String(), func(w http.ResponseWriter, _ *http.Request) { half(w); panic(http.ErrAbortHandler) }},
		"a drip": {digest.String(), func(w http.ResponseWriter, r *http.Request) {
			// A gzip header whose file name has no end.
			for text := "\x1f\x8b\x08\x08\x00\x00\x00\x00\x00\x00"; r.Context().Err() == nil; text = "a" {
				_, _ = io.WriteString(w, text)
				_ = http.NewResponseController(w).Flush()
				time.Sleep(200 * time.Millisecond)
			}
		}},
		"a stall": {digest.String(), func(w http.ResponseWriter, r *http.Request) { half(w); <-r.Context().Done() }},
	} {
		t.Run(name, func(t *testing.T) {
			var failed atomic.Bool
			_, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
				if !strings.Contains(r.URL.Path, test.path) || failed.Swap(true) {
					return false
				}
				test.fault(w, r)
				return true
			})
			rt.Push(t, host+"/app:1", img)
			p := hasty
			p.stall = 2 * time.Second
			source := runs(p, nil)
			if lock, results := update(t, source, image.Lock{}, want(t, host+"/app:1")); !failed.Load() || len(lock.Images) != 1 {
				t.Errorf("got %+v, want the image after one fault", results)
			}
		})
	}
}

func TestALayerMustMatchItsDigest(t *testing.T) {
	other, _ := rt.Layer(t, rt.Tar(t, rt.File("b", 0o644, ""))).Compressed()
	content, _ := io.ReadAll(other)
	layer := rt.Layer(t, rt.Tar(t, rt.File("a", 0o644, "")))
	digest, _ := layer.Digest()
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, digest.String()) {
			return false
		}
		_ = http.NewResponseController(w).Flush() // no Content-Length gives it away
		_, _ = w.Write(content)
		return true
	})
	rt.Push(t, host+"/app:1", rt.Image(t, "linux/amd64", v1.Config{}, layer))
	if lock, results := update(t, source, image.Lock{}, want(t, host+"/app:1")); results[0].Err == nil || len(lock.Images) > 0 {
		t.Errorf("got %+v, want a refusal", results)
	}
}

func TestMirrorsAndDigests(t *testing.T) {
	source, host := serve(t, nil)
	first, second := rt.Simple(t, rt.Dir("first", 0o755)), rt.Simple(t, rt.Dir("second", 0o755))
	digest, _ := first.Digest()
	rt.Push(t, host+"/origin/both:1", second)
	rt.Push(t, host+"/mirror/both:1", first)
	rt.Push(t, host+"/origin/only:1", first)
	rt.Push(t, host+"/origin/only:2", second)
	for _, name := range []string{"both:1", "only:1", "only@" + digest.String(), "only:2@" + digest.String()} {
		w := want(t, host+"/origin/"+name)
		w.Mirrors = []image.Mirror{{From: host + "/origin", To: host + "/mirror"}}
		lock, results := update(t, source, image.Lock{}, w)
		if e, _ := lock.Entry(w.Ref); e.Digest != digest.String() {
			t.Errorf("%s: got %+v and %+v, want the first image under the pod's name", name, lock, results)
		}
	}
}

func TestLayout(t *testing.T) {
	img := rt.Simple(t, rt.Dir("a", 0o755))
	digest, _ := img.Digest()
	source, err := Layout(rt.Layout(t, map[string]v1.Image{"app:1": img}))
	if err != nil {
		t.Fatal(err)
	}
	lock, results := update(t, func() *Source { return source }, image.Lock{}, want(t, "docker.io/library/app:1"), want(t, "app@"+digest.String()), want(t, "app:2"))
	if len(lock.Images) != 2 || results[2].Err == nil || !strings.HasPrefix(results[2].Err.Error(), "absent") {
		t.Errorf("got %+v, want two images and an absent one", results)
	}
	if _, err := Layout(t.TempDir()); err == nil {
		t.Error("an empty folder passed for a layout")
	}
}
