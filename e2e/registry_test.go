package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

// The registry's one account, and its line of htpasswd.
const (
	registryUser     = "tester"
	registryPassword = "test-password"
	registryHtpasswd = registryUser + ":$2b$04$8Xc3SkzzTLfg4BhKSb79qOU5FE/73dsXGoRywKRNc69GRiv1VgeSe\n"
)

var registryLogin = remote.WithAuth(&authn.Basic{Username: registryUser, Password: registryPassword})

// startRegistry runs Distribution on a free port of loopback, until stop is called or the test ends.
func startRegistry(tb testing.TB, basicAuth bool) (host string, stop func()) {
	tb.Helper()
	dir := tb.TempDir()
	config := fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: '127.0.0.1:0'}\n", dir)
	if basicAuth {
		config += fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}\n", putFile(tb, dir, "htpasswd", registryHtpasswd))
	}
	server := exec.Command(testenv.Program(tb, "docker-registry"), "serve", putFile(tb, dir, "config.yaml", config))
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	tb.Cleanup(stop)

	listening := regexp.MustCompile(`listening on (127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match[1], stop
		}
	}
	tb.Fatal("the registry ended before it listened")
	return "", nil
}

// busyBoxImage holds the real BusyBox under the name of each applet, as the official image does.
func busyBoxImage(tb testing.TB, more ...rt.Entry) v1.Image {
	tb.Helper()
	binary, err := os.ReadFile(testenv.Program(tb, "busybox"))
	if err != nil {
		tb.Fatal(err)
	}
	applets := strings.Fields(string(outputOf(tb, "busybox", "--list")))
	entries := []rt.Entry{rt.Dir("tmp", 0o1777), rt.File("bin/"+applets[0], 0o755, string(binary))}
	for _, applet := range applets[1:] {
		entries = append(entries, rt.HardLink("bin/"+applet, "bin/"+applets[0]))
	}
	return rt.Image(tb, "linux/"+runtime.GOARCH, v1.Config{Cmd: []string{"sh"}}, rt.Layer(tb, rt.Tar(tb, append(entries, more...)...)))
}
