package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkUnreadVolumes reports a container that names a delivered file, and does not mount its volume.
func checkUnreadVolumes(p *rule.Pass, c *startup.Container) {
	if !c.Whole || len(c.Earlier()) == 0 || c.Main().Succeeds == vfs.No {
		return
	}
	for _, file := range deliveries(c) {
		i := slices.IndexFunc(c.Earlier(), func(e *startup.Container) bool { return e.Name == file.node.Origin.Container })
		if i < 0 || file.volume.Kind != workload.EmptyDir || c.HasMount(file.volume) {
			continue
		}
		name := pathIn(c.Earlier()[i], file.location)
		place, mention := c.FS.Resolve(name, nil), mentionOf(c, name)
		if !mention.Exists() || isScratch(name) || place.Exists() == vfs.Yes || !place.InImage() {
			continue
		}
		p.Report(finding.Finding{
			Severity: finding.Warning, At: rule.At(mention), Subject: file.volume.Name,
			Problem: fmt.Sprintf("%s names %s, which container %s leaves in volume %s, but does not mount that volume.",
				invocation{c, c.Main()}.actor(), show(name), file.node.Origin.Container, file.volume.Name),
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

// load is an agent that a runtime is told to load before the application.
type load struct {
	manifest.Span
	name  string
	place vfs.Place
}

var loadOption = memo.Regexp(`(?:-javaagent:|-agentpath:|--require[ =])(/[\w./-]+\.(?:jar|so|js))\b`)

// loads lists the agents that a container's runtime is to load, and which are not known to be there.
func loads(c *startup.Container) []load {
	if len(c.Earlier()) == 0 || !c.Whole || c.Role == workload.Init {
		return nil
	}
	var all []load
	for _, field := range c.Texts() {
		text := field.Text()
		if !strings.Contains(text, "agent") && !strings.Contains(text, "--require") {
			continue
		}
		for _, m := range loadOption().FindAllStringSubmatchIndex(text, -1) {
			if place := c.Main().Installed.Resolve(text[m[2]:m[3]], nil); place.Exists() != vfs.Yes {
				all = append(all, load{manifest.Span{Value: field, Start: m[2], End: m[3]}, text[m[2]:m[3]], place})
			}
		}
	}
	return all
}

func (l load) harm(c *startup.Container) harm {
	return harm{
		severity: finding.Warning, symptom: fmt.Sprintf("Container %s cannot load %s, and exits: CrashLoopBackOff.", c.Name, l.name),
		related: []finding.Related{{At: l.Span, Note: "loaded here"}},
	}
}

// checkLoads reports an agent that was delivered under another name, or to another path.
func checkLoads(p *rule.Pass, c *startup.Container) {
	for _, l := range loads(c) {
		visible := slices.DeleteFunc(deliveries(c), func(d delivered) bool {
			return pathIn(c, d.location) == "" || path.Ext(d.location.Path) != path.Ext(l.name)
		})
		meant, m := likeliest(visible, path.Base(l.name)), c.MountOf(l.place)
		if meant == nil || m != nil && l.place.Node != nil || m == nil && path.Base(meant.location.Path) != path.Base(l.name) {
			continue
		}
		name := pathIn(c, meant.location)
		f := finding.Finding{
			Severity: finding.Warning, At: l.Span, Subject: l.name, Symptom: l.harm(c).symptom,
			Problem: fmt.Sprintf("Container %s names %s, but what container %s left is at %s.", c.Name, l.name, meant.node.Origin.Container, show(name)),
		}
		if isPlainWord(name) {
			f.Repair = edit(manifest.Replace(l.Span, name)).repair("use %s", name)
		}
		p.Report(f)
	}
}
