package registry

import (
	"archive/tar"
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/compression"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/podmend/podmend/internal/facts/image"
	rt "github.com/podmend/podmend/internal/input/registry/registrytest"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/testenv"
)

const glibc = "/lib64/ld-linux-x86-64.so.2"

var (
	static  = rt.ELF(elf.EM_X86_64, "")
	dynamic = rt.ELF(elf.EM_X86_64, glibc)
)

type layer = []rt.Entry

// memory is an origin that holds one image.
type memory struct {
	origin
	v1.Image
}

func (m memory) manifest(context.Context, image.Ref, v1.Hash) (io.ReadCloser, error) {
	data, err := m.RawManifest()
	return io.NopCloser(bytes.NewReader(data)), err
}

func (m memory) blob(_ context.Context, _ image.Ref, digest v1.Hash) (io.ReadCloser, error) {
	if config, _ := m.ConfigName(); digest == config {
		data, err := m.RawConfigFile()
		return io.NopCloser(bytes.NewReader(data)), err
	}
	layer, err := m.LayerByDigest(digest)
	if err != nil {
		return nil, err
	}
	return layer.Compressed()
}

func readImage(t *testing.T, img v1.Image) (*image.Facts, error) {
	t.Helper()
	return newSource(memory{Image: img}, nil).readBuild(t.Context(), image.Ref{}, build{arch: "amd64"})
}

