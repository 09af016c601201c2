package shell

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/testenv"
	"github.com/podmend/podmend/internal/model/vfs"
)

// sandbox is the container of the fixture, made of real programs and mounts.
// Scripts run in a chroot, so whatever they remove is in a temporary directory.
type sandbox struct {
	t    *testing.T
	root string
	// server stands in for the host in a script's URLs.
	server string
}

// downloads is how the URLs of test scripts start.
const downloads = "http://downloads.example"

var mountPoints = []string{volume, configMap, programs, "/dev"}

// newSandbox ties the test to a thread with its own mounts, which end with it.
// The test must not be parallel: a fork elsewhere could hold a file open while its mount turns read-only.
func newSandbox(t *testing.T, dialect Dialect) *sandbox {
	t.Helper()
	runtime.LockOSThread()
	if os.Getuid() != 0 || syscall.Unshare(syscall.CLONE_NEWNS) != nil {
		testenv.Missing(t, "root, with the right to mount")
	}
	server := httptest.NewServer(http.FileServerFS(releases(t)))
	t.Cleanup(server.Close)
	b := &sandbox{t: t, root: t.TempDir(), server: server.URL}
	b.must(syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
	for _, dir := range append([]string{"/"}, mountPoints...) {
		b.must(os.MkdirAll(b.root+dir, 0o755))
		b.must(syscall.Mount("tmpfs", b.root+dir, "tmpfs", 0, "size=128m,mode=755"))
	}
	t.Cleanup(func() { b.must(syscall.Unmount(b.root, syscall.MNT_DETACH)) })

	const nullDevice = 1<<8 | 3
	b.must(syscall.Mknod(b.root+os.DevNull, syscall.S_IFCHR, nullDevice))
	b.must(os.Chmod(b.root+os.DevNull, 0o666))
	b.create(func(f file) bool { return linux.Within(f.path, configMap) })
	b.install(container{dialect: dialect})
	for _, dir := range []string{configMap, programs} {
		b.must(syscall.Mount("", b.root+dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	}
	return b
}

func (b *sandbox) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// releases holds one program, bare and in each kind of archive.
func releases(t *testing.T) fs.FS {
	t.Helper()
	program := []byte("#!/bin/sh\n")
	contents := fstest.MapFS{"release": {Data: program, Mode: 0o755}}
	var tarred, zipped bytes.Buffer
	tarWriter, zipWriter := tar.NewWriter(&tarred), zip.NewWriter(&zipped)
	err := errors.Join(tarWriter.AddFS(contents), tarWriter.Close(), zipWriter.AddFS(contents), zipWriter.Close())
	compressed := func(data []byte) *fstest.MapFile {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, writeErr := w.Write(data)
		if err := errors.Join(err, writeErr, w.Close()); err != nil {
			t.Fatal(err)
		}
		return &fstest.MapFile{Data: packed.Bytes()}
	}
	return fstest.MapFS{"kit": {Data: program}, "kit.gz": compressed(program), "kit.tgz": compressed(tarred.Bytes()), "kit.zip": {Data: zipped.Bytes()}}
}

var libraryPath = regexp.MustCompile(`(?m)(/\S+) \(0x`)

// install copies the container's programs, and their libraries, from this machine.
func (b *sandbox) install(c container) {
	bin := b.root + programs + "/bin/"
	var originals []string
	for _, name := range c.binaries() {
		if c.dialect == Ash && slices.Contains(tools, name) {
			b.must(os.Link(bin+"busybox", bin+name))
			continue
		}
		originals = append(originals, testenv.Program(b.t, name))
		b.copy(originals[len(originals)-1], bin+name)
	}
	b.must(os.Symlink(c.binaries()[0], bin+"sh"))
	originals = append(originals, b.installPAM()...)
	// ldd fails for a script or a static program, and still lists the libraries of the others.
	listing, _ := exec.Command(testenv.Program(b.t, "ldd"), originals...).Output()
	copied := map[string]bool{}
	for _, match := range libraryPath.FindAllStringSubmatch(string(listing), -1) {
		if library := match[1]; !copied[library] {
			copied[library] = true
			b.copy(library, b.root+programs+strings.TrimPrefix(library, programs))
		}
	}
}

// installPAM lets root, and nobody else, use su and runuser. It returns the modules that it has copied.
func (b *sandbox) installPAM() []string {
	const rules = "auth required pam_rootok.so\naccount required pam_permit.so\nsession required pam_permit.so\n"
	b.must(errors.Join(os.MkdirAll(b.root+"/usr/lib/pam.d", 0o755), os.WriteFile(b.root+"/usr/lib/pam.d/other", []byte(rules), 0o644)))
	var modules []string
	for _, name := range []string{"pam_rootok.so", "pam_permit.so"} {
		found, _ := filepath.Glob("/usr/lib/*/security/" + name)
		if len(found) == 0 {
			testenv.Missing(b.t, name)
		}
		b.copy(found[0], b.root+found[0])
		modules = append(modules, found[0])
	}
	return modules
}

func (b *sandbox) copy(from, to string) {
	data, err := os.ReadFile(from)
	b.must(errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o755)))
}

func (b *sandbox) create(wanted func(file) bool) {
	for _, f := range files {
		switch name := b.root + f.path; {
		case !wanted(f):
		case f.kind == vfs.Link:
			b.must(os.Symlink(f.text, name))
		case f.kind == vfs.Dir:
			b.must(errors.Join(os.MkdirAll(name, 0o700), os.Chown(name, int(f.uid), int(f.gid)), syscall.Chmod(name, uint32(f.mode))))
		default:
			b.must(errors.Join(os.WriteFile(name, []byte(f.text), 0o600), os.Chown(name, int(f.uid), int(f.gid)), syscall.Chmod(name, uint32(f.mode))))
		}
	}
}

func (b *sandbox) reset() {
	for _, dir := range []string{"/", volume} {
		entries, err := os.ReadDir(b.root + dir)
		b.must(err)
		for _, entry := range entries {
			if name := path.Join(dir, entry.Name()); !slices.Contains(mountPoints, name) {
				b.must(os.RemoveAll(b.root + name))
			}
		}
	}
	b.create(func(f file) bool { return !linux.Within(f.path, configMap) })
}

// outcome is what really happened.
type outcome struct {
	succeeded bool
	stderr    string
	// files leaves out the mounts that no script can change.
	files map[string]file
}

func (b *sandbox) run(c container, script string) outcome {
	b.reset()
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	var stderr strings.Builder
	argv := []string{"/bin/sh", "-c", "umask 022; ulimit -f 4096\n" + strings.ReplaceAll(script, downloads, b.server)}
	if c.capabilities != linux.AllCapabilities {
		kept := strings.ToLower(strings.Join(append([]string{"-all"}, c.capabilities.Names()...), ",+"))
		argv = append([]string{"/usr/bin/setpriv", "--bounding-set", kept}, argv...)
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = volume, io.Discard, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: b.root, Credential: &syscall.Credential{Uid: uint32(c.uid), Gid: uint32(c.uid)}}
	for name, value := range environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		b.t.Fatalf("%v, running\n%s", err, script)
	}
	return outcome{succeeded: err == nil, stderr: stderr.String(), files: b.snapshot()}
}

func (b *sandbox) snapshot() map[string]file {
	all := map[string]file{}
	b.must(filepath.Walk(b.root, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		stat := info.Sys().(*syscall.Stat_t)
		f := file{path: path.Join("/", strings.TrimPrefix(name, b.root)), mode: int64(stat.Mode & 0o7777), uid: int64(stat.Uid), gid: int64(stat.Gid)}
		switch {
		case isFixed(f.path):
			return filepath.SkipDir
		case info.IsDir():
			f.kind = vfs.Dir
		case info.Mode().IsRegular():
			var data []byte
			data, err = os.ReadFile(name)
			f.kind, f.text = vfs.File, string(data)
		case info.Mode()&fs.ModeSymlink != 0:
			f.kind = vfs.Link
			f.text, err = os.Readlink(name)
		default:
			f.kind = vfs.Special
		}
		all[f.path] = f
		return err
	}))
	return all
}

func isFixed(name string) bool {
	return name != volume && slices.Contains(mountPoints, name)
}
