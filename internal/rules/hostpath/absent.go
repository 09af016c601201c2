package hostpath

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var absentRule = &rule.Rule{
	Name:   "host-path-absent",
	Family: "host-path",
	Step:   finding.Mount,
	Pod:    checkAbsent,
	Doc: rule.Doc{
		Finds: "A hostPath that the node's OS lacks, such as a CA bundle or `/etc/localtime`, or one in a place that is read-only there.",
		Why: "With a `type`, the kubelet refuses to mount a missing path. With none, the runtime makes a directory of it, " +
			"which cannot be mounted over the image's file. On an OS with a read-only root it cannot even be made. " +
			"A directory of symlinks, as `/etc/ssl/certs` is on RHEL, is mounted but leads nowhere.",
		Repair: "Takes the file from where the OS keeps it, with `type: File`; the mount path stays. " +
			"That is safe when all the pod's nodes lack the old path and have the new one. " +
			"Where there is no such file, or the image has its own CA bundle and the nodes differ, it proposes to remove the mount.",
		Limits: "It needs `cluster.nodeOS`, or a selector that reveals the OS. Without either it only warns of CA bundles and time zone files. " +
			"It knows each OS as a family and as shipped: late releases of RHEL may have Debian's path as well, " +
			"and files that you put on the nodes are unknown to it.",
		Example: `apiVersion: podmend.dev/v1alpha1
kind: PodMend
metadata:
  name: podmend
spec:
  cluster:
    nodeOS: [rhel]
---
apiVersion: v1
kind: Pod
metadata:
  name: agent
spec:
  containers:
    - name: agent
      image: registry.example.com/agent:1.0
      volumeMounts:
        - name: certs
          mountPath: /etc/ssl/certs/ca-certificates.crt
  volumes:
    - name: certs
      hostPath:
        path: /etc/ssl/certs/ca-certificates.crt
`,
	},
}

func checkAbsent(p *rule.Pass, pod *workload.Pod) {
	uses := usesOf(pod)
	if len(uses) == 0 {
		return
	}
	nodes := pod.Nodes(p.Cluster)
	if nodes.Windows {
		return
	}
	for _, use := range uses {
		check := nodeCheck{p, use, nodes.OS}
		switch {
		case !use.known.Varies:
			check.place()
			check.links()
		case !isOneOfSeveral(use, uses):
			check.varyingFile()
		}
	}
}

// isOneOfSeveral tells a pod that mounts the paths of several OSes side by
// side, in places of its own, and reads whichever is a file.
func isOneOfSeveral(use pathUse, all []pathUse) bool {
	return !use.mustExist() && !use.anyMount(coversKnownFile) &&
		slices.ContainsFunc(all, func(other pathUse) bool { return other.path != use.path && other.known.Purpose == use.known.Purpose })
}

func coversKnownFile(m workload.Mount) bool {
	return cluster.Describe(m.Path).Type == cluster.File
}

// nodeCheck judges one use of a host path on the pod's nodes.
type nodeCheck struct {
	*rule.Pass
	pathUse
	nodes []cluster.OS
}

// on starts a finding that holds on the failing nodes, and names them. It is
// an error only if it is certain, and they are all.
func (c nodeCheck) on(failing []cluster.OS, certain bool) (finding.Finding, string) {
	severity := finding.Warning
	if certain && len(failing) == len(c.nodes) {
		severity = finding.Error
	}
	titles := make([]string, len(failing))
	for i, os := range failing {
		titles[i] = os.Title()
	}
	return c.finding(severity), rule.AndList(titles)
}

func where(systems []cluster.OS, test func(cluster.OS) bool) []cluster.OS {
	return slices.DeleteFunc(slices.Clone(systems), func(os cluster.OS) bool { return !test(os) })
}

func (c nodeCheck) lacks(os cluster.OS) bool {
	return os.Lacks(c.path) != cluster.MayExist
}

// varyingFile judges a file that OSes keep in different places, or not at all.
func (c nodeCheck) varyingFile() {
	// An empty file does no harm where none is needed.
	if c.known.Optional && c.pathType() == cluster.File+cluster.OrCreate {
		return
	}
	failing := where(c.nodes, c.lacks)
	if len(c.nodes) == 0 {
		failing = where(cluster.Systems(), c.lacks)
	}
	if len(failing) == 0 {
		return
	}
	supplied := c.mayBeSupplied()
	f, titles := c.on(failing, !supplied && (c.stopsPod() || !c.known.Optional && !c.expectsAbsence()))
	f.Problem = fmt.Sprintf("%s nodes have no %s at %s.", titles, c.known.Purpose, c.path)
	f.Symptom = c.missingSymptom()
	switch f.Repair = c.fileRepair(len(failing) == len(c.nodes) && !supplied); {
	case len(c.nodes) == 0:
		f.Advice = "Set cluster.nodeOS to settle it."
	case f.Repair == nil && !c.known.Optional:
		f.Advice = "No one path serves all the nodes: supply the file from a ConfigMap."
	case c.known.Optional:
		f.Advice = "To choose a time zone, set TZ in env."
	}
	c.Report(f)
}

