package fsgroup

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

const (
	groupKey  = "fsGroup"
	policyKey = "fsGroupChangePolicy"
	// fallbackGroup is nobody's group. Any would do, since every container joins it.
	fallbackGroup = 65534
)

// lacksGroup reports that the pod's volumes get no group, and that no
// misplaced fsGroup is to blame: that has a finding of its own.
func lacksGroup(w *startup.Walk) bool {
	return !w.AssignsIDs() && !w.Pod.SecurityContext.Has(groupKey) &&
		!slices.ContainsFunc(w.Containers, func(c *startup.Container) bool { return c.SecurityContext.Has(groupKey) })
}

// setGroup gives the pod a group. It is the same for all of a pod's findings, so that they agree.
func setGroup(w *startup.Walk) *finding.Repair {
	context := w.Pod.SecurityContext
	if !context.Valid() {
		return nil
	}
	gid := chooseGroup(w)
	repair := &finding.Repair{
		Summary:  fmt.Sprintf("set fsGroup: %d in the pod's securityContext", gid),
		AsksSafe: true,
		Edits:    []manifest.Edit{manifest.Set(context.Get(groupKey), manifest.Int(gid))},
	}
	policy := context.Get(policyKey)
	if canSet := !policy.Exists() && w.Pod.Accepts(policy) && !w.Version().Before(1, 20, 0); canSet && w.Pod.HasLastingData() {
		repair.Summary += ", with fsGroupChangePolicy: OnRootMismatch"
		repair.Edits = append(repair.Edits, manifest.Set(policy, manifest.String("OnRootMismatch")))
	}
	return repair
}

// chooseGroup returns the group, or else the user, of the pod's first non-root main container.
func chooseGroup(w *startup.Walk) int64 {
	for _, role := range []workload.Role{workload.Main, workload.Sidecar, workload.Init} {
		for _, c := range w.Containers {
			user := c.User
			// A program that gives up root also leaves the pod's groups, so only its own group helps.
			if unmet := need.Of(c).Failed(need.OnClaim); len(unmet) > 0 {
				user = unmet[0].User
			}
			switch {
			case c.Role != role || user.Root != vfs.No:
			case user.GID > 0:
				return user.GID
			case user.UID > 0:
				return user.UID
			}
		}
	}
	return fallbackGroup
}
