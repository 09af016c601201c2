package generate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// clusterShare is the percentage of cases that come with a snapshot.
const clusterShare = 25

// isInCluster has dice of its own, so that the share changes none of the other cases.
func (g *Generator) isInCluster(number uint64) bool {
	return dice{Rand: rand.New(rand.NewPCG(g.seed, ^number))}.chance(clusterShare)
}

// clusterCase makes a pod that leans on its cluster's objects, its policies or its registry, or on a probe.
func (g *Generator) clusterCase(number uint64) (Case, error) {
	p := &draft{dice: dice{rand.New(rand.NewPCG(g.seed, number)), 25}, images: g.public, number: number}
	p.setMain(pick(p.dice, p.images...))
	pick(p.dice,
		p.addClusterFile, p.addClusterVariable, p.addClusterAccount, p.addNetworkProbe, p.addPodSecurity, p.addMemoryPolicy, p.addSysctl,
		p.addPlainFields, p.retypeImage, func() { p.setMain(pick(p.dice, g.crossBuilt...)) }, func() { p.addNeighbour(pick(p.dice, g.listening...)) })()
	if p.main.Args == nil {
		p.main.Command, p.main.Args = p.words(p.app.app), p.words(p.args...)
	}
	manifest, manifestErr := p.render()
	elsewhere, elsewhereErr := encode(p.elsewhere)
	snapshot, err := p.snapshot()
	c := Case{Name: fmt.Sprintf("seed%d-pod%03d", g.seed, number), Manifest: manifest, Elsewhere: elsewhere, Snapshot: snapshot}
	return c, errors.Join(manifestErr, elsewhereErr, err)
}

// provide puts an object into the manifest or the cluster, or now and then somewhere else, or nowhere.
func (p *draft) provide(kind, name, fields string) {
	if p.odd() && p.chance(40) {
		return
	}
	p.place(object(kind, p.spell(name), usually(p.dice, namespace, namespace, "platform"), fields))
}

// place puts an object into the manifest or the cluster.
func (p *draft) place(o *yaml.Node) {
	to := pick(p.dice, &p.objects, &p.elsewhere)
	*to = append(*to, o)
}

// provideData provides a ConfigMap or a Secret of one key, and returns its kind as a pod's fields spell it.
func (p *draft) provideData(key, value string) string {
	if p.chance(50) {
		p.provide("Secret", "settings", fmt.Sprintf("stringData: {%s: %q}", key, value))
		return "secret"
	}
	p.provide("ConfigMap", "settings", fmt.Sprintf("data: {%s: %q}", key, value))
	return "configMap"
}

func (p *draft) addClusterFile() {
	kind := p.provideData("app.yaml", "log: info")
	nameKey := map[string]string{"secret": "secretName", "configMap": "name"}[kind]
	source := fmt.Sprintf("%s: {%s: settings}", kind, nameKey)
	if p.chance(25) {
		// The pod can do without, and so does not read it.
		source = fmt.Sprintf("%s: {%s: settings, optional: true}", kind, nameKey)
	} else {
		p.args = append(p.args, "--config=/settings/app.yaml")
	}
	p.main.mount(mount{Name: p.addVolume("settings", source), MountPath: "/settings"})
}

// addClusterVariable names the application's config file through two variables.
func (p *draft) addClusterVariable() {
	dir, file, _ := strings.Cut(p.app.configFile(), "/config")
	kind := p.provideData("DIR", dir)
	fromKey := raw("{name: DIR, valueFrom: {%sKeyRef: {name: settings, key: DIR}}}", kind)
	p.main.setEnv("CONFIG_FILE", "$(DIR)/config"+file)
	switch {
	case p.chance(40):
		p.main.EnvFrom = raw("[{%sRef: {name: settings}}]", kind)
	case p.odd():
		p.main.Env = append(p.main.Env, fromKey)
	default:
		p.main.Env = append([]*yaml.Node{fromKey}, p.main.Env...)
	}
	p.args = append(p.args, "--config=$("+usually(p.dice, "CONFIG_FILE", "CONFIG_FILE", "CONFIGFILE")+")")
}

func (p *draft) addClusterAccount() {
	p.spec.ServiceAccountName = "worker"
	p.provide("ServiceAccount", "worker", "automountServiceAccountToken: false")
}

// addNetworkProbe has the application listen, and the kubelet ask it by number or by name.
func (p *draft) addNetworkProbe() {
	port := p.port()
	p.args = append(p.args, fmt.Sprint("--listen=:", port))
	p.main.Ports = raw("[{name: %s, containerPort: %d, protocol: TCP}]", pick(p.dice, "http", "http", "web", "https"), port)
	*pick(p.dice, &p.main.StartupProbe, &p.main.ReadinessProbe) = &handler{
		TCPSocket: raw("{port: %s}", pick(p.dice, "http", "http", fmt.Sprint(port))), InitialDelaySeconds: 5, PeriodSeconds: 5,
	}
}

// snapshot returns a ClusterSnapshot of what lies elsewhere.
func (p *draft) snapshot() (string, error) {
	objects := &yaml.Node{Kind: yaml.SequenceNode}
	for _, o := range p.elsewhere {
		kept := yaml.NewRNode(o).Copy()
		for _, section := range []string{"data", "stringData"} {
			if field := kept.Field(section); field != nil {
				field.Key.YNode().Value = "data"
				field.Value.YNode().Content[1].Value = "" // Each has one key.
			}
		}
		objects.Content = append(objects.Content, kept.YNode())
	}
	snapshot := raw("{apiVersion: podmend.dev/v1alpha1, kind: ClusterSnapshot, spec: {complete: [ConfigMap, Secret, ServiceAccount]}}")
	if err := put(snapshot, objects, "spec", "objects"); err != nil {
		return "", err
	}
	return encode([]*yaml.Node{snapshot})
}
