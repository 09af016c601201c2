package imageneeds

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkScriptRefusals reports the step at which a script gives up.
func checkScriptRefusals(p *rule.Pass, c *startup.Container) {
	failures := diagnosis.FailuresAtAnyStart(p, c, diagnosis.RefusedStart)
	if len(failures) == 0 {
		return
	}
	switch f := failures[0]; f.Kind {
	case shell.Refused:
		p.Report(refusal(f, f.Inputs))
	case shell.UnsetVariable:
		p.Report(refusal(f, []shell.Input{{Name: f.Detail, Empty: true}}))
	default:
		p.Report(unfitFile(f))
	}
}

// refusal tells what the script's condition read, as far as the manifest decides it.
func refusal(f diagnosis.Failure, inputs []shell.Input) finding.Finding {
	c := f.Container
	var unset, set, others []string
	var given, empty, other manifest.Value
	for _, in := range inputs {
		switch entry := entryOf(c, in.Name); {
		case in.Name == shell.UserID:
			others, other = append(others, "its user"), cmp.Or(other, remedy.AtUser(c).Value)
		case in.Name == shell.Arguments && c.Args.Exists():
			others, other = append(others, "its args"), cmp.Or(other, c.Args)
		case in.Empty:
			unset, empty = append(unset, in.Name), cmp.Or(empty, entry)
		case c.Declares(in.Name):
			set, given = append(set, in.Name), cmp.Or(given, entry)
		}
	}
	why, advice := "", "See the image's manual."
	switch {
	case len(unset) > 0 && len(set) > 0:
		why = fmt.Sprintf(", with %s set and no value for %s", rule.AndList(set), rule.AndList(unset))
	case len(unset) > 0:
		why = ", with no value for " + rule.AndList(unset)
	case len(set)+len(others) > 0:
		why = " over " + rule.AndList(slices.Concat(set, others))
	}
	if len(unset) > 0 {
		advice = "Add what it asks for to env, or to cluster.injected.env if a webhook sets it."
	}
	at := remedy.AtImage(c)
	if field := cmp.Or(empty, given, other); field.Exists() {
		at = rule.At(field)
	}
	report := f.FindingAt(at, "gives up%s.", why)
	if f.Kind == shell.Refused && f.Detail != "" {
		report.Problem += fmt.Sprintf(" It prints %q.", rule.Show(f.Detail))
	}
	report.Advice = advice
	return report
}

// entryOf returns the entry of env that sets a variable, or the zero Value.
func entryOf(c *startup.Container, name string) (found manifest.Value) {
	for _, entry := range c.EnvEntries() {
		if entry.TextOf("name") == name {
			found = entry
		}
	}
	return found
}

// unfitFile reports a file that the image's script misses, may not read, or finds in its way.
func unfitFile(f diagnosis.Failure) finding.Finding {
	c, name := f.Container, rule.Show(f.Place.Path)
	at, m := remedy.AtImage(c), cmp.Or(f.HiddenByMount(), f.Mount())
	if m != nil {
		at = rule.At(m.Field)
	}
	var report finding.Finding
	switch {
	case f.Kind == shell.Unreadable:
		report = f.FindingAt(remedy.AtUser(c), "reads %s, which is closed to %s.", name, rule.Describe(f.User))
		report.Repair, report.Otherwise = remedy.AsScriptsUser(c, f.Run), "Run the container as the user that the image was built for."
	case f.Kind == shell.Exists || f.Kind == shell.SameFile:
		report = f.FindingAt(at, "makes %s, which is already there.", name)
		report.Advice = "Mount nothing at that path."
	case f.Kind == shell.IsDirectory:
		report = f.FindingAt(at, "needs a file at %s, which is a directory.", name)
		report.Advice = "Mount the one file, with subPath."
	case f.HiddenByMount() != nil:
		report = f.FindingAt(at, "needs %s, but the mount at %s hides that.", name, m.Path)
		report.Repair, report.Otherwise = remedy.FilesAlone(m), "Mount the volume elsewhere, or single files of it with subPath."
	case m != nil:
		report = f.FindingAt(at, "needs %s, which volume %s lacks.", name, m.Name)
		report.Advice = "Put it into the volume."
	default:
		report = f.FindingAt(at, "needs %s, which is neither in the image nor mounted.", name)
		report.Advice = "Mount it there, or correct the setting that names it."
	}
	return report
}
