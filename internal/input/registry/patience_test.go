package registry

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

func TestRedirectsInACircleEnd(t *testing.T) {
	var asked atomic.Int32
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/v2/" || asked.Add(1) > 10*maxRedirects {
			return false
		}
		http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
		return true
	})
	if got := outcome(pullOne(t, source, want(t, host+"/app:1"))); got != "unreachable" {
		t.Errorf("got %q after %d requests", got, asked.Load())
	}
}

func TestABaseThatBreaksOffIsNotTriedForEachImage(t *testing.T) {
	base := rt.Layer(t, rt.Tar(t, rt.Dir("base", 0o755)))
	digest, _ := base.Digest()
	var asked atomic.Int32
	source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, digest.String()) {
			return false
		}
		asked.Add(1)
		w.Header().Set("Content-Length", "100")
		return true
	})
	var wants []Want
	for i := range 5 {
		name := host + "/app" + strconv.Itoa(i) + ":1"
		rt.Push(t, name, rt.Image(t, "linux/amd64", v1.Config{}, base))
		wants = append(wants, want(t, name))
	}
	for _, p := range source().Pull(t.Context(), wants) {
		if p.Entry != nil || p.Err == nil {
			t.Errorf("got %+v", p)
		}
	}
	if asked.Load() != layerTries {
		t.Errorf("it was asked for %d times", asked.Load())
	}
}

func TestNoLookupWaitsForALayerOrForAnotherRegistry(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hangOn := func(path string) meddler {
		return func(_ http.ResponseWriter, r *http.Request) bool {
			if strings.Contains(r.URL.Path, path) {
				<-r.Context().Done()
			}
			return false
		}
	}
	const many = 2 * lookupsAtOnce
	var lookups atomic.Int32
	_, silent := serve(t, hangOn("/manifests/"))
	source, slow := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodHead && lookups.Add(1) == many {
			cancel()
		}
		return hangOn("/blobs/")(w, r)
	})
	var wants []Want
	for _, host := range []string{silent, slow} {
		for i := range many {
			rt.Push(t, host+"/app:"+strconv.Itoa(i), rt.Simple(t))
			wants = append(wants, want(t, host+"/app:"+strconv.Itoa(i)))
		}
	}
	for _, p := range source().Pull(ctx, wants) {
		if p.Err == nil || strings.Contains(p.Err.Error(), errSilent.Error()) {
			t.Fatalf("%s ended before all were looked up: %v", p.Ref, p.Err)
		}
	}
}

func TestRetryAfterIsHeededWithinABound(t *testing.T) {
	for header, wanted := range map[string]string{
		"1": "read", "3600": "rate limited", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): "rate limited",
	} {
		var refusedAt atomic.Pointer[time.Time]
		source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/v2/" && refusedAt.CompareAndSwap(nil, new(time.Now())) {
				w.Header().Set("Retry-After", header)
				return refuse(w, http.StatusTooManyRequests, "")
			}
			if at := refusedAt.Load(); at != nil && time.Since(*at) < time.Second {
				t.Errorf("Retry-After: %s was not heeded", header)
			}
			return false
		})
		rt.Push(t, host+"/app:1", rt.Simple(t))
		if got := outcome(pullOne(t, source, want(t, host+"/app:1"))); got != wanted {
			t.Errorf("Retry-After: %s gave %q", header, got)
		}
	}
}

func TestASilentRegistryIsGivenUp(t *testing.T) {
	var asked atomic.Int32
	_, host := serve(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/v2/" {
			asked.Add(1)
			<-r.Context().Done()
		}
		return false
	})
	var wants []Want
	for i := range 200 {
		wants = append(wants, want(t, host+"/app:"+strconv.Itoa(i)))
	}
	p := hasty
	p.answer = 300 * time.Millisecond
	for _, pulled := range runs(p, nil)().Pull(t.Context(), wants) {
		if outcome(pulled) != "unreachable" || !strings.Contains(pulled.Err.Error(), "sent nothing") {
			t.Fatalf("got %v", pulled.Err)
		}
	}
	if got := asked.Load(); got > hopelessAfter+imagesAtOnce {
		t.Errorf("it was asked %d times", got)
	}
}
