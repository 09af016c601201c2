package shell

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

const kit = "https://downloads.example/kit"

func TestDownloadsAreDescribed(t *testing.T) {
	for script, want := range map[string]string{
		"curl -fsSL -o a URL":             "fails follows -fsSL kept",
		"curl -s URL > a":                 "-s kept",
		"curl -Lo a URL":                  "follows kept",
		"curl --fail -O URL && mv kit a":  "fails kept",
		"curl -L URL | tar xz -C dir":     "follows -L kept",
		"curl -o /tmp/a URL; cp /tmp/a .": "kept",
		"curl -o a URL; rm a":             "",
		"curl -o /dev/null URL":           "discarded",
		"curl URL":                        "discarded",
		"curl -O URL || true":             "guarded kept",
		"wget URL":                        "fails follows kept",
	} {
		r := debian.run(t, strings.ReplaceAll(script, "URL", kit))
		if len(r.Downloads) != 1 || r.Downloads[0].URL.Source() != kit {
			t.Fatalf("%q has the downloads %v", script, r.Downloads)
		}
		d, when := r.Downloads[0], func(set bool, name string) string { return map[bool]string{true: name}[set] }
		got := strings.Join([]string{
			when(d.FailsOnError, "fails"), when(d.FollowsRedirects, "follows"), d.Options.Text, when(d.Discarded, "discarded"),
			when(d.Guarded, "guarded"), when(r.FS.Store(1).Holds(d.Made), "kept"),
		}, " ")
		if got = strings.Join(strings.Fields(got), " "); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestUnnoticed(t *testing.T) {
	for script, want := range map[string]bool{
		"curl -o a URL && chmod +x a":              true,
		"set -e; curl -o a URL; chmod +x a":        true,
		"curl -fo a URL; echo done":                true,
		"curl -f URL | cat > a":                    true,
		"curl -fo a URL && chmod +x a":             false,
		"set -e; wget -O a URL; echo done":         false,
		"set -o pipefail; curl -f URL | cat > a":   false,
		"curl URL | tar xz":                        false,
		"curl -o a.zip URL && unzip a.zip":         false,
		"curl -o a.gz URL && gunzip a.gz":          false,
		"curl -o a URL && grep -q version a":       false,
		"curl -o a URL && /app/tool --verify a":    false,
		"curl -o a URL; eval \"$(cat /app/conf)\"": false,

		"curl -f URL > a; tar xzf a": false,
		"wget -O a URL; tar xzf a":   false,

		// GNU's wget -O opens its file before it asks.
		"wget -O a URL; chmod +x a":  true,
		"wget URL; chmod +x kit":     false,
		"curl -fo a URL; chmod +x a": false,
	} {
		p, argv := fedora.process(), commandLine(t, "sh", "-c", strings.ReplaceAll(script, "URL", kit))
		if got := Unnoticed(p, argv, Run(p, argv).Downloads[0]); got != want {
			t.Errorf("%q: got %t", script, got)
		}
	}
}

func TestAFailedWgetMayLeaveNoFile(t *testing.T) {
	for _, p := range []Process{busybox.process(), busybox.processOf(nil)} {
		argv := commandLine(t, "sh", "-c", "wget -O a "+kit+"; chmod +x a")
		if Unnoticed(p, argv, Run(p, argv).Downloads[0]) {
			t.Error("BusyBox opens the file after the answer, so chmod notices")
		}
	}
}

func TestOldTLS(t *testing.T) {
	for _, test := range []struct {
		in           container
		version, url string
		want         bool
	}{
		{busybox, "1.35.0", kit, true},
		{busybox, "1.36.1", kit, false},
		{busybox, "", kit, false},
		{busybox, "1.35.0", "http://downloads.example/kit", false},
		{debian, "1.35.0", kit, false},
	} {
		facts := test.in.facts()
		facts.Tools.BusyBox = test.version
		if got := Run(test.in.processOf(facts), commandLine(t, "wget", test.url)).Downloads[0].HasOldTLS(); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

// TestBusyBoxAsksAProxyForNoTunnel holds Download.Proxy against a real BusyBox. The proxy and the server are one, on loopback.
func TestBusyBoxAsksAProxyForNoTunnel(t *testing.T) {
	requests := make(chan string, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { requests <- r.Method + " " + r.RequestURI }))
	defer proxy.Close()
	url := strings.Replace(proxy.URL, "http:", "https:", 1) + "/kit"
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "busybox"), "wget", "-qO-", url)
	cmd.Env = []string{"http_proxy=" + proxy.URL, "https_proxy=" + proxy.URL, "no_proxy=*"}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if got := <-requests; got != "GET "+url {
		t.Errorf("the proxy got %q", got)
	}
}
