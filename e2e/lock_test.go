package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/testenv"
)

func TestLockFollowsARegistry(t *testing.T) {
	host, stop := startRegistry(t, false)
	tools := host + "/tools:1.0"
	rt.Push(t, tools, busyBoxImage(t, rt.File("opt/old/bin/tool", 0o755, "")))
	p := newProject(t)
	p.pod("copy", tools, "cp /opt/old/bin/tool /tmp/")

	p.expect(1, "podmend lock . --check", tools+" is not in the lock")
	p.expect(0, updateLock, "added "+tools)
	version := strings.TrimPrefix(strings.Fields(string(outputOf(t, "busybox", "--help")))[1], "v")
	p.expect(0, "cat podmend.lock.yaml", "shell: ash, busybox: "+version)
	p.expect(0, "podmend check .")
	p.expect(0, "podmend lock . --check")
	p.expect(0, updateLock, "is up to date")
	p.expect(0, "podmend lock <copy.yaml | cmp - podmend.lock.yaml")
	t.Logf("the lock of BusyBox has %d bytes", len(p.lock()))

	rt.Push(t, tools, busyBoxImage(t, rt.File("opt/new/tool", 0o755, ""), rt.File("etc/tool/config", 0o644, "")))
	p.expect(1, "podmend lock . --check", tools+" has moved")
	p.expect(0, updateLock, "updated "+tools)
	p.expect(1, "podmend check .", "copy-source", "/opt/new/tool")
	p.expect(0, "podmend fix . && podmend lock . --check && podmend check .")

	p.pod("copy", tools, "cp /etc/tool/config /tmp/")
	p.expect(1, "podmend lock . --check", "that the manifests now reach")
	p.pod("other", host+"/tools:2.0", "true")
	p.expect(1, updateLock, "extended "+tools, "cannot read "+host+"/tools:2.0: absent")

	before := p.lock()
	stop()
	p.expect(1, updateLock, "its old entry stays: unreachable")
	if p.lock() != before {
		t.Errorf("an unreachable registry changed the lock to\n%s", p.lock())
	}
}

func TestLockUsesDockerCredentials(t *testing.T) {
	host, _ := startRegistry(t, true)
	rt.Push(t, host+"/private:1", busyBoxImage(t), registryLogin)
	p := newProject(t)
	p.pod("private", host+"/private:1", "true")
	login := func(password string) {
		putFile(t, p.docker, "config.json", fmt.Sprintf(`{"auths": {%q: {"username": %q, "password": %q}}}`, host, registryUser, password))
	}

	p.expect(1, "podmend lock .", "denied")
	login("wrong")
	p.expect(1, "podmend lock .", "denied")
	login(registryPassword)
	p.expect(0, "podmend lock .", "shell: ash")

	putFile(t, p.docker, "config.json", fmt.Sprintf(`{"credHelpers": {%q: "test"}}`, host))
	putFile(t, p.docker, "docker-credential-test", fmt.Sprintf("#!/bin/sh\necho '{\"Username\": %q, \"Secret\": %q}'\n", registryUser, registryPassword))
	p.expect(1, "podmend lock .", "denied", "docker-credential-test")
	p.expect(0, `chmod +x "$HOME"/docker-credential-test; PATH=$HOME:$PATH podmend lock .`, "shell: ash")
}

func TestLockNeverLosesItsFile(t *testing.T) {
	p := newProject(t)
	p.pod("app", "app:1", "true")
	lock := "podmend lock app.yaml --oci-layout " + rt.Layout(t, map[string]v1.Image{"app:1": busyBoxImage(t), "app:2": busyBoxImage(t)})

	p.expect(0, "touch real && chmod 640 real && ln -s real podmend.lock.yaml && "+lock+" -o podmend.lock.yaml")
	p.expect(0, "test -L podmend.lock.yaml && ls -l real", "-rw-r-----")
	before := p.lock()

	// A limit on the size of files makes the write fail half-way, as a full disk does.
	p.pod("app", "app:2", "true")
	p.expect(2, "ulimit -f 1; "+lock+" -o podmend.lock.yaml", "cannot write podmend.lock.yaml")
	if p.lock() != before {
		t.Errorf("a failed write changed the lock to\n%s", p.lock())
	}
	p.expect(0, `test "$(ls -A | wc -l)" -eq 3`)

	p.expect(2, lock+" -o app.yaml", "app.yaml:1", "expected an ImageLock")
	p.expect(0, lock+" -o podmend.lock.yaml", "added docker.io/library/app:2", "removed docker.io/library/app:1")
}

