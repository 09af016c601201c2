package chart

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/podmend/podmend/internal/input/build"
	"github.com/podmend/podmend/internal/input/registry"
)

func TestPick(t *testing.T) {
	versions := []string{"1.10.0", "nightly", "v1.2.3", "2.0.0-rc.1", "1.9.0", "0.5.1"}
	for wanted, want := range map[string]string{
		"": "1.10.0", "*": "1.10.0", "1.2.3": "v1.2.3", "1.x": "1.10.0", "~1.9": "1.9.0", "^0.5.0": "0.5.1", ">=1.0.0 <1.10.0": "1.9.0",
		">=1.0.0-0": "2.0.0-rc.1", "nightly": "nightly", "3.x": "", "newest": "",
	} {
		got := ""
		if i, err := pick(versions, wanted); err == nil {
			got = versions[i]
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", wanted, got, want)
		}
	}
}

func TestFetchTellsWhyItFails(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/charts/index.yaml":
			fmt.Fprint(w, "entries: {web: [{version: 1.0.0, urls: [login.html]}]}")
		case "/charts/login.html":
			fmt.Fprint(w, "<html>")
		case "/slow/index.yaml":
			<-r.Context().Done()
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	address := strings.Replace(server.URL, "//", "//me:password@", 1)
	for _, test := range []struct {
		repository, name, want string
		limit                  time.Duration
	}{
		{address + "/charts", "db", "does not list it", time.Minute},
		{address + "/charts/", "web", "is no chart archive", time.Minute},
		{address + "/private", "web", "denied", time.Minute},
		{strings.Replace(address, "me:", "", 1) + "/private", "web", "denied", time.Minute},
		{address + "/slow", "web", "--pull-timeout", time.Millisecond},
		{"file:///etc", "web", "no http, https or oci address", time.Minute},
	} {
		_, err := NewStore(registry.Remote(nil), test.limit).Fetch(t.Context(), build.ChartRef{Repository: test.repository, Name: test.name})
		failure, ok := errors.AsType[*build.UnavailableError](err)
		if !ok || !strings.Contains(failure.Reason+failure.Cure, test.want) || strings.Contains(failure.Reason, "password") {
			t.Errorf("%s: got %v, want %q", test.repository, err, test.want)
		}
	}
}
