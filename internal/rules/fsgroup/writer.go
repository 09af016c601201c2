package fsgroup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// writer returns the mount through which a container is the first to write to a volume that belongs to root, and as whom.
// Where the manifest and the facts show no user other than root, it takes a profile to say that the program writes there.
func writer(c *startup.Container, v *startup.Volume) (*startup.Mount, *vfs.User) {
	if isKnownNonRoot(c) {
		return firstWriter(c, c.User, v), c.User
	}
	for _, u := range need.Of(c).Failed(need.OnClaim) {
		if u.Mount.Volume == v && firstWriter(c, u.User, v) != nil {
			return u.Mount, u.User
		}
	}
	return nil, nil
}

// isKnownNonRoot reports whether the manifest or the image's facts show a user other than root, and not only a profile.
func isKnownNonRoot(c *startup.Container) bool {
	return c.User.Root == vfs.No && (!c.IsSupposed() || startup.DeclaresNonRoot(c.Container))
}

// firstWriter returns the mount through which a container, as a user other than root, is the
// first of its pod to write to a volume that belongs to root, or nil.
func firstWriter(c *startup.Container, user *vfs.User, v *startup.Volume) *startup.Mount {
	var writer *startup.Mount
	for _, other := range c.Walk.Containers {
		m := other.WritableMount(v)
		switch {
		case m == nil:
		case other.User.Root == vfs.No && other.ChangesUser():
			return nil
		case other.User.Root != vfs.No && other != c:
			if mayGrantAccess(other, v, belongsToOther(user, c.WritableMount(v))) {
				return nil
			}
		case writer != nil || !other.Main().RanUnknown && !writesWhenNew(other, v):
		case other != c:
			return nil
		case c.Role == workload.Init:
			return m // Nothing after it gets to run.
		default:
			writer = m
		}
	}
	return writer
}

// writesWhenNew reports whether a container is seen to write to a volume even while that is empty, and not only to files that it finds there.
func writesWhenNew(c *startup.Container, v *startup.Volume) bool {
	if len(c.WritesTo(v)) == 0 {
		return false
	}
	c = c.OnNewVolumes()
	v = c.Walk.VolumeAt(vfs.Location{Store: v.Store})
	return len(c.WritesTo(v)) > 0 || slices.ContainsFunc(c.Main().Faults, func(f *shell.Fault) bool {
		return f.Kind == shell.Denied && !f.Guarded && f.Place.Location().Store == v.Store
	})
}

// mayGrantAccess reports whether a root container may let another write to a volume.
// With chownMisses, the owner that it gives the volume is known to be somebody else.
func mayGrantAccess(root *startup.Container, v *startup.Volume, chownMisses bool) bool {
	return slices.ContainsFunc(root.Runs, func(r *startup.Run) bool { return r.RanUnknown || r.WroteThroughUnknown }) ||
		slices.ContainsFunc(root.WritesTo(v), func(w shell.Write) bool { return w.OnlyAttributes && (!chownMisses || mayChmod(w.Call)) })
}

// mayChmod looks at a call's whole script, since a change to an unknown mode leaves no trace.
func mayChmod(call *shell.Call) bool {
	return call.Name() != "chown" || call.Script != nil && strings.Contains(call.Script.Text, "chmod")
}

// belongsToOther reports that all that is known of a mount, which may be nil, belongs to some other user.
func belongsToOther(user *vfs.User, m *startup.Mount) bool {
	if m == nil {
		return false
	}
	foreign := m.Source.UID > 0
	m.Source.Walk("", func(_ string, n *vfs.Node) {
		hasOtherOwner := n.UID != vfs.Unknown && user.Owns(n) == vfs.No
		foreign = foreign && hasOtherOwner && n.Mode == vfs.Unknown
	})
	return foreign
}

// describeWriter names the user who writes, which is not the container's if its entrypoint steps down.
func describeWriter(c *startup.Container, user *vfs.User) string {
	if user == c.User {
		return rule.DescribeUser(c)
	}
	return rule.Describe(user) + " once its entrypoint has given up root"
}

// wrongOwner describes a volume that an init container gives to some other user. No fsGroup outlasts that.
func wrongOwner(c *startup.Container, user *vfs.User, m *startup.Mount) finding.Finding {
	return finding.Finding{
		Severity: finding.Warning, At: rule.At(m.Field), Subject: m.Name,
		Problem: fmt.Sprintf("Container %s runs as %s, but an init container gives the volume at %s to uid %d.", c.Name, describeWriter(c, user), m.Path, m.Source.UID),
		Symptom: `Writing there fails with "Permission denied".`,
		Advice:  fmt.Sprintf("Make its chown name uid %d.", user.UID),
	}
}
