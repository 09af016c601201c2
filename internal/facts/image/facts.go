// Package image tells what a container image holds, from the configuration,
// from locks and from the built-in catalog. It never uses the network.
//
// Every fact is present, absent or unknown. A path is absent only when the
// complete listing of an ancestor lacks it; what a source left out is unknown.
package image

import (
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/lib/linux"
)

// Presence says whether an image has something.
type Presence uint8

// The zero Presence claims nothing.
const (
	Unknown Presence = iota
	Absent
	Present
)

// missing is the presence of what a listing lacks.
func missing(complete bool) Presence {
	if complete {
		return Absent
	}
	return Unknown
}

// Facts is what is known of an image on one platform. Reads are safe for concurrent use.
type Facts struct {
	Arch     string  // a GOARCH name; "" when the facts hold for every platform
	Config   *Config // nil when unknown
	Tools    Tools
	Accounts Accounts
	Files    *Tree // nil when unknown
	// Detailed says that ports, capabilities and scripts were recorded. Without it,
	// a program that shows no capability may have some.
	Detailed bool
}

// Tools says which shell and utilities an image has. An empty string is unknown.
type Tools struct {
	Shell     string `yaml:"shell"`     // what /bin/sh is: dash, ash or bash
	Pipefail  bool   `yaml:"pipefail"`  // its dash has set -o pipefail
	BusyBox   string `yaml:"busybox"`   // a version, such as 1.35.0
	GNU       bool   `yaml:"gnu"`       // cp and its kin are GNU coreutils
	Coreutils string `yaml:"coreutils"` // their version, such as 9.1
}

// Accounts are the users and groups of /etc/passwd and /etc/group.
type Accounts struct {
	Complete bool             `yaml:"complete"` // there are no others
	Users    []User           `yaml:"users"`
	Groups   map[string]int64 `yaml:"groups"`
}

// User is an account of an image.
type User struct {
	Name   string  `yaml:"name"`
	UID    int64   `yaml:"uid"`
	GID    int64   `yaml:"gid"`
	Groups []int64 `yaml:"groups"` // those that list the user as a member
	Home   string  `yaml:"home"`
}

// User finds the first user with a name or, given a number, with that uid.
func (f *Facts) User(nameOrID string) (User, Presence) {
	matches := func(u User) bool { return u.Name == nameOrID }
	if uid, err := strconv.ParseInt(nameOrID, 10, 64); err == nil {
		matches = func(u User) bool { return u.UID == uid }
	}
	if i := slices.IndexFunc(f.Accounts.Users, matches); i >= 0 {
		return f.Accounts.Users[i], Present
	}
	return User{}, missing(f.Accounts.Complete)
}

// Group finds the id of a named group.
func (f *Facts) Group(name string) (int64, Presence) {
	if gid, ok := f.Accounts.Groups[name]; ok {
		return gid, Present
	}
	return 0, missing(f.Accounts.Complete)
}

// Stat describes a clean absolute path. It follows no link, so what lies below one is unknown.
func (f *Facts) Stat(path string) (File, Presence) { return f.Files.Stat(path) }

// List returns the sorted names in a directory, with those that only may be
// there, and whether it can hold no others.
func (f *Facts) List(dir string) (names []string, complete bool) { return f.Files.List(dir) }

// Named returns, sorted, every path known to be present whose last element is base.
func (f *Facts) Named(base string) []string { return f.Files.Named(base) }

// Script returns the text of a file that a shell runs or sources. As for Stat, the path has no links.
// A lock keeps the text of just the files that were asked for.
func (f *Facts) Script(path string) (text string, known bool) { return f.Files.Script(path) }

// FileType is the kind of a file.
type FileType uint8

// Special stands for devices, sockets and pipes.
const (
	Regular FileType = iota
	Directory
	Symlink
	Special
)

// File describes one file of an image.
type File struct {
	Type     FileType
	Mode     uint32 // the unix permission bits, with setuid, setgid and sticky
	UID, GID int64
	Target   string // of a Symlink
	Program  Program
}

// Program says what executing a regular file takes. The zero value knows nothing.
type Program struct {
	Arch                        string // a GOARCH name; "" is the image's own
	Loader                      string // "" is static, unless LoaderUnknown
	Interpreter                 string // what follows #! on the first line, less outer blanks; a \r is kept
	ELF, LoaderUnknown, BusyBox bool
	Capabilities                FileCapabilities
}

// FileCapabilities are those that setcap gave a program.
type FileCapabilities struct {
	Permitted linux.Capabilities
	// Effective programs cannot be executed at all where one of them is not in the bounding set.
	Effective bool
}

// executable reports whether f is a regular file that someone may execute.
func (f File) executable() bool { return f.Type == Regular && f.Mode&0o111 != 0 }
