//go:build linux

package sandbox

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// kubeletSysctls are machine-wide values that the kubelet insists on. It is
// shown plain files that hold them, and the real ones stay as they are.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory":      "1",
	"vm/panic_on_oom":           "0",
	"kernel/panic":              "10",
	"kernel/panic_on_oops":      "1",
	"kernel/keys/root_maxkeys":  "1000000",
	"kernel/keys/root_maxbytes": "25000000",
}

// devices are the minor numbers of the kernel's memory devices. kmsg is a
// second null, so that the machine's log is neither read nor written.
var devices = map[string]int{"null": 3, "zero": 5, "full": 7, "random": 8, "urandom": 9, "kmsg": 3}

// enterRoot builds the private root and moves this process into it.
func enterRoot(spec Spec) error {
	trees, err := hierarchies()
	if err != nil {
		return err
	}
	// First of all: from here on, no mount reaches the machine.
	r := &root{dir: "/"}
	r.mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, "")

	r.dir = spec.MountPoint
	r.mount("root", "/", "tmpfs", 0, "mode=755")
	r.addSystem()
	r.addDevices()
	r.addKernel(trees)
	r.mount(spec.Out, Out, "", syscall.MS_BIND, "")
	for name, path := range spec.Files {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			r.write(name, "")
		}
		r.bindReadOnly(path, name)
	}
	r.pivot()
	r.addNetwork()
	return r.err
}

// root is a file system under construction. After a step has failed, the
// others do nothing.
type root struct {
	dir string
	err error
}

func (r *root) addSystem() {
	r.bindReadOnly("/usr", "/usr")
	for _, name := range []string{"bin", "sbin", "lib", "lib64"} {
		r.link("usr/"+name, "/"+name)
	}
	for _, dir := range []string{"/run", "/root", "/tmp", "/var/lib", "/var/log"} {
		r.mkdir(dir)
	}
	r.link("/run", "/var/run")
	r.write("/etc/passwd", "root:x:0:0::/root:/bin/sh\n")
	r.write("/etc/group", "root:x:0:\n")
	r.write("/etc/os-release", "PRETTY_NAME=sandbox\n")
	r.write("/etc/machine-id", rand.Text()+"\n")
	r.write("/etc/resolv.conf", "")
	r.write("/etc/hosts", "127.0.0.1 localhost\n"+Address+" "+Hostname+"\n")
}

func (r *root) addDevices() {
	const memoryMajor = 1 << 8
	r.mkdir("/dev/shm")
	for name, minor := range devices {
		r.do("/dev/"+name, func(path string) error { return syscall.Mknod(path, syscall.S_IFCHR|0o666, memoryMajor|minor) })
	}
	r.link("/proc/self/fd", "/dev/fd")
}

func (r *root) addKernel(trees []hierarchy) {
	r.mount("proc", "/proc", "proc", 0, "")
	r.bindReadOnly(filepath.Join(r.dir, "/proc/sys"), "/proc/sys")
	for name, value := range kubeletSysctls {
		r.write("/run/sysctl/"+name, value+"\n")
		r.mount(filepath.Join(r.dir, "/run/sysctl", name), "/proc/sys/"+name, "", syscall.MS_BIND, "")
	}
	r.mount("sysfs", "/sys", "sysfs", syscall.MS_RDONLY, "")
	r.mount("cgroups", cgroupRoot, "tmpfs", 0, "")
	// Mounted within the cgroup namespace, each tree shows only the sandbox's part.
	for _, tree := range trees {
		options := tree.controllers
		if strings.HasPrefix(options, "name=") {
			options = "none," + options
		}
		r.mount("cgroup", tree.mountPoint(), "cgroup", 0, options)
	}
}

func (r *root) pivot() {
	const old = "/.old"
	r.mkdir(old)
	r.do(old, func(path string) error { return syscall.PivotRoot(r.dir, path) })
	r.dir = "/"
	r.do("/", os.Chdir)
	r.do(old, func(path string) error { return syscall.Unmount(path, syscall.MNT_DETACH) })
	r.do(old, os.Remove)
	// The kubelet's volume mounts have to propagate to the containers.
	r.mount("", "/", "", syscall.MS_REC|syscall.MS_SHARED, "")
}

func (r *root) addNetwork() {
	r.do("/", func(string) error {
		ip := exec.Command("ip", "-batch", "-")
		ip.Stdin = strings.NewReader("link set lo up\naddress add " + Address + "/32 dev lo\n")
		if output, err := ip.CombinedOutput(); err != nil {
			return fmt.Errorf("ip: %w: %s", err, output)
		}
		return syscall.Sethostname([]byte(Hostname))
	})
}

func (r *root) do(name string, step func(path string) error) {
	if r.err != nil {
		return
	}
	if err := step(filepath.Join(r.dir, name)); err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
	}
}

func (r *root) mkdir(name string) {
	r.do(name, func(path string) error { return os.MkdirAll(path, 0o755) })
}

func (r *root) write(name, text string) {
	r.mkdir(filepath.Dir(name))
	r.do(name, func(path string) error { return os.WriteFile(path, []byte(text), 0o644) })
}

func (r *root) link(target, name string) {
	r.do(name, func(path string) error { return os.Symlink(target, path) })
}

// mount makes a folder to mount on, unless something is there.
func (r *root) mount(source, name, fsType string, flags uintptr, options string) {
	if _, err := os.Stat(filepath.Join(r.dir, name)); err != nil {
		r.mkdir(name)
	}
	r.do(name, func(path string) error { return syscall.Mount(source, path, fsType, flags, options) })
}

func (r *root) bindReadOnly(source, name string) {
	r.mount(source, name, "", syscall.MS_BIND, "")
	r.mount("", name, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
}
