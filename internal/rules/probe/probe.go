package probe

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/port"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var targetRule = &rule.Rule{
	Name:   "probe-target",
	Family: "probe",
	Step:   finding.Probe,
	Pod:    checkTargets,
	Start:  checkOpenPorts,
	Doc: rule.Doc{
		Finds: "A probe of a port name that its container lacks, of a loopback `host`, or of a port that the image does not open.",
		Why: "The kubelet looks up a port's name only in the probed container, and skips a probe whose port it cannot find. " +
			"It probes from the node, so `127.0.0.1` is the node unless the pod has `hostNetwork`. " +
			"Declaring a `containerPort` does not make the program listen there.",
		Repair: "Writes the name that is nearly the same, or the number of a sibling's port of that name; removes the `host`. Both are unsafe.",
		Limits: "A liveness probe that is skipped does not stop the pod, and is a warning. So are a Job's readiness probe, and a port that is not open: " +
			"that rests on the image's profile or its `EXPOSE`, and is silent as soon as a command, argument, variable, mounted file or other container could have opened it. " +
			"The `EXPOSE 80` of an image that is built on a web server's does not count.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: registry.example.com/api:1.0
      ports:
        - name: https
          containerPort: 8443
          protocol: TCP
      readinessProbe:
        tcpSocket:
          port: http
`,
	},
}

// probe is a probe that goes over the network.
type probe struct {
	purpose startup.Purpose
	// action is its httpGet, tcpSocket or grpc.
	action manifest.Value
}

func probesOf(c *workload.Container) []probe {
	var probes []probe
	for _, purpose := range []startup.Purpose{startup.Startup, startup.Readiness, startup.Liveness} {
		for _, action := range []string{"httpGet", "tcpSocket", "grpc"} {
			if c.Role != workload.Init && c.Field.Has(string(purpose), action, "port") {
				probes = append(probes, probe{purpose, c.Field.Get(string(purpose), action)})
			}
		}
	}
	return probes
}

// target returns the number that a probe goes to, and the field that holds it. The number is 0 if there is none.
func (p probe) target(c *workload.Container) (int64, manifest.Value) {
	field := p.action.Get("port")
	if number, isNumber := field.Int(); isNumber {
		return number, field
	}
	if declared, found := portNamed(c, field.Text()); found {
		return declared.Number, declared.Field.Get("containerPort")
	}
	return 0, field
}

func portNamed(c *workload.Container, name string) (port.Port, bool) {
	ports := port.OfContainer(c)
	if i := slices.IndexFunc(ports, func(p port.Port) bool { return p.Name == name }); i >= 0 {
		return ports[i], true
	}
	return port.Port{}, false
}

// symptom says what a probe does that always fails.
func (p probe) symptom() string {
	if p.purpose == startup.Readiness {
		return "The pod never becomes Ready."
	}
	return "The container is restarted again and again."
}

func checkTargets(p *rule.Pass, pod *workload.Pod) {
	for _, c := range pod.Containers {
		if c.Omits(workload.Base | workload.Defaults | workload.Schema) {
			continue
		}
		for _, probe := range probesOf(c) {
			f, found := loopbackHost(p, c, probe)
			if lacksName(c, probe.action.Get("port")) {
				f, found = unknownName(c, probe), true
			}
			if !found {
				continue
			}
			if kind := p.Resource.Kind; probe.purpose == startup.Readiness && (kind == "Job" || kind == "CronJob") {
				f.Severity = finding.Warning // A Job completes without ever being Ready.
			}
			p.Report(f)
		}
	}
}

func lacksName(c *workload.Container, field manifest.Value) bool {
	if _, err := strconv.Atoi(field.Text()); err == nil || !field.IsString() {
		return false
	}
	names := c.Field.Get("ports").Each("name")
	isIt := func(name manifest.Value) bool { return name.Text() == field.Text() }
	isOpen := func(v manifest.Value) bool { return workload.IsPlaceholder(v.Text()) || rule.HasMarker(v.Text()) }
	return !slices.ContainsFunc(names, isIt) && workload.IsName(field.Text()) && !slices.ContainsFunc(append(names, c.Field.Get("ports")), isOpen)
}

func unknownName(c *workload.Container, probe probe) finding.Finding {
	field := probe.action.Get("port")
	f := finding.Finding{
		Severity: finding.Error, Container: c.Name, At: rule.At(field), Subject: field.Text(),
		Problem:   fmt.Sprintf("The %s goes to the port %q, but container %s has no port of that name.", probe.purpose, field.Text(), c.Name),
		Symptom:   `The pod never becomes Ready, and its events show "strconv.Atoi".`,
		Otherwise: "Give the port that name, or write its number.",
	}
	if probe.purpose == startup.Liveness {
		f.Severity, f.Symptom = finding.Warning, `The kubelet skips the probe, so a container that hangs is never restarted.`
	}
	var names []string
	for _, name := range c.Field.Get("ports").Each("name") {
		names = append(names, name.Text())
	}
	if len(names) > 0 {
		f.Otherwise = "Write its number, or one of the container's names: " + rule.Choices(names) + "."
	}
	if meant, ok := suggest.Nearest(field.Text(), names); ok {
		f.Repair = rule.UnsafeRepair("probe the port "+meant, manifest.Set(field, manifest.String(meant)))
	}
	for _, sibling := range c.Pod.Containers {
		if declared, found := portNamed(sibling, field.Text()); found {
			f.Related = []finding.Related{{At: rule.At(declared.Field.Get("name")), Note: "a port of another container"}}
			f.Repair = rule.UnsafeRepair(fmt.Sprintf("write %d, the number of that port in container %s", declared.Number, sibling.Name), manifest.Set(field, manifest.Int(declared.Number)))
		}
	}
	return f
}

func loopbackHost(p *rule.Pass, c *workload.Container, probe probe) (f finding.Finding, found bool) {
	host := probe.action.TextOf("host")
	if address, err := netip.ParseAddr(host); host != "localhost" && (err != nil || !address.IsLoopback() && !address.IsUnspecified()) {
		return f, false
	}
	// A mesh's injector rewrites probes, and its proxy then makes them from within the pod.
	if mayBeOnHostNetwork(c.Pod) || p.Inventory.Injection(c.Pod, p.Cluster).AddsContainers() {
		return f, false
	}
	number, _ := probe.target(c)
	f = finding.Finding{
		Severity: finding.Warning, Container: c.Name, At: rule.At(probe.action.Get("host")), Subject: host,
		Problem: fmt.Sprintf("The %s has the host %s, which is the node itself, since the pod has no hostNetwork.", probe.purpose, host),
		Symptom: probe.symptom(), Advice: "Without a host the probe goes to the pod's address, so the program must listen there.",
		Repair: rule.UnsafeRepair("remove the host", manifest.Delete(probe.action.Get("host"))),
	}
	for _, other := range c.Pod.Containers {
		for _, declared := range port.OfContainer(other) {
			hostPort := declared.Field.Get("hostPort")
			if onHost, _ := hostPort.Int(); declared.OnHost() && onHost == number || workload.IsPlaceholder(hostPort.Text()) {
				return f, false
			}
			// Any other port may be one of the node's, probed on purpose.
			if declared.Number == number {
				f.Severity = finding.Error
			}
		}
	}
	return f, true
}

func mayBeOnHostNetwork(pod *workload.Pod) bool {
	field := pod.Spec.Get("hostNetwork")
	on, isBool := field.Bool()
	return on || field.Exists() && !isBool || pod.Omits(workload.Additions)
}
