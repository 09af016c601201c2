package toolinstall

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// checkUnreadVolumes reports a container that names a delivered file, and does not mount its volume.
func checkUnreadVolumes(p *rule.Pass, c *startup.Container) {
	if c.Omits(workload.Additions) || len(c.Earlier()) == 0 || c.Main().Succeeds == vfs.No {
		return
	}
	for _, file := range diagnosis.Deliveries(c) {
		i := slices.IndexFunc(c.Earlier(), func(e *startup.Container) bool { return e.Name == file.Node.Origin.Container })
		if i < 0 || file.Volume.Kind != workload.EmptyDir || c.HasMount(file.Volume) {
			continue
		}
		name := diagnosis.PathIn(c.Earlier()[i], file.Location)
		place, mention := c.FS.Resolve(name, nil), mentionOf(c, name)
		if mayLack := place.Exists() != vfs.Yes && place.InImage(); !mayLack || !mention.Exists() || diagnosis.IsScratch(name) {
			continue
		}
		p.Report(finding.Finding{
			Severity: finding.Warning, At: rule.At(mention), Subject: file.Volume.Name,
			Problem: fmt.Sprintf("%s names %s, which container %s leaves in volume %s, but does not mount that volume.",
				diagnosis.CommandOf(c).Actor(), rule.Show(name), file.Node.Origin.Container, file.Volume.Name),
			Symptom: "It starts without the file.",
			Repair:  mountDelivered(c, file, name),
		})
	}
}

// mentionOf returns the item of a container's command, args or env that holds a path.
func mentionOf(c *startup.Container, name string) manifest.Value {
	for _, field := range c.Texts() {
		if slices.Contains(strings.FieldsFunc(field.Text(), func(r rune) bool { return strings.ContainsRune(" \t\n=:,;'\"", r) }), name) {
			return field
		}
	}
	return manifest.Value{}
}

// checkAgents reports an agent that was delivered under another name, or to another path.
func checkAgents(p *rule.Pass, c *startup.Container) {
	for _, agent := range diagnosis.MissingAgents(c) {
		visible := slices.DeleteFunc(diagnosis.Deliveries(c), func(d diagnosis.Delivered) bool {
			return diagnosis.PathIn(c, d.Location) == "" || path.Ext(d.Location.Path) != path.Ext(agent.Name)
		})
		meant := diagnosis.Likeliest(visible, path.Base(agent.Name))
		if meant == nil || !standsFor(c, meant, agent) {
			continue
		}
		name := diagnosis.PathIn(c, meant.Location)
		f := finding.Finding{
			Severity: finding.Warning, At: agent.Span, Subject: agent.Name, Symptom: agent.Harm(c).Symptom,
			Problem: fmt.Sprintf("Container %s names %s, but what container %s left is at %s.", c.Name, agent.Name, meant.Node.Origin.Container, rule.Show(name)),
		}
		if scriptedit.IsPlainWord(name) {
			f.Repair = scriptedit.New(manifest.Replace(agent.Span, name)).Repair("use %s", name)
		}
		p.Report(f)
	}
}

// standsFor reports whether an agent must be the delivered file: it is absent from its volume, or has the very same name.
func standsFor(c *startup.Container, file *diagnosis.Delivered, agent diagnosis.Agent) bool {
	if c.MountOf(agent.Place) != nil {
		return agent.Place.Node == nil
	}
	return path.Base(file.Location.Path) == path.Base(agent.Name)
}
