package imageneeds

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkProfilePrivileges makes one finding of all that root cannot do, since one field is the cause.
func checkProfilePrivileges(p *rule.Pass, c *startup.Container) {
	outcome := need.Of(c)
	unmet := outcome.Failed(need.Unprivileged)
	if len(unmet) == 0 {
		return
	}
	var lacks linux.Capabilities
	var owned, deeds []string
	for _, u := range unmet {
		if lacks |= u.Lacks; u.Path != "" {
			owned = append(owned, rule.Show(u.Path))
		}
	}
	if len(owned) > 0 {
		deeds = append(deeds, "changes the owner of "+rule.AndList(owned))
	}
	if len(owned) < len(unmet) {
		deeds = append(deeds, "becomes "+cmp.Or(prefixed("user ", outcome.Profile.Account.Name), "another user"))
	}
	wants := outcome.Wants
	if ports := closedPorts(c); slices.ContainsFunc(ports, lowPort.byRoot) {
		deeds = slices.Insert(deeds, 0, fmt.Sprintf("opens port %d", ports[0].number))
		lacks, wants = lacks|linux.CapNetBindService, wants|linux.CapNetBindService
	}
	f := remedy.ForNeeds(c, unmet, remedy.AtDrop(c), "as root %s, but the container lacks %s.", rule.AndList(deeds), rule.AndList(lacks.Names()))
	// A manifest that sets runAsUser: 0 does so on purpose.
	if !c.RunAsUser.Exists() {
		f.Repair = remedy.AsAccount(c)
	}
	f.Repair, f.Otherwise = cmp.Or(f.Repair, remedy.Capabilities(c, wants)), "Add them, or start it as the image's own user."
	p.Report(f)
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
