package shell

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/vfs"
)

// file is one file of the container that the tests share. A link's text is its target.
type file struct {
	path     string
	kind     vfs.Kind
	mode     int64
	uid, gid int64
	text     string
}

const (
	// volume is writable and the working directory. configMap is read-only.
	volume    = "/vol"
	configMap = "/config"
	// programs is the read-only home of the shell and its tools.
	programs = "/usr"
	appUser  = 1000
)

// files lists each directory before what it holds.
var files = []file{
	{"/", vfs.Dir, 0o755, 0, 0, ""},
	{"/app", vfs.Dir, 0o755, 0, 0, ""},
	{"/app/conf", vfs.File, 0o644, 0, 0, "conf\n"},
	{"/app/dangling", vfs.Link, 0o777, 0, 0, "gone"},
	{"/app/lib", vfs.Dir, 0o755, 0, 0, ""},
	{"/app/lib/.hidden", vfs.File, 0o644, 0, 0, ""},
	{"/app/lib/one.so", vfs.File, 0o755, 0, 0, "one\n"},
	{"/app/lib/two.so", vfs.Link, 0o777, 0, 0, "one.so"},
	{"/app/link", vfs.Link, 0o777, 0, 0, "tool"},
	{"/app/private", vfs.Dir, 0o700, 0, 0, ""},
	{"/app/private/key", vfs.File, 0o644, 0, 0, "key\n"},
	{"/app/secret", vfs.File, 0o600, 0, 0, "secret\n"},
	{"/app/tool", vfs.File, 0o755, 0, 0, "#!/bin/sh\necho tool\n"},
	{"/bin", vfs.Link, 0o777, 0, 0, "usr/bin"},
	{"/etc", vfs.Dir, 0o755, 0, 0, ""},
	{"/etc/group", vfs.File, 0o644, 0, 0, "root:x:0:\napp:x:1000:\n"},
	{"/etc/passwd", vfs.File, 0o644, 0, 0, "root:x:0:0::/:/bin/sh\napp:x:1000:1000::/home:/bin/sh\n"},
	{"/home", vfs.Dir, 0o755, appUser, appUser, ""},
	{"/home/notes", vfs.File, 0o664, appUser, appUser, "notes\n"},
	{"/lib", vfs.Link, 0o777, 0, 0, "usr/lib"},
	{"/lib64", vfs.Link, 0o777, 0, 0, "usr/lib64"},
	{"/proc", vfs.Dir, 0o755, 0, 0, ""},
	{"/proc/self", vfs.Dir, 0o755, 0, 0, ""},
	{"/proc/self/exe", vfs.Link, 0o777, 0, 0, "/usr/bin/sh"}, // gosu looks at its own mode
	{"/tmp", vfs.Dir, 0o1777, 0, 0, ""},
	{"/tmp/roots", vfs.File, 0o644, 0, 0, "roots\n"},
	{configMap, vfs.Dir, 0o755, 0, 0, ""},
	{configMap + "/env.sh", vfs.File, 0o644, 0, 0, "X=sourced\n"},
	{configMap + "/setup.sh", vfs.File, 0o755, 0, 0, "#!/bin/sh\nset -e\nmkdir -p \"${1:-made}\"\necho done > \"${1:-made}/marker\"\n"},
	{volume, vfs.Dir, 0o777, 0, 0, ""},
	{volume + "/dir", vfs.Dir, 0o755, appUser, appUser, ""},
	{volume + "/dir/inner", vfs.File, 0o644, appUser, appUser, "inner\n"},
	{volume + "/old", vfs.File, 0o644, appUser, appUser, "old\n"},
	{volume + "/shared", vfs.Dir, 0o2775, 0, appUser, ""},
}

// tools are the programs of every image, besides its shell.
var tools = strings.Fields(`basename cat chgrp chmod chown chroot cp dirname env expr find grep gunzip gzip id ln ls mkdir mktemp mv
	rm rmdir sed sort stat su tar tee touch tr uname unzip wc wget which whoami`)

// extraTools are programs of their own even beside BusyBox.
var extraTools = strings.Fields("envsubst gosu groupadd runuser setpriv useradd usermod")

var environment = map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/home", "DEST": "/vol/dir", "EMPTY": ""}

// container says which image runs, and as whom. Dash and Bash come with GNU's tools, and Ash with BusyBox's.
type container struct {
	dialect Dialect
	uid     int64
	// capabilities is the bounding set.
	capabilities linux.Capabilities
}

var (
	debian  = container{Dash, 0, linux.AllCapabilities}
	fedora  = container{Bash, 0, linux.AllCapabilities}
	busybox = container{Ash, 0, linux.AllCapabilities}
)

func (c container) String() string {
	if c.capabilities == linux.AllCapabilities {
		return fmt.Sprintf("%s as uid %d", c.dialect, c.uid)
	}
	return fmt.Sprintf("%s as uid %d with [%s]", c.dialect, c.uid, c.capabilities)
}

