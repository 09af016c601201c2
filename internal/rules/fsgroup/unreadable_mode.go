package fsgroup

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

func checkModes(p *rule.Pass, c *startup.Container) {
	for _, m := range c.Mounts {
		if !m.IsProjection() {
			continue
		}
		// The API server checks defaultMode even where every item has a mode of its own.
		fields := []manifest.Value{m.Volume.Source.Get("defaultMode")}
		for _, file := range m.Files() {
			fields = append(fields, file.Mode)
		}
		for _, field := range fields {
			if mode, _ := field.Int(); mode > startup.MaxMode && c.Pod.MountsOf(m.Volume.Volume)[0].Container == c.Container {
				p.Report(decimalMode(c.Walk, m.Volume, field))
			}
		}
	}
}

// decimalMode describes a mode that is out of range, as an octal one is without its zero.
func decimalMode(w *startup.Walk, v *startup.Volume, field manifest.Value) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(field), Subject: field.Text(), Stops: true,
		Problem: fmt.Sprintf("The mode %s of volume %s is greater than 0777, which is 511 in decimal.", field.Text(), v.Name),
		Symptom: `The API server refuses the pod with "must be a number between 0 and 0777".`,
	}
	meant, err := strconv.ParseInt(field.Text(), 8, 64)
	if err != nil || meant > startup.MaxMode {
		f.Advice = "Write three octal digits after a zero, such as 0644."
		return f
	}
	f.Repair = rule.UnsafeRepair(fmt.Sprintf("write it in octal, as %04o", meant), manifest.Set(field, manifest.Octal(meant)))
	barred := func(c *startup.Container) bool {
		return c.User.Can(vfs.Read, &vfs.Node{Kind: vfs.File, Mode: meant}) == vfs.No && c.HasMount(v)
	}
	if group := setGroup(w); group != nil && lacksGroup(w) && slices.ContainsFunc(w.Containers, barred) {
		f.Repair.Summary += ", and " + group.Summary
		f.Repair.Edits = append(f.Repair.Edits, group.Edits...)
	}
	return f
}
