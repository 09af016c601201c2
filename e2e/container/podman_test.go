//go:build container

// Package container builds the Dockerfile with podman, and runs its images. Run it with `make e2e-container`.
//
// Nothing is pulled. The base images are stand-ins: BusyBox, with this machine's Go or Helm.
package container

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/lib/testenv"
)

const (
	project     = "../.."
	goImage     = "localhost/standin-golang"
	argocdImage = "localhost/standin-argocd"
	version     = "v0.0.0-container"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns what a program prints on stdout and stderr, and fails the test if it does.
func run(t *testing.T, stdin string, argv ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, argv[0]), argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errOut
	if err := cmd.Run(); err != nil {
		t.Fatalf("%q: %v\n%s%s", argv, err, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o755))
	}
}

// isolatePodman gives podman a store of its own, and makes it the docker that kustomize calls.
func isolatePodman(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root")
	}
	dir, err := os.MkdirTemp("", "podman") //nolint:usetesting // podman limits the length of this path.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	// A relative parent keeps containers in the caller's cgroup and its limits. No setting does that.
	wrapper := fmt.Sprintf(`#!/bin/sh
[ "$1" = run ] && shift && set -- run --cgroups=no-conmon --cgroup-parent=. "$@"
exec %q "$@"
`, testenv.Program(t, "podman"))
	writeFiles(t, dir, map[string]string{
		"bin/podman":   wrapper,
		"bin/docker":   wrapper,
		"storage.conf": fmt.Sprintf("[storage]\ndriver = 'vfs'\ngraphroot = '%[1]s/store'\nrunroot = '%[1]s/run'\n", dir),
		"containers.conf": fmt.Sprintf(`[containers]
default_ulimits = []
[engine]
cgroup_manager = 'cgroupfs'
runtime = 'runc'
events_logger = 'none'
pull_policy = 'never'
tmp_dir = '%[1]s/tmp'
[network]
network_config_dir = '%[1]s/networks'
`, dir),
	})
	t.Setenv("CONTAINERS_STORAGE_CONF", filepath.Join(dir, "storage.conf"))
	t.Setenv("CONTAINERS_CONF", filepath.Join(dir, "containers.conf"))
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
}

// buildStandIns makes the two base images.
func buildStandIns(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"busybox": readFile(t, testenv.Program(t, "busybox")),
		"helm":    readFile(t, testenv.Program(t, "helm3")),
		"Dockerfile": `FROM scratch AS base
COPY busybox /bin/busybox
RUN ["/bin/busybox", "sh", "-c", "/bin/busybox --install -s /bin && mkdir -m 1777 /tmp"]

FROM base AS golang
RUN mkdir -p /etc/ssl/certs && touch /etc/ssl/certs/ca-certificates.crt
ENV PATH=/usr/local/go/bin:/bin GOMODCACHE=/go/pkg/mod GOCACHE=/go/cache GOPROXY=off

FROM base AS argocd
COPY helm /usr/local/bin/helm
RUN mkdir -p /home/argocd && echo argocd:x:999:999::/home/argocd:/bin/sh >/etc/passwd
USER 999
`,
	})
	for target, image := range map[string]string{"golang": goImage, "argocd": argocdImage} {
		run(t, "", "podman", "build", "--pull-never", "--network=none", "--target", target, "--tag", image, dir)
	}
	run(t, "", "go", "-C", project, "mod", "download")
}

// buildImage builds the project's Dockerfile.
func buildImage(t *testing.T, image string, flags ...string) {
	t.Helper()
	argv := []string{
		"podman", "build", "--pull-never", "--network=none", "--tag", image,
		"--build-arg=GO_IMAGE=" + goImage, "--build-arg=ARGOCD_IMAGE=" + argocdImage, "--build-arg=VERSION=" + version,
	}
	for variable, mount := range map[string]string{"GOROOT": "/usr/local/go:ro", "GOMODCACHE": "/go/pkg/mod:ro", "GOCACHE": "/go/cache"} {
		dir, _ := run(t, "", "go", "env", variable)
		argv = append(argv, "--volume="+strings.TrimSpace(dir)+":"+mount)
	}
	run(t, "", append(append(argv, flags...), project)...)
}
