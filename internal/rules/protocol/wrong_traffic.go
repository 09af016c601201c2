package protocol

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// lostTraffic judges a port that forwards traffic: a Service's, or a host port.
func lostTraffic(wiring *port.Wiring, p port.Port, siblings []port.Port) *finding.Finding {
	if !p.Forwards() || p.Named() != port.UDP && wiring.AllTCP(p) {
		return nil
	}
	peers := wiring.Peers(p)
	paired := func(protocol string) bool {
		return slices.ContainsFunc(siblings, func(q port.Port) bool { return q.Number == p.Number && q.Protocol == protocol })
	}
	disagrees := len(peers) > 0 && !port.Speaks(peers, p.Protocol) && port.IsProtocol(peers[0].Protocol)
	leftOut := !p.Stated && p.Named() == port.UDP
	switch {
	case p.Container == nil && disagrees:
		return disagreement(wiring, p, peers[0], paired(peers[0].Protocol))
	case paired(port.UDP):
		return nil
	case !leftOut || wiring.Meant(p) != port.UDP:
		return namedForUDP(wiring, p, peers)
	}
	f := portFinding(p, finding.Warning)
	f.Problem = fmt.Sprintf("Port %s is named for UDP but states no protocol, so it forwards only TCP.", p)
	f.Symptom = "The pod starts, and UDP traffic is lost without an error."
	f.Repair = setProtocol(p, port.UDP, false)
	return &f
}

// namedForUDP judges a Service's port that is TCP like its target, although the name of one of them says udp.
func namedForUDP(wiring *port.Wiring, p port.Port, targets []port.Port) *finding.Finding {
	pair := append([]port.Port{p}, targets...)
	i := slices.IndexFunc(pair, func(q port.Port) bool { return q.Named() == port.UDP && strings.Contains(q.Name, "udp") })
	contradicts := func(q port.Port) bool {
		return q.Protocol != port.TCP || q.Named() == port.TCP || q.Container != nil && port.Speaks(wiring.Peers(q), port.UDP)
	}
	if p.Container != nil || i < 0 || slices.ContainsFunc(pair, contradicts) {
		return nil
	}
	f := portFinding(p, finding.Warning)
	f.Problem = fmt.Sprintf("Port %s is named for UDP, but forwards only TCP.", p)
	if i > 0 {
		f.Problem = fmt.Sprintf("Port %s forwards only TCP, but its target, port %s, is named for UDP.", p, pair[i])
		f.Related = []finding.Related{{At: rule.At(pair[i].Field), Note: "named here"}}
	}
	f.Symptom, f.Otherwise = "The pod starts, and UDP traffic is lost without an error.", "Set protocol: UDP on the Service's port and on its target."
	f.Repair = setProtocol(p, port.UDP, false)
	for _, target := range targets {
		f.Repair.Edits = append(f.Repair.Edits, setProtocol(target, port.UDP, false).Edits...)
	}
	return &f
}

// disagreement judges a Service's port whose target has another protocol.
// paired says that the Service has the target's protocol on the same number too.
func disagreement(wiring *port.Wiring, p, target port.Port, paired bool) *finding.Finding {
	served := paired || port.Speaks(wiring.Peers(target), target.Protocol)
	// By number, traffic arrives whatever the container declares. It may well serve both protocols.
	if p.Target.Name == "" && (served || !target.Stated) {
		return nil
	}
	owner := target.Container.Pod.Resource
	f := portFinding(p, finding.Warning)
	f.Problem = fmt.Sprintf("Port %s forwards %s, but its target, port %s of %s %s, is %s.", p, p.Protocol, target, owner.Kind, owner.Name, target.Protocol)
	f.Symptom = "The pod starts, and the traffic is lost without an error."
	f.Related = []finding.Related{{At: rule.At(target.Field), Note: "declared as " + target.Protocol + " here"}}
	if p.Target.Name != "" {
		f.Severity, f.Symptom = finding.Error, "The pod starts, but the Service has no endpoints for this port."
	}
	switch {
	case served && p.Stated:
		f.Repair = retarget(p, target)
	case p.Stated && (!target.Stated || target.Named() == p.Protocol):
		f.Repair = setProtocol(target, p.Protocol, false)
		f.Repair.Summary += " on the container's port"
	case paired:
		f.Repair = retarget(p, target)
	default:
		f.Repair = setProtocol(p, target.Protocol, false)
	}
	return &f
}

// retarget aims a Service's port at the target's twin with the right protocol, or else at its number.
func retarget(p, target port.Port) *finding.Repair {
	text, to := strconv.FormatInt(target.Number, 10), manifest.Int(target.Number)
	for _, twin := range port.OfContainer(target.Container) {
		isTwin := twin.Number == target.Number && twin.Field != target.Field
		if isTwin && twin.Protocol == p.Protocol && twin.Name != "" {
			text, to = twin.Name, manifest.String(twin.Name)
		}
	}
	return rule.UnsafeRepair("set targetPort: "+text, manifest.Set(p.Field.Get("targetPort"), to))
}
