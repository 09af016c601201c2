// Package linux holds what is true of paths and modes in every container and on every node.
package linux

import (
	"slices"
	"strings"
)

// The kernel's limits: on the size of a path with its closing NUL, on a name in it, and on the links that it follows.
const (
	PathMax  = 4096
	NameMax  = 255
	MaxLinks = 40
)

// The bits of a mode above the permissions.
const (
	Sticky = 0o1000 << iota
	Setgid
	Setuid
)

// DefaultPath is the PATH that runtimes give an image that sets none, and so where the usual tools live.
const DefaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// Within reports whether a clean absolute path is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// WithinAny is Within for any of several directories.
func WithinAny(name string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(name, dir) })
}

// Split returns the elements of a path.
func Split(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}
