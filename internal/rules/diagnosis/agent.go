package diagnosis

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// load is an agent that a runtime is told to load before the application.
type load struct {
	manifest.Span
	Name  string
	Place vfs.Place
}

var loadOption = memo.Regexp(`(?:-javaagent:|-agentpath:|--require[ =])(/[\w./-]+\.(?:jar|so|js))\b`)

// Loads lists the agents that a container's runtime is to load, and which are not known to be there.
func Loads(c *startup.Container) []load {
	if len(c.Earlier()) == 0 || c.Omits(workload.Additions) || c.Role == workload.Init {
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

func (l load) Harm(c *startup.Container) Harm {
	return Harm{
		Severity: finding.Warning, Symptom: fmt.Sprintf("Container %s cannot load %s, and exits: CrashLoopBackOff.", c.Name, l.Name),
		Related: []finding.Related{{At: l.Span, Note: "loaded here"}},
	}
}