func TestTwoBranchesBumpsMerge(t *testing.T) {
	testenv.Program(t, "git")
	images := map[string]v1.Image{}
	for _, name := range []string{"a:1", "a:2", "a:3", "b:1", "b:2"} {
		images[name] = rt.Simple(t, rt.Dir("zz-"+name, 0o700))
	}
	lock := updateLock + " --oci-layout " + rt.Layout(t, images)
	p := newProject(t)
	commit := func(branch, app, tag string) {
		p.expect(0, "git checkout -q -B "+branch+" main")
		p.pod(app, app+":"+tag, "true")
		p.expect(0, lock+" && git commit -qam bump")
	}
	p.pod("a", "a:1", "true")
	p.pod("b", "b:1", "true")
	p.expect(0, "git init -qb main && git config user.name test && git config user.email test@example.com && "+lock+" && git add . && git commit -qm start")
	commit("first", "a", "2")
	commit("second", "b", "2")
	p.expect(0, "git merge --no-edit first && "+lock, "is up to date")

	commit("rival", "a", "3")
	p.expect(1, "git merge --no-edit first")
	p.expect(2, "git checkout --ours a.yaml && podmend check .", "podmend.lock.yaml:10", "merge conflict")
}

func TestTwoBasesCanEachHoldALockOfTheSameImage(t *testing.T) {
	testenv.Program(t, "kustomize")
	layout := rt.Layout(t, map[string]v1.Image{"app:1": busyBoxImage(t)})
	p := newProject(t)
	for _, base := range []string{"a", "b"} {
		p.pod(base, "app:1", "true")
		p.expect(0, fmt.Sprintf(`mkdir %[1]s && mv %[1]s.yaml %[1]s && podmend lock %[1]s -o %[1]s/podmend.lock.yaml --oci-layout %[2]s &&
			echo "resources: [%[1]s.yaml, podmend.lock.yaml]" >%[1]s/kustomization.yaml`, base, layout))
	}
	p.expect(0, `echo "resources: [a, b]" >kustomization.yaml && kustomize build .`)
}

func TestLockKeepsTheEntriesOfASkippedApp(t *testing.T) {
	lock := updateLock + " --oci-layout " + rt.Layout(t, map[string]v1.Image{"a:1": busyBoxImage(t), "b:1": busyBoxImage(t)})
	p := newProject(t)
	p.pod("a", "a:1", "true")
	p.pod("b", "b:1", "true")
	p.expect(0, `mkdir b && mv b.yaml b && echo "resources: [b.yaml]" >b/kustomization.yaml && `+lock)
	before := p.lock()
	p.expect(0, `echo "helmCharts: [{name: local}]" >>b/kustomization.yaml && `+lock, "skipped b", "removed nothing")
	if p.lock() != before {
		t.Errorf("the lock became\n%s", p.lock())
	}
	p.expect(0, "rm -r b && "+lock, "removed docker.io/library/b:1")
}

// debianRoot archives $PODMEND_ROOTFS, which debootstrap can make, or else this machine's own basic packages.
func debianRoot(tb testing.TB) []byte {
	tb.Helper()
	if root := os.Getenv("PODMEND_ROOTFS"); root != "" {
		return outputOf(tb, "tar", "-c", "--numeric-owner", "-C", root, ".")
	}
	files := string(outputOf(tb, "dpkg-query", "--listfiles", "base-files", "coreutils", "dash", "libc6"))
	list := putFile(tb, tb.TempDir(), "list", files+"/var/lib/dpkg/status\n")
	return outputOf(tb, "tar", "-c", "--no-recursion", "--hard-dereference", "--ignore-failed-read", "--verbatim-files-from", "-T", list)
}

func TestLockReadsDebian(t *testing.T) {
	host, _ := startRegistry(t, false)
	rt.Push(t, host+"/debian:1", rt.Image(t, "linux/"+runtime.GOARCH, v1.Config{}, rt.Layer(t, debianRoot(t))))
	p := newProject(t)
	p.pod("works", host+"/debian:1", "cp --sparse=always /bin/ls /tmp/ && /tmp/ls")
	p.expect(0, updateLock+" && podmend check . --fail-on warning")

	cp := filepath.Join(cmp.Or(os.Getenv("PODMEND_ROOTFS"), "/"), "bin/cp")
	banner, _, _ := strings.Cut(string(outputOf(t, cp, "--version")), "\n")
	p.expect(0, "grep tools: podmend.lock.yaml", "shell: dash", "gnu: true", strings.TrimPrefix(banner, "cp (GNU coreutils) "))
	size := len(p.lock())
	if t.Logf("the lock of Debian has %d bytes", size); size > 50_000 {
		t.Error("that is over 50 KB")
	}

	p.pod("fails", host+"/debian:1", "wget -O /tmp/tool https://example.com/tool")
	p.expect(0, updateLock)
	p.expect(1, "podmend check .", "wget")
}