func readLayers(t *testing.T, layers ...layer) *image.Facts {
	t.Helper()
	var all []v1.Layer
	for _, entries := range layers {
		all = append(all, rt.Layer(t, rt.Tar(t, entries...)))
	}
	facts, err := readImage(t, rt.Image(t, "linux/amd64", v1.Config{}, all...))
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

// paths lists all below dir; a directory ends in a slash.
func paths(facts *image.Facts, dir string) (all []string) {
	names, _ := facts.List(dir)
	for _, name := range names {
		if file, _ := facts.Stat(dir + name); file.Type == image.Directory {
			all = append(append(all, dir+name+"/"), paths(facts, dir+name+"/")...)
		} else {
			all = append(all, dir+name)
		}
	}
	return all
}

func TestLayersAddUp(t *testing.T) {
	file := func(path string) rt.Entry { return rt.File(path, 0o644, "") }
	for name, test := range map[string]struct {
		layers []layer
		want   string
	}{
		"parents are implied":             {[]layer{{file("./a/b/c")}}, "/a/ /a/b/ /a/b/c"},
		"a whiteout hides a tree":         {[]layer{{file("a/b/c"), file("a/d")}, {file("a/.wh.b")}}, "/a/ /a/d"},
		"a whiteout spares its own layer": {[]layer{{file("a/old")}, {file("a/new"), file(".wh.a")}}, "/a/ /a/new"},
		"opaque, after its new files":     {[]layer{{file("a/old"), file("b")}, {file("a/new"), file("a/.wh..wh..opq")}}, "/a/ /a/new /b"},
		"a file returns after a whiteout": {[]layer{{file("a")}, {file(".wh.a")}, {file("a")}}, "/a"},
		"a directory keeps its files":     {[]layer{{file("a/b")}, {rt.Dir("a/", 0o700)}}, "/a/ /a/b"},
		"a file replaces a directory":     {[]layer{{file("a/b")}, {file("a")}, {rt.Dir("a", 0o755)}}, "/a/"},
		"a parent link is followed":       {[]layer{{rt.Symlink("bin", "usr/bin")}, {file("bin/x")}}, "/bin /usr/ /usr/bin/ /usr/bin/x"},
		"a directory replaces a link": {
			[]layer{{file("usr/x"), rt.Symlink("bin", "usr")}, {rt.Dir("bin", 0o755), file("bin/.wh..wh..opq")}}, "/bin/ /usr/ /usr/x",
		},
		"dots stop at the root":   {[]layer{{file("../../a"), file("/b/../c"), rt.Symlink("up", "../.."), file("up/d")}}, "/a /c /d /up"},
		"a loop is only links":    {[]layer{{rt.Symlink("a", "b"), rt.Symlink("b", "a")}}, "/a /b"},
		"the root stays the root": {[]layer{{rt.Dir("./", 0o755), file("a"), file("."), file(".wh."), file(".wh..")}}, "/a"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(paths(readLayers(t, test.layers...), "/"), " "); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestFilesAreDescribed(t *testing.T) {
	owned := rt.File("owned", 0o4750, "text")
	owned.Uid, owned.Gid = 101, 102
	// patchelf moves the loader's name to the end of the file.
	far := []byte(rt.ELF(elf.EM_X86_64, "/far"))
	far[64+8+2] = 0x50
	far = append(append(far[:120:120], make([]byte, 0x50<<16)...), "/far\x00"...)

	facts := readLayers(t, layer{
		owned, rt.HardLink("twin", "./owned"), rt.File("implied/x", 0o600, ""), rt.Symlink("link", "../x"),
		{Header: tar.Header{Typeflag: tar.TypeFifo, Name: "pipe", Mode: 0o600}},
		rt.File("static", 0o755, static), rt.File("dynamic", 0o644, dynamic), rt.File("far", 0o755, string(far)),
		rt.File("foreign", 0o755, rt.ELF(elf.EM_AARCH64, "")), rt.File("firmware", 0o755, rt.ELF(elf.EM_AVR, "")),
		rt.File("cut", 0o755, dynamic[:70]), rt.File("stub", 0o755, elf.ELFMAG),
		rt.File("script", 0o755, "#! /bin/sh -e \necho"), rt.File("dos", 0o755, "#!/bin/sh\r\necho"),
	}, layer{rt.File("owned", 0o644, "")})

	program := func(p image.Program) image.File { return image.File{Mode: 0o755, Program: p} }
	for path, want := range map[string]image.File{
		"/owned":    {Mode: 0o644},
		"/twin":     {Mode: 0o4750, UID: 101, GID: 102},
		"/implied":  {Type: image.Directory, Mode: 0o755},
		"/link":     {Type: image.Symlink, Mode: 0o777, Target: "../x"},
		"/pipe":     {Type: image.Special, Mode: 0o600},
		"/dynamic":  {Mode: 0o644, Program: image.Program{ELF: true, Loader: glibc}},
		"/static":   program(image.Program{ELF: true}),
		"/far":      program(image.Program{ELF: true, Loader: "/far"}),
		"/foreign":  program(image.Program{ELF: true, Arch: "arm64"}),
		"/cut":      program(image.Program{ELF: true, LoaderUnknown: true}),
		"/firmware": program(image.Program{}),
		"/stub":     program(image.Program{}),
		"/script":   program(image.Program{Interpreter: "/bin/sh -e"}),
		"/dos":      program(image.Program{Interpreter: "/bin/sh\r"}),
	} {
		if got, presence := facts.Stat(path); got != want || presence != image.Present {
			t.Errorf("%s is %+v, want %+v", path, got, want)
		}
	}
}

func TestCapabilities(t *testing.T) {
	const bindAndRaw, bpf = "\x00\x24\x00\x00\x00\x00\x00\x00", "\x80\x00\x00\x00\x00\x00\x00\x00"
	for record, want := range map[string]string{
		"\x01\x00\x00\x02" + bindAndRaw + bpf:                      "{NET_BIND_SERVICE,NET_RAW,BPF true}",
		"\x00\x00\x00\x01" + bindAndRaw:                            "{NET_BIND_SERVICE,NET_RAW false}",
		"\x01\x00\x00\x03" + bindAndRaw + bpf + "\xa0\x86\x01\x00": "{ false}",
	} {
		server := rt.File("server", 0o755, static)
		server.PAXRecords = map[string]string{capabilityRecord: record}
		file, _ := readLayers(t, layer{server, rt.HardLink("twin", "server")}).Stat("/twin")
		if got := fmt.Sprint(file.Program.Capabilities); got != want {
			t.Errorf("%q: got %s, want %s", record, got, want)
		}
	}
}

func TestOnlyShellScriptsKeepTheirText(t *testing.T) {
	long := "#!/bin/sh\n" + strings.Repeat("true\n", 1000)
	kept := layer{
		rt.File("start", 0o700, long), rt.File("a", 0o755, "#!/usr/bin/env bash\n"), rt.File("b", 0o755, "#!/command/with-contenv sh\r\n"),
		rt.File("lib.sh", 0o644, "log hello\n"), rt.File("plain", 0o755, "echo hello\n"), rt.File("etc/default/app", 0o644, "# Settings\n\nPORT=80\n"),
		rt.File("envvars", 0o644, strings.Repeat("# A licence.\n", 50)+"unset HOME\n"), rt.File("etc/os-release", 0o644, "ID=debian\n"),
	}
	others := layer{
		rt.File("tool", 0o755, "#!/usr/bin/python3\n"), rt.File("fish", 0o755, "#!/bin/fish\n"), rt.File("app.properties", 0o644, "password=x\n"),
		rt.File("id_rsa", 0o600, "-----BEGIN KEY-----\n"), rt.File("etc/shadow", 0o600, "root:x:1\n"), rt.File("binary", 0o755, static),
		rt.File("installer.sh", 0o755, "#!/bin/sh\n\x00"), rt.File("latin.sh", 0o755, "echo \xe9\n"), rt.File("huge.sh", 0o755, strings.Repeat("#", maxScript+1)),
		rt.File("replaced.sh", 0o755, "old\n"),
	}
	facts := readLayers(t, slices.Concat(kept, others, layer{rt.HardLink("twin", "start")}), layer{rt.File("replaced.sh", 0o755, static)})
	for _, entry := range append(kept, rt.File("twin", 0, long)) {
		if got, _ := facts.Script("/" + entry.Name); got != entry.Data {
			t.Errorf("%s has the text %q", entry.Name, got)
		}
	}
	for _, entry := range others {
		if got, known := facts.Script("/" + entry.Name); known {
			t.Errorf("%s has the text %.20q", entry.Name, got)
		}
	}

	var many layer
	for i := range maxLayerScripts/maxScript + 1 {
		many = append(many, rt.File(strconv.Itoa(i)+".sh", 0o644, strings.Repeat("#", maxScript)))
	}
	facts = readLayers(t, many)
	_, first := facts.Script("/" + many[0].Name)
	if _, last := facts.Script("/" + many[len(many)-1].Name); !first || last {
		t.Errorf("past the bound, the first is known: %v, and the last: %v", first, last)
	}
}

func TestTools(t *testing.T) {
	const banner = "\x00 multi-call binary.\x00BusyBox v1.36.1 (2024-05-21)\x00"
	exe := func(path, data string) rt.Entry { return rt.File(path, 0o755, dynamic+data) }
	coreutils := func(data string, more ...rt.Entry) layer {
		return append(layer{exe("usr/bin/cp", data), exe("usr/bin/ls", data)}, more...)
	}
	release := func(text string) rt.Entry { return rt.File("etc/os-release", 0o644, text) }
	for name, test := range map[string]struct {
		entries layer
		want    image.Tools
	}{
		"nothing":             {nil, image.Tools{}},
		"linked BusyBox":      {layer{exe("bin/busybox", banner), rt.Symlink("bin/sh", "/bin/busybox")}, image.Tools{Shell: "ash", BusyBox: "1.36.1"}},
		"renamed BusyBox":     {layer{exe("bin/sh", banner)}, image.Tools{Shell: "ash", BusyBox: "1.36.1"}},
		"BusyBox by its name": {layer{exe("bin/[", ""), rt.HardLink("bin/sh", "bin/["), rt.HardLink("bin/busybox", "bin/[")}, image.Tools{Shell: "ash"}},
		"a mention of it":     {layer{exe("bin/sh", "BusyBox v1.36.1")}, image.Tools{}},
		"old dash":            {layer{exe("usr/bin/dash", ""), rt.Symlink("usr/bin/sh", "dash"), rt.Symlink("bin", "usr/bin")}, image.Tools{Shell: "dash"}},
		"new dash":            {layer{exe("bin/dash", "pipefail"), rt.HardLink("bin/sh", "bin/dash")}, image.Tools{Shell: "dash", Pipefail: true}},
		"bash":                {layer{exe("bin/bash", "pipefail"), rt.Symlink("bin/sh", "bash")}, image.Tools{Shell: "bash"}},
		"a replaced shell":    {layer{exe("bin/dash", ""), rt.Symlink("bin/sh", "dash"), rt.File("bin/dash", 0o755, "")}, image.Tools{}},
		"by the binary":       {coreutils("GNU coreutils\x008.32\x00"), image.Tools{GNU: true, Coreutils: "8.32"}},
		"an unclear binary":   {coreutils("GNU coreutils\x008.32\x00\x009.4\x00"), image.Tools{GNU: true}},
		"by dpkg": {
			coreutils("GNU coreutils", rt.File("var/lib/dpkg/status", 0o644, "Package: apt\nVersion: 2.6\n\nPackage: coreutils\nVersion: 9.7-3\n")),
			image.Tools{GNU: true, Coreutils: "9.7"},
		},
		"by apk": {
			coreutils("GNU coreutils", rt.File("lib/apk/db/installed", 0o644, "P:coreutils-env\nV:1.0\n\nP:coreutils\nV:9.5-r2\n")),
			image.Tools{GNU: true, Coreutils: "9.5"},
		},
		"by the release":     {coreutils("", release("ID=debian\nVERSION_ID=\"12\"\n")), image.Tools{GNU: true, Coreutils: "9.1"}},
		"an unknown release": {coreutils("", release("ID=other\nVERSION_ID=12\n")), image.Tools{}},
		"a release alone":    {layer{release("ID=debian\nVERSION_ID=12\n")}, image.Tools{}},
		"uutils":             {coreutils("uutils, like GNU coreutils"), image.Tools{}},
		"BusyBox on Debian":  {coreutils(banner, release("ID=debian\nVERSION_ID=12\n")), image.Tools{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := readLayers(t, test.entries).Tools; got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestRealProgramsAreReadAsDebugELFReadsThem(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("programs are not ELF here")
	}
	for _, name := range []string{"dash", "busybox"} {
		data, err := os.ReadFile(testenv.Program(t, name))
		if err != nil {
			t.Fatal(err)
		}
		file, err := elf.NewFile(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		want := image.Program{ELF: true, Arch: runtime.GOARCH, BusyBox: name == "busybox"}
		if section := file.Section(".interp"); section != nil {
			want.Loader = strings.TrimSuffix(string(data[section.Offset:][:section.Size]), "\x00")
		}
		got, _, err := new(sniffer).sniff("/bin/program", int64(len(data)), bytes.NewReader(data))
		if err != nil || got != want {
			t.Errorf("%s is %+v (%v), want %+v", name, got, err, want)
		}
	}
}

func TestAccounts(t *testing.T) {
	passwd := func(text string) rt.Entry { return rt.File("etc/passwd", 0o644, text) }
	for name, test := range map[string]struct {
		entries layer
		want    image.Accounts
	}{
		"none": {nil, image.Accounts{Complete: true}},
		"users and groups": {
			layer{passwd("# note\napp:hash:1000:100:App:/home/app:/bin/sh\n\nshort:x:7"), rt.File("etc/group", 0o644, "users:x:100:\nwheel:x:10:root,app\n")},
			image.Accounts{
				Complete: true,
				Users:    []image.User{{Name: "app", UID: 1000, GID: 100, Groups: []int64{10}, Home: "/home/app"}, {Name: "short", UID: 7}},
				Groups:   map[string]int64{"users": 100, "wheel": 10},
			},
		},
		"a line that is not understood": {layer{passwd("+::::::\n")}, image.Accounts{}},
		"too large":                     {layer{passwd(strings.Repeat("a:x:1:1::/:\n", accountsSize))}, image.Accounts{}},
		"a link to a file not read":     {layer{rt.File("users", 0o644, "a:x:1:1::/:\n"), rt.Symlink("etc/passwd", "/users")}, image.Accounts{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := readLayers(t, test.entries).Accounts; !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestZstd(t *testing.T) {
	zstd := rt.Layer(t, rt.Tar(t, rt.File("a", 0o644, "")), tarball.WithCompression(compression.ZStd))
	source, host := serve(t, nil)
	rt.Push(t, host+"/app:1", rt.Image(t, "linux/amd64", v1.Config{}, zstd))
	lock, _ := update(t, source, image.Lock{}, want(t, host+"/app:1"))
	if _, presence := lock.Images[0].Platforms[0].Stat("/a"); presence != image.Present {
		t.Error("the file of a zstd layer is not there")
	}
}

func TestImagesThatNoRuntimeUnpacksAreRefused(t *testing.T) {
	for cause, archive := range map[string][]byte{
		"loop of symlinks":   rt.Tar(t, rt.Symlink("a", "b"), rt.Symlink("b", "a"), rt.File("a/x", 0o644, "")),
		"not a file of the":  rt.Tar(t, rt.HardLink("a", "a")),
		"has no target":      rt.Tar(t, rt.Symlink("a", "")),
		"unexpected EOF":     rt.Tar(t, rt.File("a", 0o644, strings.Repeat("x", 5000)))[:2000],
		"invalid tar header": bytes.Repeat([]byte("not a tar"), 100),
	} {
		_, err := readImage(t, rt.Image(t, "linux/amd64", v1.Config{}, rt.Layer(t, archive)))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// endlessLayer streams entries for as long as they are read.
type endlessLayer struct {
	v1.Layer
	name func(i int) string
}

func (l endlessLayer) Compressed() (io.ReadCloser, error) {
	r, w := io.Pipe()
	go func() {
		archive := tar.NewWriter(w)
		for i := 0; archive.WriteHeader(&tar.Header{Name: l.name(i), Typeflag: tar.TypeReg}) == nil; {
			i++
		}
	}()
	return r, nil
}

func TestPastALimitTheFilesAreUnknown(t *testing.T) {
	var deep layer
	for i := range maxEntries/2000 + 1 {
		deep = append(deep, rt.File(strconv.Itoa(i)+strings.Repeat("/d", 2000), 0o644, ""))
	}
	empty := rt.Layer(t, rt.Tar(t))
	for name, l := range map[string]v1.Layer{
		"many entries":        endlessLayer{empty, strconv.Itoa},
		"long names":          endlessLayer{empty, func(i int) string { return strings.Repeat("n", 4000) + strconv.Itoa(i) }},
		"one long path":       rt.Layer(t, rt.Tar(t, rt.File(strings.Repeat("d/", linux.PathMax)+"f", 0o644, ""))),
		"implied directories": rt.Layer(t, rt.Tar(t, deep...)),
	} {
		t.Run(name, func(t *testing.T) {
			facts, err := readImage(t, rt.Image(t, "linux/amd64", v1.Config{User: "app"}, l))
			if !errors.Is(err, errTooLarge) {
				t.Fatalf("got %v, want the limit", err)
			}
			_, file := facts.Stat("/bin")
			_, user := facts.User("app")
			if file != image.Unknown || user != image.Unknown || facts.Config.User != "app" {
				t.Errorf("got %+v, want only the config", facts)
			}
		})
	}
}

func TestTheConfigIsKept(t *testing.T) {
	config := v1.Config{
		Entrypoint: []string{"/start"}, Cmd: []string{}, Env: []string{"A=b", "bare"}, User: "app", WorkingDir: "/srv",
		Volumes: map[string]struct{}{"/var/log": {}, "/data": {}}, ExposedPorts: map[string]struct{}{"8080/tcp": {}, "53/udp": {}, "8080": {}, "http": {}},
	}
	want := image.Config{
		Entrypoint: []string{"/start"}, Env: []string{"A=b"}, User: "app", WorkingDir: "/srv", Volumes: []string{"/data", "/var/log"},
		Ports: []image.Port{{Number: 53, Protocol: "UDP"}, {Number: 8080, Protocol: "TCP"}},
	}
	facts, err := readImage(t, rt.Image(t, "linux/amd64", config))
	if err != nil || !reflect.DeepEqual(*facts.Config, want) {
		t.Errorf("got %+v (%v), want %+v", facts.Config, err, want)
	}
}
