package protocol

import (
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/facts/wellknown"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var wrongRule = &rule.Rule{
	Name:     "protocol-wrong",
	Family:   "port-protocol",
	Step:     finding.Probe,
	Resource: func(p *rule.Pass) { checkWrong(p, port.OfService(p.Resource)) },
	Pod: func(p *rule.Pass, pod *workload.Pod) {
		for _, c := range pod.Containers {
			checkWrong(p, port.OfContainer(c))
		}
	},
	Doc: rule.Doc{
		Finds: "A protocol that Kubernetes does not accept, a TCP and UDP pair that collides or is swapped, or a Service that disagrees with its container or with a name that says UDP.",
		Why: "The API server accepts only `TCP`, `UDP` and `SCTP`, in upper case. A port that states none is TCP, " +
			"so the UDP half of a pair becomes a duplicate. A Service forwards only its own protocol, " +
			"and finds a named target port only if the protocols agree: the pod starts, and the traffic is lost.",
		Repair: "Writes the protocol that was meant. Upper case is safe, and so is the half of a pair that names or peers point out. " +
			"Between a Service and its container the side that states nothing gives way, or else the Service; that is unsafe.",
		Limits: "It reads what ports declare, not what the process listens on. A Service is followed only to pods in the input. " +
			"Two names for one TCP port of a container are left alone.",
		Example: `apiVersion: v1
kind: Service
metadata:
  name: dns
spec:
  selector:
    app: dns
  ports:
    - name: dns-tcp
      port: 53
      protocol: TCP
    - name: dns-udp
      port: 53
`,
	},
}

func checkWrong(p *rule.Pass, ports []port.Port) {
	if len(ports) == 0 {
		return
	}
	for _, f := range wrongProtocols(port.WiringOf(p.Inventory), ports) {
		p.Report(f)
	}
}

// wrongProtocols judges one list of ports, and gives each port at most one finding.
func wrongProtocols(wiring *port.Wiring, ports []port.Port) []finding.Finding {
	var findings []finding.Finding
	collisions := wiring.Collisions(ports)
	for _, each := range ports {
		var f *finding.Finding
		i := slices.IndexFunc(collisions, func(c port.Collision) bool { return c.Wrong.Number == each.Number })
		collides := i >= 0 && collisions[i].Wrong.Field == each.Field
		switch text := each.Field.TextOf("protocol"); {
		case workload.IsPlaceholder(text):
		case text != "" && !port.IsProtocol(text):
			// In upper case alone it might still collide.
			if f = unsupportedProtocol(each); collides && collisions[i].Meant != "" {
				f.Repair = setProtocol(each, collisions[i].Meant, collisions[i].Certain)
			}
		case collides:
			f = collidingPort(wiring, collisions[i])
		case i < 0 && isSwapped(each, ports):
			f = swappedProtocol(each)
		case i < 0:
			f = lostTraffic(wiring, each, ports)
		}
		if f != nil {
			findings = append(findings, *f)
		}
	}
	return findings
}

func unsupportedProtocol(p port.Port) *finding.Finding {
	f := portFinding(p, finding.Error)
	f.Problem = fmt.Sprintf("Port %s has the protocol %q, but Kubernetes knows only TCP, UDP and SCTP, in upper case.", p, p.Field.TextOf("protocol"))
	f.Symptom = `The API server refuses it with "Unsupported value".`
	switch {
	case port.IsProtocol(p.Protocol):
		f.Repair = setProtocol(p, p.Protocol, true)
	case wellknown.OverTCP.Has(p.Protocol):
		f.Repair = setProtocol(p, port.TCP, false)
	default:
		f.Advice = "List the port once for each protocol that it serves."
	}
	return &f
}

func collidingPort(wiring *port.Wiring, c port.Collision) *finding.Finding {
	p := c.Wrong
	f := portFinding(p, finding.Error)
	f.Problem = fmt.Sprintf("Ports %s and %s are both %s.", c.Other, p, p.Protocol)
	if !p.Stated {
		f.Problem = fmt.Sprintf("Port %s states no protocol, so it is TCP like port %s.", p, c.Other)
	}
	f.Related = []finding.Related{{At: rule.At(c.Other.Field), Note: "the same port and protocol"}}
	f.Symptom = `The API server refuses it with "Duplicate value".`
	if p.Container != nil && !sameHostPort(p, c.Other) {
		// A container may list a port twice, and many do.
		if c.Meant == "" {
			return nil
		}
		f.Severity = finding.Warning
		f.Symptom = `Server-side apply refuses it with "duplicate entries for key", and no ` + c.Meant + " port is declared."
	}
	if c.Meant == "" {
		f.Advice = "Give one of them another number or protocol."
		return &f
	}
	stranded := strandedBy(wiring, c)
	f.Repair = setProtocol(p, c.Meant, c.Certain && len(stranded) == 0)
	for _, service := range stranded {
		follow := setProtocol(service, c.Meant, false)
		if service.Stated {
			follow = retarget(service, p)
		}
		f.Repair.Edits = append(f.Repair.Edits, follow.Edits...)
	}
	return &f
}

// strandedBy returns the Services' ports that reach a colliding port by name today, and would lose it by its repair.
func strandedBy(wiring *port.Wiring, c port.Collision) []port.Port {
	return slices.DeleteFunc(slices.Clone(wiring.Peers(c.Wrong)), func(peer port.Port) bool {
		changesToo := func(other port.Collision) bool { return other.Wrong.Name == peer.Name && other.Meant == c.Meant }
		return peer.Target.Name == "" || peer.Protocol != c.Wrong.Protocol ||
			slices.ContainsFunc(wiring.Collisions(port.OfService(peer.Field.Resource())), changesToo)
	})
}

// isSwapped reports that a port and another of its list each have the protocol that the other is named for.
func isSwapped(p port.Port, siblings []port.Port) bool {
	named := p.Named()
	return named != "" && named != p.Protocol && slices.ContainsFunc(siblings, func(q port.Port) bool {
		return q.Number != p.Number && q.Protocol == named && q.Named() == p.Protocol
	})
}

func swappedProtocol(p port.Port) *finding.Finding {
	f := portFinding(p, finding.Warning)
	f.Problem = fmt.Sprintf("Port %s is %s, and the one named for %s is %s: they look swapped.", p, p.Protocol, p.Protocol, p.Named())
	f.Symptom = "The pod starts, and the traffic is lost without an error."
	f.Repair = setProtocol(p, p.Named(), false)
	return &f
}

func sameHostPort(a, b port.Port) bool {
	same := func(key string) bool { return a.Field.TextOf(key) == b.Field.TextOf(key) }
	return a.OnHost() && same("hostPort") && same("hostIP")
}

// portFinding starts a finding at a port's protocol.
func portFinding(p port.Port, severity finding.Severity) finding.Finding {
	f := finding.Finding{Severity: severity, At: rule.At(p.Field.Get("protocol")), Subject: p.String()}
	if p.Container != nil {
		f.Container = p.Container.Name
	}
	return f
}

func setProtocol(p port.Port, protocol string, safe bool) *finding.Repair {
	return &finding.Repair{
		Summary: "set protocol: " + protocol, AsksSafe: safe,
		Edits: []manifest.Edit{manifest.Set(p.Field.Get("protocol"), manifest.String(protocol))},
	}
}
