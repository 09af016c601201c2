package diagnosis

import (
	"fmt"
	"strings"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/lib/memo"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
)

// Agent is a file that a runtime is told to load before the application, as by -javaagent.
type Agent struct {
	manifest.Span
	Name  string
	Place vfs.Place
}

// optionWithPath matches an option, with its colon if it has one, and then the path of a file.
var optionWithPath = memo.Regexp(`(-[-a-z]+:?)[ =]?(/[\w./-]+\.\w+)\b`)

// MissingAgents lists the agents that a container is to load, and that are not known to be there.
func MissingAgents(c *startup.Container) []Agent {
	if len(c.Earlier()) == 0 || c.Omits(workload.Additions) || c.Role == workload.Init {
		return nil
	}
	var all []Agent
	for _, field := range c.TextsWhere(func(text string) bool { return strings.Contains(text, "/") && wellknown.AgentOptions.Within(text) }) {
		text := field.Text()
		for _, m := range optionWithPath().FindAllStringSubmatchIndex(text, -1) {
			option, name := text[m[2]:m[3]], text[m[4]:m[5]]
			if place := c.Main().Installed.Resolve(name, nil); wellknown.AgentOptions.Has(option) && place.Exists() != vfs.Yes {
				all = append(all, Agent{manifest.Span{Value: field, Start: m[4], End: m[5]}, name, place})
			}
		}
	}
	return all
}

// Harm is what the agent's absence does to its container.
func (a Agent) Harm(c *startup.Container) Harm {
	return Harm{
		Severity: finding.Warning, Symptom: fmt.Sprintf("Container %s cannot load %s, and exits: CrashLoopBackOff.", c.Name, a.Name),
		Related: []finding.Related{{At: a.Span, Note: "loaded here"}},
	}
}
