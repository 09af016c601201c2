package registry

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
)

// tokenService makes a registry hand out tokens, and hide the repositories that start with private from those without a login.
func tokenService(hidden int) meddler {
	return func(w http.ResponseWriter, r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		switch token := r.Header.Get("Authorization"); {
		case r.URL.Path == "/token" && user != "" && password != "right":
			return refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"token": "of-%s"}`, user)
			return true
		case token == "":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token"`)
			return refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
		default:
			return strings.HasPrefix(r.URL.Path, "/v2/private") && token != "Bearer of-me" && refuse(w, hidden, "NAME_UNKNOWN")
		}
	}
}

func logIn(t *testing.T, host, password string) {
	t.Helper()
	writeToDockerFolder(t, "config.json", fmt.Sprintf(`{"auths": {%q: {"username": "me", "password": %q}}}`, host, password))
}

func useHelper(t *testing.T, host, script string) {
	t.Helper()
	t.Setenv("PATH", os.Getenv("DOCKER_CONFIG")+string(os.PathListSeparator)+os.Getenv("PATH"))
	writeToDockerFolder(t, "config.json", fmt.Sprintf(`{"credHelpers": {%q: "test"}}`, host))
	writeToDockerFolder(t, "docker-credential-test", script)
}

func writeToDockerFolder(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), name), []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestAnImageThatNeededTheLoginIsPrivate(t *testing.T) {
	for _, test := range []struct {
		hidden                   int
		password                 string
		public, private, missing string
	}{
		{http.StatusForbidden, "", "read", "denied", "no repository perhaps"},
		{http.StatusNotFound, "", "read", "no repository perhaps", "no repository perhaps"},
		{http.StatusForbidden, "wrong", "read", "denied", "denied"},
		{http.StatusForbidden, "right", "read", "read private", "no repository"},
		{http.StatusNotFound, "right", "read", "read private", "no repository"},
	} {
		source, host := serve(t, tokenService(test.hidden))
		rt.Push(t, host+"/public:1", rt.Simple(t))
		rt.Push(t, host+"/private:1", rt.Simple(t, rt.Dir("own", 0o755)))
		if test.password != "" {
			logIn(t, host, test.password)
		}
		for name, wanted := range map[string]string{"public": test.public, "private": test.private, "missing": test.missing} {
			if got := outcome(pullOne(t, source, want(t, host+"/"+name+":1"))); got != wanted {
				t.Errorf("%s with %d and the password %q: got %q, want %q", name, test.hidden, test.password, got, wanted)
			}
		}
	}
}

func TestAPrivateImageIsAskedForOnceAndMayTurnPublic(t *testing.T) {
	var log requestLog
	var public atomic.Bool
	_, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		return log.note(w, r) || !public.Load() && tokenService(http.StatusForbidden)(w, r)
	})
	source, app := withCache(t), want(t, host+"/private:1")
	rt.Push(t, app.Ref.String(), rt.Simple(t))
	logIn(t, host, "right")
	pullOne(t, source, app)
	log.take()
	if got, asked := outcome(pullOne(t, source, app)), log.take(); got != "read private" || strings.Count(asked, "/manifests/") != 1 {
		t.Errorf("got %q by %s", got, asked)
	}
	public.Store(true)
	if now, err := newRegistries(hasty).resolve(t.Context(), app.Ref, target{Refused: time.Now().Add(-privateFor)}); err != nil || !now.Refused.IsZero() {
		t.Errorf("a day later: got %+v (%v)", now, err)
	}
}

func TestALoginHelpsAgainstAnyRefusalButOnlySomeMakeAnImagePrivate(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusBadRequest, http.StatusTooManyRequests} {
		source, host := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
			_, _, loggedIn := r.BasicAuth()
			if loggedIn || r.URL.Path == "/v2/" {
				return false
			}
			w.Header().Set("Retry-After", "3600")
			return refuse(w, status, "")
		})
		rt.Push(t, host+"/app:1", rt.Simple(t))
		logIn(t, host, "right")
		if got := outcome(pullOne(t, source, want(t, host+"/app:1"))); got != "read" {
			t.Errorf("status %d: got %q", status, got)
		}
	}
}

func TestACredentialHelperRunsOnceForARegistry(t *testing.T) {
	source, host := serve(t, tokenService(http.StatusForbidden))
	useHelper(t, host, `#!/bin/sh
cat >>"$DOCKER_CONFIG/asked"
echo '{"Username": "me", "Secret": "right"}'
`)
	wants := []Want{want(t, host+"/private-a:1"), want(t, host+"/private-b:1")}
	for _, w := range wants {
		rt.Push(t, w.Ref.String(), rt.Simple(t))
	}
	for _, p := range source().Pull(t.Context(), wants) {
		if outcome(p) != "read private" {
			t.Errorf("got %+v", p)
		}
	}
	if asked, err := os.ReadFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "asked")); string(asked) != host {
		t.Errorf("it was asked for %q (%v)", asked, err)
	}
}

func TestAHelperThatHangsIsGivenUp(t *testing.T) {
	_, host := serve(t, tokenService(http.StatusForbidden))
	// It ends with the test, which removes the folder.
	useHelper(t, host, "#!/bin/sh\nwhile [ -d \"$DOCKER_CONFIG\" ]; do sleep 0.1; done\n")
	p := hasty
	p.helper = 100 * time.Millisecond
	for name, wanted := range map[string]string{"public": "read", "private": "denied"} {
		rt.Push(t, host+"/"+name+":1", rt.Simple(t))
		if got := outcome(pullOne(t, runs(p, nil), want(t, host+"/"+name+":1"))); got != wanted {
			t.Errorf("%s: got %q, want %q", name, got, wanted)
		}
	}
}

func TestALoginMayBeForOneRepository(t *testing.T) {
	source, host := serve(t, tokenService(http.StatusForbidden))
	rt.Push(t, host+"/private:1", rt.Simple(t))
	for _, helpers := range []string{`{}`, `{"other.example.com": "test"}`} {
		writeToDockerFolder(t, "config.json", fmt.Sprintf(`{"credHelpers": %s, "auths": {
			%q: {"username": "me", "password": "wrong"}, %q: {"username": "me", "password": "right"}}}`, helpers, host, host+"/private"))
		if got := outcome(pullOne(t, source, want(t, host+"/private:1"))); got != "read private" {
			t.Errorf("with the helpers %s: got %q", helpers, got)
		}
	}
}
