package fsgroup

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkStepDown finds an image's script that gives up root, and leaves a new claim closed to the user that it becomes.
// An fsGroup alone does not help, since that user has only the groups that the image gives it.
func checkStepDown(p *rule.Pass, c *startup.Container) {
	if c.User.Root != vfs.Yes || !c.Main().ChangesUser || !c.Main().FollowsImage {
		return
	}
	first := diagnosis.OnNewClaims(p, c)
	if first == nil {
		return
	}
	m, user, related := closedClaim(first)
	if m == nil || !p.Inventory.Storage(c.Pod, m.Volume.Volume).IsDisk() {
		return
	}
	f := finding.Finding{
		Severity: finding.Warning, At: rule.At(m.Field), Subject: m.Name, Related: related,
		Problem: fmt.Sprintf("Container %s runs as %s once its entrypoint has given up root and the pod's groups, "+
			"but the claim at %s belongs to root when it is new.", c.Name, rule.Describe(user), m.Path),
		Symptom:   `The first write there fails with "Permission denied", usually ending in CrashLoopBackOff.`,
		Otherwise: fmt.Sprintf("Let an init container chown the volume to uid %d.", user.UID),
	}
	// A container that starts as that user keeps the pod's fsGroup.
	if !lacksGroup(c.Walk) {
		f.Repair = remedy.AsScriptsUser(c, first.Main())
	}
	p.Report(f)
}

// closedClaim returns the claim to which the script's new user fails to write, or else one that is closed to the server.
func closedClaim(c *startup.Container) (*startup.Mount, *vfs.User, []finding.Related) {
	for _, f := range diagnosis.Failures(c, diagnosis.DeniedImageWrite) {
		if f.IsDeniedByNewDisk() {
			return f.Mount(), f.User, []finding.Related{f.Quote()}
		}
	}
	launches := c.Main().Launches
	if len(launches) == 0 || c.Main().Succeeds == vfs.No {
		return nil, nil, nil
	}
	server := launches[len(launches)-1]
	if i := slices.IndexFunc(c.Mounts, func(m *startup.Mount) bool { return isClosedTo(server, m) }); i >= 0 && server.Certain {
		return c.Mounts[i], server.User, nil
	}
	return nil, nil, nil
}

// isClosedTo reports whether a program may write nowhere in a claim that it mounts for writing.
func isClosedTo(server *shell.Launch, m *startup.Mount) bool {
	if !m.HasKind(workload.Claim) || m.IsReadOnly() {
		return false
	}
	closed := true
	server.FS.At(m.Made.Source).Walk("", func(name string, n *vfs.Node) {
		closed = closed && (name == "lost+found" || server.User.Can(vfs.Write, n) == vfs.No)
	})
	return closed
}
