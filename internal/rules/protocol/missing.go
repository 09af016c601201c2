package protocol

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var missingRule = &rule.Rule{
	Name:     "protocol-missing",
	Family:   "port-protocol",
	Step:     finding.Admit,
	Resource: func(p *rule.Pass) { checkMissing(p, port.OfService(p.Resource), servicePortsDefaulted) },
	Pod: func(p *rule.Pass, pod *workload.Pod) {
		for _, c := range pod.Containers {
			checkMissing(p, port.OfContainer(c), containerPortsDefaulted)
		}
	},
	Doc: rule.Doc{
		Finds: "A port with no `protocol`, on a cluster whose server-side apply needs one.",
		Why: "Server-side apply keys a list of ports by number and protocol. Before Kubernetes 1.20.0 for a container, " +
			"and 1.20.6 for a Service, it did not know that the default is TCP, and refused the object. " +
			"It is a warning on those versions, info when the version is unknown, and silent on later ones.",
		Repair: "Writes `protocol: TCP`, which is safe: it is what the API server fills in. " +
			"Where the port's name or its peer says UDP, it proposes that instead.",
		Limits: "It cannot tell whether you apply on the server. A custom resource is judged by the same versions, whatever its CRD defaults.",
		Example: `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
    - name: http
      port: 80
`,
	},
}

// The patch releases of Kubernetes 1.20 from which server-side apply defaults the protocol.
const (
	containerPortsDefaulted = 0
	servicePortsDefaulted   = 6
)

func checkMissing(p *rule.Pass, ports []port.Port, defaultedFrom int) {
	version := p.Cluster.Version
	if len(ports) == 0 || version.AtLeast(1, 20, defaultedFrom) {
		return
	}
	wiring := port.WiringOf(p.Inventory)
	wrong := wrongProtocols(wiring, ports)
	for _, each := range ports {
		field := each.Field.Get("protocol")
		// A port that is wrong as TCP belongs to protocol-wrong.
		if field.Exists() || slices.ContainsFunc(wrong, func(f finding.Finding) bool { return changes(f.Repair, field) }) {
			continue
		}
		f := portFinding(each, finding.Warning)
		f.Problem = fmt.Sprintf("Port %s has no protocol, which server-side apply needs before Kubernetes 1.20.%d.", each, defaultedFrom)
		f.Symptom = `There it fails with "an element that omits key field".`
		if !version.Before(1, 20, defaultedFrom) {
			f.Severity, f.Symptom, f.Routine = finding.Info, "", true
			f.Advice = "Set cluster.kubernetesVersion to settle it."
		}
		meant := wiring.Meant(each)
		if slices.ContainsFunc(ports, func(other port.Port) bool { return other.Number == each.Number && other.Protocol == meant }) {
			meant = ""
		}
		f.Repair = setProtocol(each, cmp.Or(meant, port.TCP), meant == "")
		p.Report(f)
	}
}

// changes reports whether a repair, which may be nil, writes the field.
func changes(repair *finding.Repair, field manifest.Value) bool {
	return repair != nil && repair.Edits[0].At().Value == field
}
