package generate

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/podmend/podmend/e2e/kubelet/internal/node"
)

const namespace = "shop"

// draft is a case while it is composed.
type draft struct {
	dice
	number uint64
	images []image // for init containers

	objects          []*yaml.Node // all but the workload
	elsewhere        []*yaml.Node // those that podmend is not shown
	lenientClient    bool         // Helm applies the workload
	spec             podSpec
	main             container
	app              image // main's
	configuredSecret string

	// How the main container uses what it is given. See [draft.addCommand].
	args  []string // for its application
	steps []string // for its shell, before that
	path  []string // folders to put before its PATH
	tool  string   // what it runs instead, having no shell
}

func (p *draft) setMain(app image) {
	p.app = app
	p.main = container{Name: "app", Image: app.Name}
	p.args = []string{"--verbose"}
}

// mustRead has the main container read a file that is not empty.
func (p *draft) mustRead(file string) {
	if p.app.hasShell() && p.chance(60) {
		p.steps = append(p.steps, fmt.Sprintf(pick(p.dice, "grep -q . %s", "grep -q . < %s", `test -n "$(cat %s)"`), file))
		return
	}
	p.args = append(p.args, "--config="+file)
}

// mustRun has the main container run a tool.
func (p *draft) mustRun(tool string) {
	if p.app.hasShell() {
		p.steps = append(p.steps, tool+" version")
		return
	}
	p.tool = tool
}

// addVolume takes the volume's source in flow style, and returns its name.
func (p *draft) addVolume(name, source string) string {
	name = fmt.Sprintf("%s-%d", name, len(p.spec.Volumes)+1)
	p.spec.Volumes = append(p.spec.Volumes, raw("{name: %s, %s}", name, source))
	return name
}

func (p *draft) addEmptyDir(name string) string {
	return p.addVolume(name, pick(p.dice, "emptyDir: {}", "emptyDir: {}", "emptyDir: {medium: Memory}"))
}

// addObject takes the fields after the metadata in flow style.
func (p *draft) addObject(kind, name, fields string) {
	p.objects = append(p.objects, object(kind, name, namespace, fields))
}

func object(kind, name, namespace, fields string) *yaml.Node {
	apiVersion := "v1"
	switch kind {
	case "Deployment", "StatefulSet", "DaemonSet":
		apiVersion = "apps/v1"
	case "Job", "CronJob":
		apiVersion = "batch/v1"
	}
	return raw("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s}, %s}", apiVersion, kind, name, namespace, fields)
}

// deployment returns the fields of a Deployment around a pod's spec.
func deployment(name, spec string) string {
	return fmt.Sprintf("spec: {selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: %s}}", name, spec)
}

func (c *container) mount(m mount) { c.VolumeMounts = append(c.VolumeMounts, m) }

func (c *container) setEnv(name, value string) {
	c.Env = append(c.Env, raw("{name: %s, value: %q}", name, value))
}

func (p *draft) render() (string, error) {
	p.spec.Containers = slices.Insert(p.spec.Containers, 0, p.main)
	workload, path := object("Deployment", "app", namespace, deployment("app", "{}")), "spec.template.spec"
	switch p.IntN(8) {
	case 0:
		workload, path = object("Pod", "app", namespace, "spec: {}"), "spec"
		p.spec.RestartPolicy = "Never"
	case 1:
		workload = object("Job", "app", namespace, "spec: {}")
		p.spec.RestartPolicy = "Never"
	case 2:
		workload, path = object("CronJob", "app", namespace, `spec: {schedule: "0 3 * * *"}`), "spec.jobTemplate."+path
		p.spec.RestartPolicy = "OnFailure"
	case 3, 4:
		workload = object(pick(p.dice, "StatefulSet", "DaemonSet"), "app", namespace, deployment("app", "{}"))
	}
	if p.lenientClient {
		if err := put(workload, raw("{%s: Helm}", node.ManagedBy), "metadata", "labels"); err != nil {
			return "", err
		}
	}
	var spec yaml.Node
	if err := spec.Encode(p.spec); err != nil {
		return "", err
	}
	if err := put(workload, &spec, strings.Split(path, ".")...); err != nil {
		return "", err
	}
	return encode(append(p.objects, workload))
}
