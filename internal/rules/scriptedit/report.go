package scriptedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// AskSafeIf asks for a repair, which may be nil, to be applied by default.
func AskSafeIf(safe bool, r *finding.Repair) *finding.Repair {
	if r != nil {
		r.AsksSafe = safe
	}
	return r
}

// Report reports a finding whose repair suits this container's image and
// mounts. If that edits a ConfigMap, it must suit the ConfigMap's other users too.
func Report(p *rule.Pass, c *startup.Container, f finding.Finding) {
	if f.Repair != nil && f.Repair.Target().Kind == "ConfigMap" {
		configMap, steps := f.Repair.Target(), f.Repair.Edits[0].At().Steps()
		for _, other := range p.Inventory.Mounters(configMap) {
			if other.Image == c.Image {
				continue
			}
			line := slices.Concat(other.Command.Items(), other.Args.Items())
			if slices.ContainsFunc(line, func(item manifest.Value) bool { return strings.Contains(item.Text(), steps[len(steps)-1].Key) }) {
				f.Otherwise = fmt.Sprintf("Container %s runs the same script in another image, so give this one a copy and %s there.", other.Name, f.Repair.Summary)
				f.Repair = nil
				break
			}
		}
	}
	p.Report(f)
}
