package images

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var platformRule = &rule.Rule{
	Name:   "image-platform",
	Family: "image",
	Step:   finding.Pull,
	Pod:    checkPlatform,
	Doc: rule.Doc{
		Finds: "An image that has no build for some or all of the pod's nodes.",
		Why: "The scheduler does not look at images. From an index the runtime pulls nothing when no build fits; " +
			"an image with one build is pulled anyway, and its command fails with `exec format error`. " +
			"It is an error when no node fits, and a warning when some do.",
		Repair: "Where the nodes of one architecture suit all the pod's images, adds a node selector for them, which is unsafe.",
		Limits: "It needs `--pull` or a lock, and the nodes' architectures: `cluster.nodeArch`, or the pod's node selector or affinity. " +
			"It knows nothing of emulation, of ARM's variants or of Windows versions. amd64 nodes are taken to run 386, and arm64 nodes arm.",
		Example: `apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata:
  name: podmend-lock
spec:
  images:
    - name: registry.example.com/web:1.0
      builds: [linux/amd64]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeSelector:
    kubernetes.io/arch: arm64
  containers:
    - name: web
      image: registry.example.com/web:1.0
`,
	},
}

const archLabel = "kubernetes.io/arch"

// narrowerArch is the architecture whose builds containerd also takes for a node.
var narrowerArch = map[string]string{"amd64": "386", "arm64": "arm"}

func checkPlatform(p *rule.Pass, pod *workload.Pod) {
	nodes := pod.Nodes(p.Cluster)
	for _, c := range pulling(pod) {
		found := p.Images.Lookup(c.Image)
		if len(found.Builds) == 0 || found.Absent != "" {
			continue
		}
		unfit, all := unfitNodes(c, found, nodes)
		if unfit == "" {
			continue
		}
		f := finding.Finding{
			Severity: finding.Warning, Container: c.Name, At: rule.At(c.Repository),
			Problem:   fmt.Sprintf("%s is built only for %s, and the pod may be placed on %s nodes.", c.Image, rule.Choices(found.Builds), unfit),
			Symptom:   `On such a node the container usually fails with "exec format error".`,
			Otherwise: "Build the image for those nodes, or keep the pod off them.",
		}
		if found.Index {
			f.Symptom = `On such a node the pod stays in ImagePullBackOff with "no match for platform in manifest".`
		}
		if all {
			f.Problem = fmt.Sprintf("%s is built only for %s, but the pod runs on %s nodes.", c.Image, rule.Choices(found.Builds), unfit)
		} else {
			f.Repair = selectArch(p, pod, nodes)
		}
		if all && !found.Floating && !isManagedByOperator(c) {
			f.Severity = finding.Error
		}
		p.Report(f)
	}
}

// unfitNodes names the kinds of node that cannot run the image, or returns "". all says that the pod has no other.
func unfitNodes(c *workload.Container, found image.Image, nodes cluster.Nodes) (unfit string, all bool) {
	spec := c.Pod.Spec
	hasSystem := func(system string) bool {
		return slices.ContainsFunc(found.Builds, func(build string) bool { return strings.HasPrefix(build, system+"/") })
	}
	switch {
	case nodes.Windows && hasSystem("windows"):
		return "", false
	case nodes.Windows:
		return "Windows", spec.TextOf("os", "name") == "windows" || spec.TextOf("nodeSelector", "kubernetes.io/os") == "windows"
	case hasSystem("linux"):
		arches := slices.DeleteFunc(slices.Clone(nodes.Arch), func(arch string) bool { return mayRun(c, found, arch) })
		return rule.AndList(arches), len(arches) == len(nodes.Arch)
	// A runtime class may bring other nodes, or run WebAssembly.
	case spec.Has("runtimeClassName"):
		return "", false
	case len(nodes.OS) > 0, spec.TextOf("nodeSelector", "kubernetes.io/os") == "linux":
		return "Linux", true
	case len(nodes.Arch) > 0:
		return "Linux", false
	}
	return "", false
}

// mayRun reports whether a Linux node of that architecture may be able to run the container.
func mayRun(c *workload.Container, found image.Image, arch string) bool {
	return len(found.Builds) == 0 || found.BuiltFor(arch) || found.BuiltFor(narrowerArch[arch]) || !found.Index && runsFromVolume(c)
}

// runsFromVolume reports whether the command is no file of the image, which may then be for any architecture.
func runsFromVolume(c *workload.Container) bool {
	command := c.Command.Items()
	return len(command) > 0 && slices.ContainsFunc(c.Mounts, func(m workload.Mount) bool { return m.Path != "" && linux.Within(command[0].Text(), m.Path) })
}

// selectArch returns the repair that keeps the pod on the one architecture that suits it, or nil.
func selectArch(p *rule.Pass, pod *workload.Pod, nodes cluster.Nodes) *finding.Repair {
	fit := slices.Clone(nodes.Arch)
	for _, c := range pulling(pod) {
		fit = slices.DeleteFunc(fit, func(arch string) bool { return !mayRun(c, p.Images.Lookup(c.Image), arch) })
	}
	if len(fit) != 1 || nodes.Windows || !pod.Spec.Exists() {
		return nil
	}
	return rule.UnsafeRepair(fmt.Sprintf("select nodes with %s: %s", archLabel, fit[0]),
		manifest.Set(pod.Spec.Get("nodeSelector", archLabel), manifest.String(fit[0])))
}
