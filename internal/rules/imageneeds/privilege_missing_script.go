package imageneeds

import (
	"cmp"
	"fmt"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkScriptPrivileges reports the first step of a script that lacks a privilege. The repair is for the later ones too.
func checkScriptPrivileges(p *rule.Pass, c *startup.Container) {
	failures := diagnosis.FailuresAtAnyStart(p, c, diagnosis.MissingPrivilege)
	if len(failures) == 0 {
		return
	}
	f, runs := failures[0], []*startup.Run{failures[0].Run}
	if f.Container == c && f.IsCommand() && remedy.WritesLastingFiles(c) {
		runs = append(runs, c.OnNewVolumes().Main())
	}
	if lacks := f.Lacks &^ f.User.Bounding.Possible; f.User.Root != vfs.No && lacks != 0 {
		p.Report(lackingCapabilities(f, runs))
	} else {
		p.Report(lackingRoot(f, runs))
	}
}

func lackingCapabilities(f diagnosis.Failure, runs []*startup.Run) finding.Finding {
	c := f.Container
	lacks := f.Lacks &^ f.User.Bounding.Possible
	report := f.FindingAt(remedy.AtDrop(c), "%s, but the container lacks %s.", deed(f), rule.AndList(lacks.Names()))
	// A manifest that sets runAsUser: 0 does so on purpose, and files that outlast the pod may belong to root.
	if !c.RunAsUser.Exists() && !remedy.WritesLastingFiles(c) {
		report.Repair = remedy.AsScriptsUser(c, runs...)
	}
	report.Repair = cmp.Or(report.Repair, remedy.Capabilities(c, remedy.CapabilitiesFor(lacks, runs...)))
	report.Subject, report.Otherwise = lacks.String(), "Add what it lacks to securityContext.capabilities.add."
	return report
}

func lackingRoot(f diagnosis.Failure, runs []*startup.Run) finding.Finding {
	need := "root"
	if f.Work == shell.Attributes && f.Call.Name() == "chmod" {
		need = "root or the file's owner"
	}
	report := f.FindingAt(remedy.AtUser(f.Container), "%s, and only %s may, not %s.", deed(f), need, rule.Describe(f.User))
	report.Otherwise = "Run it as root, or drop the step."
	if f.Call.InImage() {
		report.Repair = remedy.AsScriptsUser(f.Container, runs...)
		report.Otherwise = "Run it as root, or name the program in command, so that the script is left out."
	}
	return report
}

func deed(f diagnosis.Failure) string {
	switch name := rule.Show(f.Call.Name()); {
	case f.Kind == shell.Unprivileged:
		return "runs " + name
	case f.Work == shell.Attributes:
		return fmt.Sprintf("runs %s on %s", name, rule.Show(f.Place.Path))
	case f.Kind == shell.Unreadable:
		return "reads another user's " + rule.Show(f.Place.Path)
	default:
		return "writes " + rule.Show(f.Place.Path) + " where only another user may"
	}
}
