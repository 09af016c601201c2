package generate

import "fmt"

// addPodSecurity has the namespace enforce a level, and the pod say what the stricter one asks for.
func (p *draft) addPodSecurity() {
	p.place(raw("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/%s: %s}}}",
		namespace, pick(p.dice, "enforce", "enforce", "enforce", "warn"), pick(p.dice, "restricted", "restricted", "baseline")))
	p.spec.SecurityContext.RunAsUser = new(1000)
	p.spec.SecurityContext.RunAsNonRoot = usually(p.dice, new(true), nil)
	context := pick(p.dice, &p.spec.SecurityContext, &p.main.SecurityContext)
	context.SeccompProfile = usually(p.dice, raw("{type: RuntimeDefault}"), nil, raw("{type: Unconfined}"))
	p.main.SecurityContext.AllowEscalation = usually(p.dice, new(false), nil)
	p.main.SecurityContext.Capabilities = raw("%s", usually(p.dice, "{drop: [ALL]}", "{drop: [all]}", "{drop: [ALL], add: [CHOWN]}", "{drop: [ALL], add: [NET_ADMIN]}"))
}

// addMemoryPolicy has the namespace bound a pod's memory, and the pod say how much it needs.
func (p *draft) addMemoryPolicy() {
	if p.chance(50) {
		p.place(object("ResourceQuota", "team", namespace, fmt.Sprintf("spec: {hard: {%s: 128Mi}}", pick(p.dice, "requests.memory", "limits.memory"))))
	} else {
		p.place(object("LimitRange", "team", namespace, fmt.Sprintf("spec: {limits: [{type: Container, %s}]}",
			pick(p.dice, "max: {memory: 128Mi}", "min: {memory: 48Mi}", "default: {memory: 128Mi}"))))
	}
	p.main.Resources = raw("%s", usually(p.dice,
		pick(p.dice, "{limits: {memory: 128Mi}}", "{requests: {memory: 64Mi}, limits: {memory: 96Mi}}"),
		"{}", "{limits: {memory: 256Mi}}", "{requests: {memory: 192Mi}}", "{requests: {memory: 32Mi}, limits: {memory: 192Mi}}"))
}

// addSysctl sets a sysctl of the pod's IPC namespace: on the host's network it has no other.
func (p *draft) addSysctl() {
	p.spec.SecurityContext.Sysctls = raw("[%s]", usually(p.dice,
		`{name: kernel.shm_rmid_forced, value: "1"}`, `{name: kernel.msgmax, value: "65536"}`, `{name: kernel.shmmax, value: "68719476736"}`))
}
