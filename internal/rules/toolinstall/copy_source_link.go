package toolinstall

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// danglingLink is a link that one container left in a volume, and that leads nowhere for another.
type danglingLink struct {
	diagnosis.Harm
	link  *vfs.Node
	maker *startup.Container
	write shell.Write
}

func danglingLinks(c *startup.Container) []danglingLink {
	var links []danglingLink
	note := func(link *vfs.Node, h diagnosis.Harm) {
		for _, maker := range append(slices.Clip(c.Earlier()), c) {
			if w, ok := writeOf(maker, link); ok {
				links = append(links, danglingLink{h, link, maker, w})
			}
		}
	}
	for _, m := range c.Mounts {
		if diagnosis.FaultOf(c, m) == diagnosis.SubPathDangles {
			note(m.Escape, diagnosis.Harm{
				Severity: finding.Error,
				Symptom:  fmt.Sprintf("The kubelet refuses it as a subPath for container %s: CreateContainerConfigError.", c.Name),
				Related:  []finding.Related{{At: diagnosis.AtMount(m), Note: "mounted here"}},
			})
		}
	}
	for _, fault := range c.Main().Faults {
		if fault.Fatal && fault.Cause == nil && diagnosis.IsDanglingCopy(fault.Place) {
			note(fault.Place.Via, diagnosis.Lacks(diagnosis.CommandOf(c), fault))
		}
	}
	for _, name := range diagnosis.ToolPaths(c) {
		if place := c.FS.Resolve(name, nil); diagnosis.IsDanglingCopy(place) {
			note(place.Via, diagnosis.Harm{Severity: finding.Warning, Symptom: fmt.Sprintf("Container %s cannot run %s.", c.Name, rule.Show(name))})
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
	report := d.Finding(source, fmt.Sprintf("%s leaves %s as a link to %s, which is not in the volume.",
		diagnosis.CommandOf(d.maker).Actor(), rule.Show(d.write.Place.Path), rule.Show(d.link.Target)))
	report.Container, report.Subject, report.Stops = d.maker.Name, "link", false
	switch r := scriptedit.New(); call.Name() {
	case "mv":
		report.Repair = r.Word(call.Words[0], "cp").Repair("use cp, which follows the link")
	case "ln":
		if option, _, _ := call.Option("s"); len(call.Words) == 4 && path.IsAbs(call.Operands()[0].Text) {
			report.Repair = r.Word(call.Words[0], "cp").Word(option).Repair("copy the file")
		}
	case "cp":
		report.Repair = followLinks(call).Repair("copy what the link leads to, with -L")
	}
	report.Otherwise = "Copy the file that the link leads to."
	return report
}

func followLinks(call *shell.Call) *scriptedit.Rewrite {
	keepLinks := strings.NewReplacer("a", "rp", "P", "", "d", "")
	for _, name := range []string{"a", "P", "d"} {
		if w, _, given := call.Option(name); given && !strings.HasPrefix(w.Text, "--") {
			return scriptedit.New().Word(w, keepLinks.Replace(w.Text)+"L")
		}
	}
	return scriptedit.New().Option(call, "L", "rRfnpv")
}
