//go:build dist

// Package dist tests the ways to install podmend. Run it with `make e2e-dist`, which writes the archives first.
package dist

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

const (
	project = "../.."
	dist    = project + "/dist"
	module  = "github.com/podmend/podmend"
)

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, argv[0]), argv[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return strings.TrimSpace(string(out))
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}

// unpack extracts the one archive for a platform, and returns its name and folder.
func unpack(t *testing.T, goos, goarch string) (archive, dir string) {
	t.Helper()
	matches, err := filepath.Glob(filepath.Join(dist, "podmend_*_"+goos+"_"+goarch+".*"))
	if err != nil || len(matches) != 1 {
		t.Fatalf("got archives %q and error %v for %s/%s, want one", matches, err, goos, goarch)
	}
	dir = t.TempDir()
	if goos == "windows" {
		run(t, ".", "unzip", matches[0], "-d", dir)
	} else {
		run(t, ".", "tar", "-xzf", matches[0], "-C", dir)
	}
	return filepath.Base(matches[0]), dir
}

func TestArchives(t *testing.T) {
	checked := run(t, dist, "sha256sum", "--check", "checksums.txt")
	for goos, binary := range map[string]string{"linux": "podmend", "darwin": "podmend", "windows": "podmend.exe"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			archive, dir := unpack(t, goos, goarch)
			wantText(t, checked, archive+": OK")
			settings := run(t, dir, "go", "version", "-m", binary)
			wantText(t, settings, "GOOS="+goos)
			wantText(t, settings, "GOARCH="+goarch)
			wantText(t, run(t, dir, "cat", "LICENSE"), "Apache License")
		}
	}
}

func TestLinuxArchiveRunsAlone(t *testing.T) {
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root, for chroot")
	}
	archive, root := unpack(t, "linux", run(t, ".", "go", "env", "GOARCH"))
	if err := os.CopyFS(filepath.Join(root, "app"), os.DirFS(project+"/examples/flux/app")); err != nil {
		t.Fatal(err)
	}
	wantText(t, run(t, ".", "chroot", root, "/podmend", "version"), "v"+strings.Split(archive, "_")[1])
	wantText(t, run(t, ".", "chroot", root, "/podmend", "render", "app"), "- /usr/local/bin/manager")
}

// TestGoInstall installs a tagged clone of HEAD, from inside it and by its module path.
func TestGoInstall(t *testing.T) {
	const tag = "v0.999.0"
	clone := t.TempDir()
	run(t, project, "git", "clone", ".", clone)
	run(t, clone, "git", "tag", "--no-sign", tag)
	run(t, clone, "go", "mod", "download")

	// The module comes from the clone and its dependencies from this machine's cache, into a cache of the test's own.
	for name, value := range map[string]string{
		"GOPROXY":            "file://" + run(t, ".", "go", "env", "GOMODCACHE") + "/cache/download",
		"GOMODCACHE":         t.TempDir(),
		"GOPRIVATE":          module,
		"GOSUMDB":            "off",
		"GOFLAGS":            "-modcacherw -trimpath -buildvcs=auto",
		"CGO_ENABLED":        "0",
		"GIT_CONFIG_COUNT":   "1",
		"GIT_CONFIG_KEY_0":   "url.file://" + clone + ".insteadOf",
		"GIT_CONFIG_VALUE_0": "https://" + module,
		"GIT_ALLOW_PROTOCOL": "file",
	} {
		t.Setenv(name, value)
	}
	for dir, target := range map[string]string{clone: "./fn/podmend", t.TempDir(): module + "/fn/podmend@" + tag} {
		bin := t.TempDir()
		t.Setenv("GOBIN", bin)
		run(t, dir, "go", "install", target)
		wantText(t, run(t, bin, filepath.Join(bin, "podmend"), "version"), tag)
	}
}
