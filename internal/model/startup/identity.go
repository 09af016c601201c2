package startup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// Identity is who a container runs as.
type Identity struct {
	User *vfs.User
	// RunAsUser and RunAsNonRoot are the fields in force: the container's, or else the pod's.
	RunAsUser, RunAsNonRoot manifest.Value
	// RootReplaced says that User is an operator's choice in the place of root, which its older versions may not make.
	RootReplaced bool
}

func setting(c *workload.Container, key string) manifest.Value {
	if c.SecurityValue(key).Exists() {
		return c.Security(key)
	}
	return c.Pod.SecurityContext.Get(key)
}

// DeclaresNonRoot reports whether the manifest alone shows that a container does not run as root.
func DeclaresNonRoot(c *workload.Container) bool {
	return idOr(setting(c, "runAsUser"), 0) != 0 || setting(c, "runAsNonRoot").IsTrue()
}

// AssignsIDs reports whether an operator or the platform may fill in the ids that the manifest leaves out.
func (s *Start) AssignsIDs() bool {
	return s.Pod.Omits(workload.IDs) || s.cluster.OpenShift
}

// Version returns the cluster's Kubernetes version, which may be unknown.
func (s *Start) Version() cluster.Version {
	return s.cluster.Version
}

func (c *Container) identify() Identity {
	id := Identity{RunAsUser: setting(c.Container, "runAsUser"), RunAsNonRoot: setting(c.Container, "runAsNonRoot")}
	user := &vfs.User{UID: vfs.Unknown, GID: vfs.Unknown, MoreGroups: true}
	imageUser, imageKnown := c.ImageUser()
	switch uid, given := id.RunAsUser.Int(); {
	case given && uid == 0 && c.Pod.RootBecomes != 0:
		user, id.RootReplaced = c.Account(strconv.FormatInt(c.Pod.RootBecomes, 10)), true
	case given:
		user = c.Account(strconv.FormatInt(uid, 10))
	case !id.RunAsUser.Exists() && !c.Walk.AssignsIDs() && imageKnown:
		user = c.Account(imageUser)
	}
	if group := setting(c.Container, "runAsGroup"); group.Exists() || c.Walk.AssignsIDs() {
		user.GID = idOr(group, vfs.Unknown)
	}
	pod := c.Pod.SecurityContext.Unplaced()
	if pod.TextOf("supplementalGroupsPolicy") == "Strict" {
		user.Groups, user.MoreGroups = nil, false
	}
	for _, group := range append(pod.Get("supplementalGroups").Items(), pod.Get("fsGroup")) {
		if gid, ok := group.Int(); ok {
			user.Groups = append(user.Groups, gid)
		}
	}
	user.MoreGroups = user.MoreGroups || c.Walk.AssignsIDs()

	switch {
	case user.UID != vfs.Unknown:
		user.Root = vfs.Is(user.UID == 0)
	case id.RunAsNonRoot.IsTrue():
		user.Root = vfs.No
	}
	user.Bounding, user.NoNewPrivileges = c.capabilities(), c.noNewPrivileges()
	id.User = user
	return id
}

func idOr(v manifest.Value, otherwise int64) int64 {
	if id, ok := v.Int(); ok {
		return id
	}
	return otherwise
}

// Account resolves USER[:GROUP] against the image's users, as the runtime does.
func (c *Container) Account(spec string) *vfs.User {
	name, group, hasGroup := strings.Cut(spec, ":")
	if name == "" || name == "root" {
		name = "0"
	}
	user := &vfs.User{UID: vfs.Unknown, GID: vfs.Unknown, MoreGroups: true}
	if uid, err := strconv.ParseInt(name, 10, 64); err == nil {
		user.UID = uid
	}
	accounts := c.Accounts()
	if accounts == nil {
		return user
	}
	switch entry, presence := accounts.User(name); presence {
	case image.Present:
		user.UID, user.GID, user.Groups, user.MoreGroups = entry.UID, entry.GID, slices.Clone(entry.Groups), false
	case image.Absent:
		user.GID, user.MoreGroups = 0, false
	case image.Unknown:
	}
	if hasGroup {
		// Runtimes differ on whether the user's own groups stay.
		user.GID, user.Groups, user.MoreGroups = vfs.Unknown, nil, user.MoreGroups || len(user.Groups) > 0
		if gid, err := strconv.ParseInt(group, 10, 64); err == nil {
			user.GID = gid
		} else if gid, presence := accounts.Group(group); presence == image.Present {
			user.GID = gid
		}
	}
	return user
}

// IsRefusedAsRoot reports whether the kubelet does not start the container at all, since it asks not to be root and is.
func (c *Container) IsRefusedAsRoot() bool {
	return c.RunAsNonRoot.IsTrue() && c.User.Root == vfs.Yes
}

// ChangesUser reports whether the container is seen to run something as another user than the one that it starts as.
// Where the walk cannot follow, as into the args of an unknown image, the name of a program for that counts.
func (c *Container) ChangesUser() bool {
	if c.changesUser == vfs.Maybe {
		c.changesUser = vfs.Is(slices.ContainsFunc(c.Runs, func(run *Run) bool {
			return run.ChangesUser || run.RanUnknown && shell.NamesUserChanger(run.Argv)
		}))
	}
	return c.changesUser == vfs.Yes
}
