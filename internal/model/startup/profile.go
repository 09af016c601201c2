package startup

import (
	"maps"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
)

// This file lets a profile stand in for an image that nothing else describes.

// Supposes reports whether the walks rest on a profile's word about an image.
func (s *Start) Supposes() bool {
	return slices.ContainsFunc(s.Walks, func(w *Walk) bool { return slices.ContainsFunc(w.Containers, (*Container).IsSupposed) })
}

// IsSupposed reports whether a profile is all that is known of the container's image.
func (c *Container) IsSupposed() bool {
	return c.Facts == nil && c.Profile != nil
}

// supposed returns what a profile says in place of the image's facts. It is empty where there are facts, or no profile.
func (c *Container) supposed() *profile.Image {
	if c.IsSupposed() {
		return &c.Profile.Image
	}
	return &nothingSupposed
}

var nothingSupposed profile.Image

// ImageUser returns the image's USER, and whether that is known.
func (c *Container) ImageUser() (user string, known bool) {
	if config := c.config(); config != nil {
		return config.User, true
	}
	return c.supposed().User, c.supposed().User != ""
}

// ImageVolumes returns the image's VOLUME paths, as far as they are known.
func (c *Container) ImageVolumes() []string {
	if config := c.config(); config != nil {
		return config.Volumes
	}
	return c.supposed().Volumes
}

// imageCommand returns a config that holds the image's entrypoint and default arguments, or nil.
func (c *Container) imageCommand() *image.Config {
	if i := c.supposed(); i.Entrypoint != nil || i.Cmd != nil {
		return &image.Config{Entrypoint: i.Entrypoint, Cmd: i.Cmd}
	}
	return c.config()
}

// Accounts returns facts that hold the image's users, or nil.
// A profile names the only account that owns anything, so the others are as good as absent.
func (c *Container) Accounts() *image.Facts {
	if !c.IsSupposed() {
		return c.Facts
	}
	users := []image.User{{Name: "root"}}
	account := c.Profile.Account
	if account.Name != "" {
		users = append(users, image.User{Name: account.Name, UID: account.UID, GID: account.GID, Groups: account.Groups})
	}
	// An account that differs between the tags in question is not known, and may be anybody.
	complete := account.Name != "" || !slices.ContainsFunc(slices.Collect(maps.Values(c.Profile.Dirs)), profile.Dir.IsAccounts)
	return &image.Facts{Accounts: image.Accounts{Users: users, Complete: complete}}
}

// Given returns a variable as the pod and the image set it. Unlike the
// environment, it leaves out Services, and takes a profile to list the image's variables that matter.
func (c *Container) Given(name string) (value string, set vfs.Truth) {
	if value, declared := c.declared.vars[name]; declared {
		return value, vfs.Yes
	}
	if c.declared.mayBeGiven(name) {
		return shell.Unknown, vfs.Maybe
	}
	if config := c.config(); config != nil {
		for _, entry := range slices.Backward(config.Env) {
			if entryName, value := splitVariable(entry); entryName == name {
				return value, vfs.Yes
			}
		}
	}
	value, found := c.supposed().Env[name]
	return value, vfs.Is(found)
}

// unknownRoot returns the root of an unknown image, with the directories and config files that its profile lists.
func unknownRoot(i *profile.Image) *vfs.Node {
	root := vfs.UnseenDir()
	id := func(name string, ofAccount int64) int64 {
		switch name {
		case "root":
			return 0
		case i.Account.Name:
			return ofAccount
		default:
			return vfs.Unknown
		}
	}
	// In this order a directory comes before what it holds.
	for _, name := range slices.Sorted(maps.Keys(i.Dirs)) {
		dir := i.Dirs[name]
		node := vfs.UnseenDir().With(func(n *vfs.Node) {
			n.Mode, n.UID, n.GID = dir.Mode, id(dir.Owner, i.Account.UID), id(dir.Group, i.Account.GID)
		})
		if dir.Target != "" {
			node = &vfs.Node{Kind: vfs.Link, Mode: 0o777, Target: dir.Target}
		}
		root = root.Put(linux.Split(path.Clean(name)), node)
	}
	for name := range i.Shipped {
		root = root.Put(linux.Split(path.Clean(name)), vfs.Something(vfs.File, nil))
	}
	// Nearly every image has this link, and scripts use both spellings.
	return root.Put([]string{"var", "run"}, &vfs.Node{Kind: vfs.Link, Mode: 0o777, Target: "/run"})
}