func (c container) asApp() container { return container{c.dialect, appUser, c.capabilities} }

// with returns the container with only these capabilities.
func (c container) with(kept linux.Capabilities) container { return container{c.dialect, c.uid, kept} }

// binaries returns the names in /usr/bin, of which the first is the shell.
func (c container) binaries() []string {
	if c.dialect == Ash {
		return slices.Concat([]string{"busybox"}, tools, extraTools)
	}
	// Debian's BusyBox has no install.
	return slices.Concat([]string{string(c.dialect), "curl", "getent", "install"}, tools, extraTools)
}

func (c container) facts() *image.Facts {
	facts := &image.Facts{
		Arch: "amd64", Files: image.NewWholeTree(), Tools: image.Tools{Shell: string(c.dialect), GNU: true, Coreutils: "9.1"},
		Accounts: image.Accounts{
			Complete: true, Groups: map[string]int64{"root": 0, "app": appUser},
			Users: []image.User{{Name: "root"}, {Name: "app", UID: appUser, GID: appUser}},
		},
	}
	if c.dialect == Ash {
		facts.Tools = image.Tools{Shell: string(Ash), BusyBox: "1.35.0"}
	}
	types := map[vfs.Kind]image.FileType{vfs.File: image.Regular, vfs.Dir: image.Directory, vfs.Link: image.Symlink}
	for _, f := range files {
		described := image.File{Type: types[f.kind], Mode: uint32(f.mode), UID: f.uid, GID: f.gid}
		if f.kind == vfs.Link {
			described.Target = f.text
		}
		if !linux.Within(f.path, volume) && !linux.Within(f.path, configMap) {
			facts.Files.Put(f.path, described)
		}
	}
	for _, name := range c.binaries() {
		facts.Files.Put(programs+"/bin/"+name, image.File{Mode: 0o755, Program: image.Program{ELF: true, BusyBox: c.dialect == Ash && !slices.Contains(extraTools, name)}})
	}
	facts.Files.Put(programs+"/bin/sh", image.File{Type: image.Symlink, Mode: 0o777, Target: c.binaries()[0]})
	return facts
}

// store returns the files at and below a mount point.
func store(mountPoint string) (top *vfs.Node) {
	for _, f := range files {
		if linux.Within(f.path, mountPoint) {
			n := &vfs.Node{Kind: f.kind, Mode: f.mode, UID: f.uid, GID: f.gid}
			if f.kind == vfs.File {
				n.Content = &vfs.Content{Text: f.text}
			}
			top = top.Put(linux.Split(strings.TrimPrefix(f.path, mountPoint)), n)
		}
	}
	return top
}

func (c container) process() Process {
	return c.processOf(c.facts())
}

// processOf is process with other facts about the image, or none.
func (c container) processOf(facts *image.Facts) Process {
	fs, _ := vfs.New(vfs.FromImage(facts), false, []*vfs.Node{store(volume), store(configMap)}).
		Mount(&vfs.Mount{Path: volume, Source: vfs.Location{Store: 1, Path: "/"}}).
		Mount(&vfs.Mount{Path: configMap, Source: vfs.Location{Store: 2, Path: "/"}, ReadOnly: true}).
		Mount(&vfs.Mount{Path: programs, Source: vfs.Location{Path: programs}, ReadOnly: true}).
		MountNode("/dev", vfs.UnseenDir())
	root := vfs.Is(c.uid == 0)
	return Process{
		Container: "init", FS: fs, Dir: volume, Facts: facts, Arch: "amd64",
		User:  &vfs.User{UID: c.uid, GID: c.uid, Root: root, Bounding: vfs.Capabilities{Held: c.capabilities, Possible: c.capabilities}, NoNewPrivileges: vfs.No},
		Cache: &Cache{},
		Env:   Env{Vars: environment, MayBeSet: func(string) bool { return false }},
	}
}

// commandLine returns arguments as the items of a list in a manifest.
func commandLine(tb testing.TB, args ...string) []Word {
	tb.Helper()
	pod := []byte("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\ncommand:\n")
	for _, arg := range args {
		pod = fmt.Appendf(pod, "- %q\n", arg)
	}
	stream, err := manifest.Parse("pod.yaml", string(pod))
	if err != nil {
		tb.Fatal(err)
	}
	var words []Word
	for _, item := range stream.Resources()[0].Root().Get("command").Items() {
		words = append(words, Item(item, item.Text(), SameOffset))
	}
	return words
}

// run follows sh -c script.
func (c container) run(tb testing.TB, script string) *Result {
	tb.Helper()
	return Run(c.process(), commandLine(tb, "sh", "-c", script))
}

// inVolume finds a file by its path from the working directory.
func inVolume(r *Result, name string) vfs.Place {
	return r.FS.ResolveLink(path.Join(volume, name), nil)
}
