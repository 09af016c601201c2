package remedy

import (
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
)

// This file finds what a script needs by following it as other users.

func followAs(run *startup.Run, user *vfs.User) *shell.Result {
	process := run.Process
	process.User = user
	return shell.Run(process, run.Argv)
}

// CapabilitiesFor returns what root lacks to get through some runs of a command, beyond what it is known to lack.
func CapabilitiesFor(lacks linux.Capabilities, runs ...*startup.Run) linux.Capabilities {
	for _, run := range runs {
		for before := linux.Capabilities(0); before != lacks; {
			user := *run.Process.User
			user.Bounding = vfs.Capabilities{Held: user.Bounding.Held | lacks, Possible: user.Bounding.Possible | lacks}
			before = lacks
			for _, f := range followAs(run, &user).Faults {
				if f.Fatal && f.Root().User.Root == vfs.Yes {
					lacks |= f.Root().Lacks
				}
			}
		}
	}
	return lacks
}

// AsScriptsUser starts the container as the user that its script becomes when it may, or else as the image's own.
// It is nil unless the script then gets through each run.
func AsScriptsUser(c *startup.Container, runs ...*startup.Run) *finding.Repair {
	for _, id := range []*vfs.User{finalUser(runs[0]), imageUser(c)} {
		if id == nil || id.UID <= 0 || id.GID == vfs.Unknown {
			continue
		}
		user := *c.User
		user.UID, user.GID, user.Root = id.UID, id.GID, vfs.No
		fails := func(run *startup.Run) bool { return followAs(run, &user).Succeeds == vfs.No }
		if user.UID != c.User.UID && !slices.ContainsFunc(runs, fails) {
			return runAs(c, user.UID, user.GID)
		}
	}
	return nil
}

// finalUser returns who runs the last program when the command starts as root with all capabilities, or nil.
func finalUser(run *startup.Run) *vfs.User {
	root := &vfs.User{Root: vfs.Yes, Bounding: vfs.Capabilities{Held: linux.AllCapabilities, Possible: linux.AllCapabilities}}
	for _, launch := range slices.Backward(followAs(run, root).Launches) {
		if launch.User.Root == vfs.No {
			return launch.User
		}
	}
	return nil
}

func imageUser(c *startup.Container) *vfs.User {
	if c.Facts == nil || c.Facts.Config == nil {
		return nil
	}
	return c.Account(c.Facts.Config.User)
}
