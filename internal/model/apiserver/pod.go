package apiserver

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/manifest"
)

func (r *review) barePod(root manifest.Value) {
	spec := root.Get("spec")
	r.pod(root)
	r.hostNames(spec)
	if policy := spec.Get("restartPolicy"); policy.Text() != "" {
		r.among(policy, "Always", "OnFailure", "Never")
	}
	// A pod that was read from a cluster may have got ephemeral containers since it was made.
	if !root.Has("metadata", "uid") {
		r.noEphemeralContainers(spec)
	}
	if node := spec.Get("nodeName"); node.Text() != "" && spec.Get("schedulingGates").Len() > 0 {
		r.invalid(node, "may not be set beside schedulingGates")
	}
}

// template checks the pod in the spec of a controller.
func (r *review) template(controller manifest.Value) {
	template := controller.Get("template")
	spec := template.Get("spec")
	r.labelsAndAnnotations(template.Get("metadata"))
	r.pod(template)
	r.noEphemeralContainers(spec)
	volumes := namesIn(spec.Get("volumes"))
	if r.kind == "StatefulSet" {
		volumes = namesIn(spec.Get("volumes"), controller.Get("volumeClaimTemplates"))
	} else {
		r.hostNames(spec) // A StatefulSet overwrites them.
	}
	// This is not asked of a bare pod, to which a webhook may add volumes before it is validated.
	for _, c := range containers(spec) {
		for _, name := range slices.Concat(c.Get("volumeMounts").Each("name"), c.Get("volumeDevices").Each("name")) {
			r.refers(name, volumes, "a volume of the pod")
		}
	}
}

func (r *review) hostNames(spec manifest.Value) {
	r.optional(spec.Get("hostname"), dnsLabel)
	r.optional(spec.Get("subdomain"), dnsLabel)
}

func (r *review) noEphemeralContainers(spec manifest.Value) {
	if list := spec.Get("ephemeralContainers"); list.Len() > 0 {
		r.invalid(list, "can only be added to a running pod")
	}
}

// pod checks what pods and their templates have in common.
func (r *review) pod(pod manifest.Value) {
	spec, earlier := pod.Get("spec"), seen{}
	for _, c := range containers(spec) {
		if name := c.Get("name"); name.Text() != "" {
			r.unique(earlier, name.Text(), name)
		}
		r.inPod(c, spec)
	}
	for _, c := range spec.Get("initContainers").Items() {
		r.initContainer(c)
		r.hostPorts([]manifest.Value{c}) // They run one at a time.
	}
	main := spec.Get("containers").Items()
	r.hostPorts(main)
	for _, c := range main {
		r.mainContainer(c, spec)
	}
	if spec.TextOf("serviceAccountName") == "" {
		r.optional(spec.Get("serviceAccount"), dnsName)
	}
	if servers := spec.Get("dnsConfig", "nameservers"); spec.TextOf("dnsPolicy") == "None" && spec.Has("dnsConfig") && isEmpty(servers) {
		r.missing(servers, "it is needed when dnsPolicy is None")
	}
	r.spreadConstraints(spec.Get("topologySpreadConstraints"))
	r.podResources(spec)
	r.volumes(spec)
	r.isolation(pod)
}

func containers(spec manifest.Value) []manifest.Value {
	return append(spec.Get("initContainers").Items(), spec.Get("containers").Items()...)
}

// names are what a reference may name, and the lists that declare them.
type names struct {
	lists []manifest.Value
	known map[string]bool
}

func namesIn(lists ...manifest.Value) names {
	n := names{lists, map[string]bool{}}
	for _, list := range lists {
		for _, item := range list.Items() {
			// The template of a claim has its name in its metadata.
			n.known[cmp.Or(item.TextOf("name"), item.TextOf("metadata", "name"))] = true
		}
	}
	return n
}

func containerNames(spec manifest.Value) names {
	return namesIn(spec.Get("initContainers"), spec.Get("containers"))
}

// refers checks that a name is declared.
func (r *review) refers(name manifest.Value, declared names, what string) {
	const few = 64
	if text := name.Text(); text != "" && !declared.known[text] {
		refusal := Refusal{Reason: Invalid, At: name, Detail: "must name " + what, Others: declared.lists}
		if len(declared.known) <= few {
			refusal.Choices = named(slices.Sorted(maps.Keys(declared.known)))
		}
		r.add(refusal)
	}
}

