package probe

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkOpenPorts reports the first probe of a port on which nothing in the pod listens.
func checkOpenPorts(p *rule.Pass, c *startup.Container) {
	for _, probe := range probesOf(c.Container) {
		number, field := probe.target(c.Container)
		if number == 0 || probe.action.TextOf("host") != "" || mayBeOpen(c.Walk, number) {
			continue
		}
		open, _ := openPorts(c)
		var numbers []string
		for _, n := range open {
			numbers = append(numbers, strconv.Itoa(n))
		}
		p.Report(finding.Finding{
			Severity: finding.Warning, At: rule.At(field), Subject: strconv.FormatInt(number, 10),
			Problem: fmt.Sprintf("The %s goes to port %d, but %s listens only on %s, and the pod sets nothing that could change that.", probe.purpose, number, c.Image, rule.Choices(numbers)),
			Symptom: `The probe fails with "connection refused". ` + probe.symptom(),
			Advice:  "Use the image's port, or tell its program to listen on this one.",
		})
		return
	}
}

func mayBeOpen(w *startup.Walk, number int64) bool {
	return mayBeOnHostNetwork(w.Pod) || w.Injection.AddsContainers() || slices.ContainsFunc(w.Containers, func(c *startup.Container) bool {
		if c.Role == workload.Init {
			return false
		}
		open, complete := openPorts(c)
		return !complete || slices.Contains(open, int(number)) || imageMentions(c, number)
	})
}

// openPorts returns the TCP ports that a container's program listens on, and whether there can be no others.
func openPorts(c *startup.Container) (open []int, complete bool) {
	var exposed []int
	if c.Facts != nil && c.Facts.Config != nil {
		for _, p := range c.Facts.Config.Ports {
			if p.Protocol == port.TCP {
				exposed = append(exposed, p.Number)
			}
		}
	}
	// A profile knows which settings move its program's ports. Of any other image, each may.
	open, complete = need.Ports(c)
	if len(exposed) > 0 && runsAsBuilt(c) && !mayExposeOnlyItsBase(c.Facts.Config.Cmd, exposed) {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(open, exposed)))), true
	}
	return open, complete && len(open) > 0
}

//go:embed web_servers.yaml
var webServersText string

// webServers gives the source of each command in web_servers.yaml.
var webServers = manifest.Table[map[string]string](webServersText)

// mayExposeOnlyItsBase reports whether an image may have its ports from a web server's image, since EXPOSE cannot be taken back.
func mayExposeOnlyItsBase(command []string, exposed []int) bool {
	return len(command) > 0 && webServers()[command[0]] != "" && slices.Contains(exposed, 80)
}

// runsAsBuilt reports whether the pod gives a container nothing from which its program could learn of another port.
func runsAsBuilt(c *startup.Container) bool {
	mayHoldSettings := func(m workload.Mount) bool {
		return m.Volume == nil || m.Volume.Kind != workload.EmptyDir || slices.ContainsFunc(c.Pod.MountsOf(m.Volume), func(other workload.Mount) bool {
			return other.Container != c.Container
		})
	}
	hasSettings := c.Command.Len()+c.Args.Len()+c.Env.Len()+c.EnvFrom.Len() > 0 || c.Field.Has("lifecycle", "postStart")
	return !hasSettings && !slices.ContainsFunc(c.Container.Mounts, mayHoldSettings)
}

// imageMentions reports whether an image's own command or variables hold a number. EXPOSE is often only its base's.
func imageMentions(c *startup.Container, number int64) bool {
	if c.Facts == nil || c.Facts.Config == nil {
		return false
	}
	config := c.Facts.Config
	return slices.ContainsFunc(slices.Concat(config.Entrypoint, config.Cmd, config.Env), func(text string) bool {
		numbers := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		return slices.Contains(numbers, strconv.FormatInt(number, 10))
	})
}