// mayBeSupplied reports whether the input may write the file: the pod has it created and
// fills it, or another pod names it and can write to a directory above it.
func (c nodeCheck) mayBeSupplied() bool {
	namesIt := func(other *workload.Container) bool { return other.Mentions(path.Base(c.path)) }
	return c.pathType() == cluster.File+cluster.OrCreate && c.isWritten() ||
		slices.ContainsFunc(c.Inventory.HostPathWriters(path.Dir(c.path)), func(pod *workload.Pod) bool {
			return pod.Resource != c.Resource && slices.ContainsFunc(pod.Containers, namesIt)
		})
}

// isWritten reports whether one of the pod's containers is seen to write to the volume.
func (c nodeCheck) isWritten() bool {
	for _, walk := range startup.Follow(c.mounts[0].Container.Pod, c.Inventory, c.Cluster, c.Images).Walks {
		for _, container := range walk.Containers {
			if slices.ContainsFunc(container.Mounts, func(m *startup.Mount) bool { return m.Name == c.volume.Name && container.WritesThrough(m) }) {
				return true
			}
		}
	}
	return false
}

// stopsPod reports whether a missing file keeps the container from starting, even if its program could do without.
func (c nodeCheck) stopsPod() bool {
	return c.mustExist() || c.anyMount(coversKnownFile) && !c.coversNothing()
}

// expectsAbsence reports whether the pod asks for an empty file where the node has none, and hides none of its own by that.
func (c nodeCheck) expectsAbsence() bool {
	return c.pathType() == cluster.File+cluster.OrCreate && !c.anyMount(coversKnownFile)
}

// mayDrop reports whether the pod can do without the node's file: it is optional, or each image has its own.
func (c nodeCheck) mayDrop() bool {
	if c.known.Optional {
		return len(c.nodes) > 0
	}
	return !c.anyMount(func(m workload.Mount) bool { return !imageShows(c.Images, m.Container, m.Path, image.Present) })
}

func (c nodeCheck) fileRepair(allFail bool) *finding.Repair {
	if shared, ok := cluster.SharedPath(c.nodes, c.known.Purpose); ok && c.ownsVolume() {
		return &finding.Repair{Summary: "mount " + shared + " with type: File", AsksSafe: allFail, Edits: c.takeFile(shared)}
	}
	if c.mayDrop() {
		return c.drop()
	}
	return nil
}

// coversNothing reports that no image has a file where the path is mounted.
func (c nodeCheck) coversNothing() bool {
	return !c.anyMount(func(m workload.Mount) bool { return !imageShows(c.Images, m.Container, m.Path, image.Absent) })
}

func (c nodeCheck) missingSymptom() string {
	switch {
	case c.mustExist():
		return `The pod stays in ContainerCreating with "hostPath type check failed".`
	case c.pathType() == cluster.File+cluster.OrCreate:
		return "The container gets an empty file in its place."
	case c.coversNothing():
		return `A directory is made in its place. The pod starts, and reading it fails with "Is a directory".`
	default:
		return `A directory is made in its place, and mounting that over a file ends in StartError, "not a directory".`
	}
}

// place judges any other path: it fails if it is missing and is not made, or cannot be.
func (c nodeCheck) place() {
	if failing := where(c.nodes, func(os cluster.OS) bool { return c.lacks(os) && (c.mustExist() || os.ReadOnly(c.path)) }); len(failing) > 0 {
		f, titles := c.on(failing, !slices.ContainsFunc(failing, func(os cluster.OS) bool { return os.Lacks(c.path) == cluster.NotShipped }))
		f.Problem, f.Symptom = fmt.Sprintf("%s nodes have no %s.", titles, c.path), c.missingSymptom()
		f.Advice = "Remove the mount, or use a path that these nodes have."
		if !c.mustExist() {
			f.Problem = fmt.Sprintf("%s nodes have no %s, and it cannot be made: that place is read-only.", titles, c.path)
			f.Symptom = `The container is not created: "mkdir: read-only file system".`
			f.Advice = "Use a path under /var/lib, or remove the mount if the pod can do without it."
		}
		// What is only read, and is on no node, cannot be needed.
		if len(failing) == len(c.nodes) && !c.anyMount(writes) {
			f.Repair, f.Advice = c.drop(), ""
		}
		c.Report(f)
		return
	}
	if failing := where(c.nodes, func(os cluster.OS) bool { return os.ReadOnly(c.path) }); len(failing) > 0 && c.meansToWrite() {
		f, titles := c.on(failing, false)
		f.Problem = fmt.Sprintf("%s is mounted to be created or written, but on %s nodes that place is read-only.", c.path, titles)
		f.Symptom = `The mount, or the first write, fails with "read-only file system".`
		f.Advice = "Use a path under /var/lib, or the one that these nodes have for the purpose."
		c.Report(f)
	}
}

func (c nodeCheck) meansToWrite() bool {
	creates := c.known.Type == "" && strings.HasSuffix(c.pathType(), cluster.OrCreate)
	return (creates || c.known.Written) && c.anyMount(writes)
}

func writes(m workload.Mount) bool {
	return !m.ReadOnly
}
