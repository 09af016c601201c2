// Package shell works out what a command line, and any script that it starts,
// does to a file system. It executes nothing.
//
// The model is an interpreter over values and files that may be unknown. Where
// a script branches on something unknown, the model runs it again down the
// other branch, and claims only what holds on every path. A program that it
// does not model may do anything that its user may do.
package shell

import (
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/model/vfs"
)

// UnknownDir stands for a working directory that is not known.
const UnknownDir = "/" + "\ue001"

// Process is what a command starts with.
type Process struct {
	Container string
	FS        vfs.FS
	User      *vfs.User
	Env       Env
	Dir       string
	// Facts is nil for an unknown image.
	Facts *image.Facts
	// Arch is the node's architecture, or "".
	Arch string
	// Installed, if set, settles which programs exist where FS cannot tell.
	Installed *vfs.FS
	// Concurrent says that another process changes files while this one waits.
	Concurrent bool
	// Earlier are the faults of containers that ran before, which may explain a missing file.
	Earlier []*Fault
	Cache   *Cache
}

// Env is a process's environment.
type Env struct {
	// Vars holds the variables that are set. A value may contain Unknown.
	Vars map[string]string
	// MayBeSet reports whether a variable that Vars lacks could be set all the same.
	MayBeSet func(name string) bool
}

// Result is what holds on every path through a command.
type Result struct {
	// Succeeds says whether the command ends with status 0, given that its downloads work.
	Succeeds vfs.Truth
	// FS is the file system once the command has succeeded, or else once it has got as far as it can.
	FS vfs.FS
	// Installed is FS as it was before the last step, if that step ran an unknown program such as a server.
	Installed vfs.FS
	// Endless is set when no path succeeds, and some loop for ever.
	Endless bool
	// Abandoned is set when some path was not followed to its end.
	Abandoned bool
	// RanUnknown is set when some of what it does is unknown.
	RanUnknown bool
	// WroteThroughUnknown is set when it wrote to a path that an unknown link could lead into a volume.
	WroteThroughUnknown bool

	// FollowsImage is set when it read a script of the image, and UsesExec when one of these hands over to a program with exec.
	FollowsImage, UsesExec bool

	// The rest was seen on at least one path.

	// Removes is set when it took a file out of a volume.
	Removes bool
	// ChangesUser is set when it ran su, sudo, gosu or one of their kin.
	ChangesUser bool
	// Forwarded is the command that the image's entrypoint executes with the manifest's words, if it does nothing else.
	Forwarded []Word
	Launches  []*Launch
	Faults    []*Fault
	Downloads []*Download
	Writes    []Write
	// Copies also holds those that fail, and those with options that the model does not follow.
	Copies []Copy
	// Scripts holds those of the manifest, and not the image's.
	Scripts []*Script
	// Programs holds each file that was run, as far as it was found.
	Programs []vfs.Place
	// Unfollowed holds the commands whose effect is not known, once for each time that a path met them.
	Unfollowed []UnfollowedCall
}

// UnfollowedCall is an unknown program, or a known one with an unknown option, and its working directory.
type UnfollowedCall struct {
	*Call
	Dir string
}

// Write is a change to a file.
type Write struct {
	Call  *Call
	Word  Word
	Place vfs.Place
	// OnlyAttributes is set for a change of owner or mode.
	OnlyAttributes bool
	Manner         Manner
	// Later holds the other steps that change the same file in that way.
	Later []Write
}

// Manner says what a step does about a file that is already at the place of its write.
type Manner uint8

// The ways to write.
const (
	// Overwrites writes into the file, or replaces it, if the user may.
	Overwrites Manner = iota
	// Creates may refuse it, as mkdir does without -p.
	Creates
	// Moves replaces it with another, which is then gone from its old place.
	Moves
)

// Copy is one source of a cp, mv or install, with the destination that the call names.
// The paths are clean and absolute. Where a path starts with an unknown word, it is Unknown.
type Copy struct {
	Source, Destination string
}

// Run follows a command line as the container runtime would start it.
func Run(p Process, argv []Word) *Result {
	e := &explorer{Process: p}
	return e.conclude(slices.Collect(e.explore(argv)))
}

// Unnoticed reports whether the command would still succeed if the server answered one download with an error.
func Unnoticed(p Process, argv []Word, d *Download) bool {
	hit := false
	for t := range (&explorer{Process: p, failingDownload: d}).explore(argv) {
		if t.end == abandoned || t.downloadFailed && t.mayNotice() {
			return false
		}
		hit = hit || t.downloadFailed
	}
	return hit
}

// mayNotice reports whether a path on which the download failed may end in failure, or look at what was saved.
func (t *trace) mayNotice() bool {
	return t.end != running || t.inspected || t.failed()
}
