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
		if !mention.Exists() || diagnosis.IsScratch(name) || place.Exists() == vfs.Yes || !place.InImage() {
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

// checkLoads reports an agent that was delivered under another name, or to another path.
func checkLoads(p *rule.Pass, c *startup.Container) {
	for _, l := range diagnosis.Loads(c) {
		visible := slices.DeleteFunc(diagnosis.Deliveries(c), func(d diagnosis.Delivered) bool {
			return diagnosis.PathIn(c, d.Location) == "" || path.Ext(d.Location.Path) != path.Ext(l.Name)
		})
		meant, m := diagnosis.Likeliest(visible, path.Base(l.Name)), c.MountOf(l.Place)
		if meant == nil || m != nil && l.Place.Node != nil || m == nil && path.Base(meant.Location.Path) != path.Base(l.Name) {
			continue
		}
		name := diagnosis.PathIn(c, meant.Location)
		f := finding.Finding{
			Severity: finding.Warning, At: l.Span, Subject: l.Name, Symptom: l.Harm(c).Symptom,
			Problem: fmt.Sprintf("Container %s names %s, but what container %s left is at %s.", c.Name, l.Name, meant.Node.Origin.Container, rule.Show(name)),
		}
		if scriptedit.IsPlainWord(name) {
			f.Repair = scriptedit.New(manifest.Replace(l.Span, name)).Repair("use %s", name)
		}
		p.Report(f)
	}
}
