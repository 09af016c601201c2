package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
)

// danglingLink is a link that one container left in a volume, and that leads nowhere for another.
type danglingLink struct {
	harm
	link  *vfs.Node
	maker *startup.Container
	write shell.Write
}

// isDanglingCopy reports whether a path ends nowhere by a link that a script made or copied.
func isDanglingCopy(place vfs.Place) bool {
	return place.Node == nil && !place.Barred && place.Via != nil && place.Via.Origin != nil && place.Via.Origin.At.Valid()
}

func danglingLinks(c *startup.Container) []danglingLink {
	var links []danglingLink
	note := func(link *vfs.Node, h harm) {
		for _, maker := range append(slices.Clip(c.Earlier()), c) {
			if w, ok := writeOf(maker, link); ok {
				links = append(links, danglingLink{h, link, maker, w})
			}
		}
	}
	for _, m := range c.Mounts {
		if m.Escape != nil {
			note(m.Escape, harm{
				severity: finding.Error,
				symptom:  fmt.Sprintf("The kubelet refuses it as a subPath for container %s: CreateContainerConfigError.", c.Name),
				related:  []finding.Related{{At: atMount(m), Note: "mounted here"}},
			})
		}
	}
	for _, fault := range c.Main().Faults {
		if fault.Fatal && fault.Cause == nil && isDanglingCopy(fault.Place) {
			note(fault.Place.Via, lacks(invocation{c, c.Main()}, fault))
		}
	}
	for _, name := range toolPaths(c) {
		if place := c.FS.Resolve(name, nil); isDanglingCopy(place) {
			note(place.Via, harm{severity: finding.Warning, symptom: fmt.Sprintf("Container %s cannot run %s.", c.Name, show(name))})
		}
	}
	return links
}

// writeOf finds the step with which a container made a file.
func writeOf(c *startup.Container, file *vfs.Node) (shell.Write, bool) {
	if file.Origin == nil || file.Origin.Container != c.Name {
		return shell.Write{}, false
	}
	for _, w := range slices.Backward(c.Main().Writes) {
		if now := c.Main().FS.At(w.Place.Location()); !w.OnlyAttributes && now != nil && now.Origin == file.Origin {
			return w, true
		}
	}
	return shell.Write{}, false
}

func (d danglingLink) finding() finding.Finding {
	call, source := d.write.Call, d.write.Word
	if i := slices.IndexFunc(call.Words, func(w shell.Word) bool { return w.At == d.link.Origin.At }); i >= 0 {
		source = call.Words[i]
	}
	report := d.harm.finding(source, fmt.Sprintf("%s leaves %s as a link to %s, which is not in the volume.",
		invocation{d.maker, d.maker.Main()}.actor(), show(d.write.Place.Path), show(d.link.Target)))
	report.Container, report.Subject, report.Stops = d.maker.Name, "link", false
	switch r := edit(); call.Name() {
	case "mv":
		report.Repair = r.word(call.Words[0], "cp").repair("use cp, which follows the link")
	case "ln":
		if len(call.Words) == 4 && isOption(call.Words[1]) && path.IsAbs(call.Words[2].Text) {
			report.Repair = r.word(call.Words[0], "cp").word(call.Words[1]).repair("copy the file")
		}
	case "cp":
		report.Repair = followLinks(call).repair("copy what the link leads to, with -L")
	}
	report.Otherwise = "Copy the file that the link leads to."
	return report
}

func followLinks(call *shell.Call) *rewrite {
	keepLinks := strings.NewReplacer("a", "rp", "P", "", "d", "")
	for _, w := range call.Words[1:] {
		if isOption(w) && !strings.HasPrefix(w.Text, "--") && strings.ContainsAny(w.Text, "aPd") {
			return edit().word(w, keepLinks.Replace(w.Text)+"L")
		}
	}
	return edit().option(call, "L", "rRfnpv")
}
