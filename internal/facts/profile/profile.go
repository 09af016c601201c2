// Package profile tells what the program of a well-known image needs at start, and what
// switches each need off. It is data with a source, and works without a lock.
// docs/profiles.md describes the format.
package profile

import (
	"cmp"
	"maps"
	"path"
	"slices"
)

// Profile describes an image and its program.
type Profile struct {
	Scope
	// Except lists repositories that the scope's patterns are not meant for.
	Except Patterns
	// Holds is a file that marks a locked image as one of a family, whatever its name.
	Holds string
	// AnyImage says that the programs need the same in whichever image they lie.
	AnyImage bool
	// Recent is the oldest version that a tag without one is taken to stand for.
	Recent  Version
	Sources []string

	Image
	Variants []Variant

	// Programs are the names that the needs are about. The first is the one that the entrypoint prefers.
	Programs Patterns
	// Takes matches the first arguments that the entrypoint hands to that program. By default they are options.
	Takes Patterns
	// Unless says when the program does something else than serve, and so has none of the needs.
	Unless   Condition
	Config   Config
	Settings map[string]Setting
	// Needs are in the order in which a start meets them.
	Needs []Need
}

// Image is what a lock would tell. Whatever is empty is unknown.
type Image struct {
	// User is the image's USER.
	User string
	// Account is the user that the program is meant to run as.
	Account         Account
	Entrypoint, Cmd []string
	WorkingDir      string
	Env             map[string]string
	Volumes         []string
	Dirs            map[string]Dir
	// Shipped gives the statements that matter of the image's own config files.
	Shipped map[string]string
}

// Account is a user of an image, with its group. The zero value is unknown.
type Account struct {
	Name string
	UID  int64 `yaml:"uid"`
	GID  int64 `yaml:"gid"`
	// Groups are those that list the user as a member.
	Groups []int64
}

// Variant holds what differs in some of a profile's tags.
type Variant struct {
	Scope
	Image
}

// Config says where a program reads its settings from.
type Config struct {
	Syntax Syntax
	// File is the one that the program cannot do without.
	File Template
	// DropIns match further files, which it reads if they are there.
	DropIns []Template
	// Inline lists the options whose value is read like a file.
	Inline Patterns
	// Base is the directory in which relative paths start. By default it is the working directory.
	Base string
	// Includes and Opens are the keys that name another file, which must be there. One that is included holds more settings.
	Includes, Opens []string
	// MayInclude are the keys that include a file if it is there.
	MayInclude []string
	// Sections are those of an ini file that the program reads.
	Sections []string
}

// Syntax is how a config file is written.
type Syntax string

// The syntaxes. In Lines, which is the default, each line is a key and a value, with or without = between them.
const (
	Lines Syntax = "lines"
	Nginx Syntax = "nginx"
)

// Setting is a value that a pod can choose. Arguments beat variables, which beat config files.
type Setting struct {
	// Args are the options that set it.
	Args Patterns
	// Operand matches an argument that sets it without an option.
	Operand Patterns
	Env     []string
	// Key is its name in a config file.
	Key     string
	Default string
	// Many says that each mention adds a value, and does not replace the one before.
	Many bool
	// MainOnly says that the files which the image's own config includes are no place for it.
	MainOnly bool
}

// Launcher returns the name of the program that the entrypoint leads to, past an init such as tini. It may be "".
func (i *Image) Launcher() string {
	if len(i.Entrypoint) == 0 {
		return ""
	}
	return path.Base(i.Entrypoint[len(i.Entrypoint)-1])
}

// narrowed returns the profile as it holds for one image.
func (p *Profile) narrowed(s subject) *Profile {
	n := *p
	n.Variants = nil
	for _, v := range p.Variants {
		switch v.fit(s, p.Recent) {
		case fits:
			n.adopt(&v.Image)
		case mayFit:
			n.forget(&v.Image)
		case misses:
		}
	}
	n.Needs = slices.DeleteFunc(slices.Clone(p.Needs), func(need Need) bool { return need.fit(s, p.Recent) != fits })
	return &n
}

// adopt takes over what a variant states.
func (i *Image) adopt(v *Image) {
	i.User, i.WorkingDir = cmp.Or(v.User, i.User), cmp.Or(v.WorkingDir, i.WorkingDir)
	if v.Account.Name != "" {
		i.Account = v.Account
	}
	if v.Entrypoint != nil || v.Cmd != nil {
		i.Entrypoint, i.Cmd = v.Entrypoint, v.Cmd
	}
	i.Volumes = slices.Concat(i.Volumes, v.Volumes)
	i.Env, i.Dirs, i.Shipped = with(i.Env, v.Env), with(i.Dirs, v.Dirs), with(i.Shipped, v.Shipped)
}

// forget drops what a variant would change. Its volumes count, since each only makes a path's state unknown.
func (i *Image) forget(v *Image) {
	if v.User != "" {
		i.User = ""
	}
	if v.WorkingDir != "" {
		i.WorkingDir = ""
	}
	if v.Account.Name != "" {
		i.Account = Account{}
	}
	if v.Entrypoint != nil || v.Cmd != nil {
		i.Entrypoint, i.Cmd = nil, nil
	}
	i.Volumes = slices.Concat(i.Volumes, v.Volumes)
	i.Env, i.Dirs, i.Shipped = without(i.Env, v.Env), without(i.Dirs, v.Dirs), without(i.Shipped, v.Shipped)
}

func with[V any](base, more map[string]V) map[string]V {
	all := maps.Collect(maps.All(base))
	maps.Copy(all, more)
	return all
}

func without[V any](base, gone map[string]V) map[string]V {
	kept := maps.Clone(base)
	for key := range gone {
		delete(kept, key)
	}
	return kept
}
