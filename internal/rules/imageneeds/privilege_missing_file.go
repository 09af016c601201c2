package imageneeds

import (
	"fmt"

	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkFileCapabilities finds a program that the kernel refuses, since it asks for a capability that the container cannot have.
func checkFileCapabilities(p *rule.Pass, c *startup.Container) {
	const symptom = `The kernel refuses to run it, whatever the user or port: "operation not permitted", CrashLoopBackOff.`
	if server := finalLaunch(c); server != nil {
		own := server.Program.Node.Program().Capabilities
		if lacks := own.Permitted &^ server.User.Bounding.Possible; own.Effective && lacks != 0 {
			p.Report(finding.Finding{
				Severity: severityOf(server), At: remedy.AtDrop(c), Stops: true, Symptom: symptom, Repair: remedy.Capabilities(c, lacks),
				Problem: fmt.Sprintf("%s runs %s, which has the file capability %s, but the container lacks that.",
					diagnosis.CommandOf(c).Actor(), rule.Show(server.Program.Path), rule.AndList(lacks.Names())),
				Otherwise: "Add it to securityContext.capabilities.add, or run a copy of the file, which has no capabilities.",
			})
		}
	}
	for _, u := range need.Of(c).Failed(need.Unexecutable) {
		// A lock knows better than a profile what the program that the command names is like.
		if server := finalLaunch(c); server != nil && server.Call.Name() == need.Of(c).Program {
			return
		}
		f := remedy.ForNeeds(c, []need.Unmet{u}, remedy.AtDrop(c), "has a program with the file capability %s, but the container lacks that.", rule.AndList(u.Lacks.Names()))
		f.Symptom, f.Repair, f.Otherwise = symptom, remedy.Capabilities(c, u.Lacks), "Add it to securityContext.capabilities.add."
		p.Report(f)
	}
}

// finalLaunch returns the last program that the command is sure to start, if a lock tells its capabilities.
func finalLaunch(c *startup.Container) *shell.Launch {
	launches := c.Main().Launches
	if len(launches) == 0 || c.Facts == nil || !c.Facts.Detailed || c.Main().Succeeds == vfs.No || c.IsRefusedAsRoot() {
		return nil
	}
	last := launches[len(launches)-1]
	if !last.Certain || last.Program.Exists() != vfs.Yes || !last.Program.InImage() || !last.Program.Node.Program().ELF {
		return nil
	}
	return last
}

// severityOf is a warning where a script may go on without the program.
func severityOf(l *shell.Launch) finding.Severity {
	if l.Call.Script == nil {
		return finding.Error
	}
	return finding.Warning
}