// inPod checks how any container agrees with its pod.
func (r *review) inPod(c, spec manifest.Value) {
	const usualGrace = 30
	for _, hook := range c.Get("lifecycle").Entries() {
		seconds, grace := hook.Get("sleep", "seconds"), spec.Get("terminationGracePeriodSeconds")
		if most := integerOr(grace, usualGrace); most >= 0 && integerOr(seconds, 0) > most {
			r.invalid(seconds, fmt.Sprintf("may not exceed terminationGracePeriodSeconds, which is %d", most), grace)
		}
	}
	if c.Has("resources", "claims") && !r.before(34) {
		declared, earlier := namesIn(spec.Get("resourceClaims")), seen{}
		for _, claim := range c.Get("resources", "claims").Items() {
			name := claim.Get("name")
			r.unique(earlier, name.Text()+"/"+claim.TextOf("request"), name)
			r.refers(name, declared, "one of the pod's resourceClaims")
		}
	}
	if c.Has("resizePolicy") && spec.TextOf("restartPolicy") == "Never" && !r.before(33) {
		for _, policy := range c.Get("resizePolicy").Each("restartPolicy") {
			if policy.Text() == "RestartContainer" {
				r.invalid(policy, "must be NotRequired in a pod that is never restarted")
			}
		}
	}
}

func (r *review) initContainer(c manifest.Value) {
	policy := c.Get("restartPolicy")
	if policy.Text() == "Always" {
		return
	}
	const must = "may only be set in an init container whose restartPolicy is Always"
	r.absent(c, must, policy, "livenessProbe", "readinessProbe", "startupProbe")
	// The server drops a stopSignal by default, and a lifecycle that is then empty.
	if !c.Has("lifecycle", "stopSignal") {
		r.absent(c, must, policy, "lifecycle")
	}
	if policy.Exists() && r.hasOnlySidecars() {
		r.invalid(policy, "must be Always before Kubernetes 1.35")
	}
}

func (r *review) mainContainer(c, spec manifest.Value) {
	if c.Has("restartPolicy") && r.hasOnlySidecars() {
		r.invalid(c.Get("restartPolicy"), "may only be set for an init container before Kubernetes 1.35")
	}
	if !spec.IsTrue("hostNetwork") {
		return
	}
	for _, port := range c.Get("ports").Items() {
		host, own := port.Get("hostPort"), port.Get("containerPort")
		if number := integerOr(own, 0); !isEmpty(host) && integerOr(host, 0) != number {
			r.invalid(host, fmt.Sprintf("must equal containerPort, which is %d, when hostNetwork is true", number), own)
		}
	}
}

// hasOnlySidecars reports whether a container's restartPolicy serves only to mark a sidecar,
// and any other is refused. Release 1.34 drops it instead.
func (r *review) hasOnlySidecars() bool { return !r.before(29) && r.before(34) }

// hostPorts checks containers that run at the same time.
func (r *review) hostPorts(together []manifest.Value) {
	earlier := seen{}
	for _, c := range together {
		for _, port := range c.Get("ports").Items() {
			if host := port.Get("hostPort"); !isEmpty(host) {
				r.unique(earlier, portIdentity(host, port)+port.TextOf("hostIP"), host, port.Get("protocol"))
			}
		}
	}
}

// portIdentity joins a number and the protocol of its port.
func portIdentity(number, port manifest.Value) string {
	text := number.Text()
	if n, ok := integer(number); ok {
		text = strconv.FormatInt(n, 10)
	}
	return text + "/" + cmp.Or(port.TextOf("protocol"), "TCP") + "/"
}

func (r *review) searchDomains(list manifest.Value) {
	for _, domain := range list.Items() {
		text := strings.TrimSuffix(domain.Text(), ".")
		// Since 1.33 a domain may be the root, or have underscores.
		relaxed := domain.Text() == "." || dnsName.valid(strings.ReplaceAll(text, "_", "x"))
		if !dnsName.valid(text) && (!relaxed || r.before(33)) {
			r.invalid(domain, "must be "+dnsName.description)
		}
	}
}
