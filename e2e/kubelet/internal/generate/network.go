package generate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// port is the pod's own, since all pods share the node's network.
func (p *draft) port() uint64 { return 10000 + p.number%20000 }

// addPorts declares a port, and perhaps a Service for it.
func (p *draft) addPorts() {
	port := p.port()
	protocol := pick(p.dice, "", ", protocol: TCP", ", protocol: UDP")
	p.main.Ports = raw("[{name: main, containerPort: %d%s}]", port, usually(p.dice, protocol, strings.ToLower(protocol)))
	if p.chance(40) {
		p.addObject("Service", "app", fmt.Sprintf("spec: {selector: {app: app}, ports: [{port: 80, targetPort: main%s}]}",
			usually(p.dice, protocol, strings.ToLower(protocol))))
	}
}

// addPortPair has a Service take both protocols on one port, as one for DNS does.
func (p *draft) addPortPair() {
	p.addObject("Service", "dns", fmt.Sprintf("spec: {selector: {app: app}, ports: [{name: dns-tcp, port: 53%s}, {name: %s, port: 53%s}]}",
		pick(p.dice, "", ", protocol: TCP"), pick(p.dice, "dns", "dns-udp"), usually(p.dice, ", protocol: UDP", "", ", protocol: udp")))
}

// addPullSecrets gives a private image its credentials, in one of the ways to.
func (p *draft) addPullSecrets() {
	if !strings.HasPrefix(p.app.Name, standin.PrivateRegistry) {
		return
	}
	// An image that another pod has pulled would need no secret.
	p.main.ImagePullPolicy = "Always"
	p.addRegistrySecret()
	// Manifests alone do not say that a registry is private.
	if p.chance(50) {
		p.configuredSecret = "regcred"
	} else {
		p.addObject("Deployment", "sibling", deployment("sibling",
			fmt.Sprintf("{imagePullSecrets: [{name: regcred}], containers: [{name: app, image: %q}]}", p.app.Name)))
	}
	const listed, other = "[{name: regcred}]", "[{name: mirror}]"
	type placing struct{ pod, account, container string }
	at := pick(p.dice, placing{pod: listed}, placing{account: listed}, placing{pod: "[{name: mirror}, {name: regcred}]"},
		placing{pod: listed, account: other}, placing{pod: "[]", account: listed})
	if p.odd() || p.chance(25) {
		at = pick(p.dice, placing{}, placing{}, placing{pod: other}, placing{pod: other, account: listed},
			placing{account: other}, placing{pod: "[regcred]"}, placing{pod: "{name: regcred}"}, placing{container: listed})
	}
	if strings.Contains(at.pod+at.account, "mirror") {
		p.addObject("Secret", "mirror", dockerSecret(dockerConfigType, "mirror.example.net"))
	}
	if at.pod != "" {
		p.spec.ImagePullSecrets = raw("%s", at.pod)
	}
	if at.container != "" {
		p.main.ImagePullSecrets = raw("%s", at.container)
	}
	p.addAccount(at.account)
}

const dockerConfigType = "kubernetes.io/dockerconfigjson"

func dockerSecret(secretType, host string) string {
	return fmt.Sprintf("type: %s, stringData: {.dockerconfigjson: '%s'}", secretType, standin.DockerConfig(host))
}

func (p *draft) addRegistrySecret() {
	const registry = standin.PrivateRegistry
	host := pick(p.dice, registry, registry, "https://"+registry, "https://"+registry+"/v2/", registry+"/team", "*.example.com")
	host = usually(p.dice, host, "example.com", registry+":5000", registry+"/other")
	fields := dockerSecret(usually(p.dice, dockerConfigType, "Opaque"), host)
	p.objects = append(p.objects, object("Secret", "regcred", usually(p.dice, namespace, namespace, "platform"), fields))
}

// addAccount gives the pod an account that lists the secrets, or perhaps one with none.
func (p *draft) addAccount(secrets string) {
	if secrets == "" && p.chance(50) {
		return
	}
	p.spec.ServiceAccountName = pick(p.dice, "", "app")
	p.addObject("ServiceAccount", cmp.Or(p.spec.ServiceAccountName, "default"), "imagePullSecrets: "+cmp.Or(secrets, "[]"))
}
