package fsgroup

import (
	"fmt"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

var unreadableRule = &rule.Rule{
	Name:   "fs-group-unreadable",
	Family: "fs-group",
	Step:   finding.Run,
	Start:  checkUnreadable,
	Doc: rule.Doc{
		Finds: "A Secret, ConfigMap or token that its container's non-root user cannot read, or whose mode the API server refuses.",
		Why: "The kubelet writes these files as root, whatever `runAsUser` says. With a mode such as 0400 or 0600 nobody else can read them. " +
			"Up to Kubernetes 1.18 a projected token, such as the one for an AWS role, always had mode 0600. " +
			"A copy that a root init container makes keeps the mode, and `fsGroup` does not reach it. " +
			"A mode without its leading zero is decimal: 400 is 0620, and the API server refuses 644.",
		Repair: "Sets `fsGroup` on the pod, which gives the files to a group that every container joins. " +
			"That is safe unless the pod has a claim, whose existing data would change too, " +
			"or a root container has a private file of its own, which ssh would then refuse. A refused mode gets its zero, which is unsafe.",
		Limits: "It needs the user, from the manifest or from the image. It is a warning when another container can read the files, " +
			"or when only a group in an unknown image could. With no `cluster.kubernetesVersion` the AWS token is info. " +
			"It is silent on OpenShift, and where an operator may set `fsGroup`.",
		Example: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  securityContext:
    runAsUser: 1000
  containers:
    - name: api
      image: registry.example.com/api:1.0
      volumeMounts:
        - name: tls
          mountPath: /etc/tls
  volumes:
    - name: tls
      secret:
        secretName: api-tls
        defaultMode: 0400
`,
	},
}

func checkUnreadable(p *rule.Pass, c *startup.Container) {
	checkModes(p, c)
	checkCopies(p, c)
	if c.User.Root != vfs.No || !lacksGroup(c.Walk) {
		return
	}
	for _, m := range c.Mounts {
		// One mode is one fault, however many containers meet it.
		if file, found := barredFile(c, m); found && firstBarred(c.Walk, m.Volume) == m {
			p.Report(unreadableFile(c, m, file))
		}
	}
	if p.Cluster.Version.AtLeast(1, 19, 0) || slices.ContainsFunc(c.Earlier(), func(e *startup.Container) bool { return e.User.Root == vfs.No }) {
		return
	}
	for _, token := range c.Walk.Injection.Tokens {
		p.Report(unreadableToken(c, token.Path, token.Injector))
	}
}

// barredFile returns a file of the mount that the container cannot read, unless its image gives
// it a group that nothing here shows. One that changes its user may read any.
func barredFile(c *startup.Container, m *startup.Mount) (startup.File, bool) {
	if c.ChangesUser() {
		return startup.File{}, false
	}
	user := *c.User
	user.MoreGroups = false
	for _, file := range m.Files() {
		if user.Can(vfs.Read, file.Node) == vfs.No {
			return file, true
		}
	}
	return startup.File{}, false
}

func firstBarred(w *startup.Walk, v *startup.Volume) *startup.Mount {
	for _, c := range w.Containers {
		for _, m := range c.Mounts {
			if m.Volume != v || c.User.Root != vfs.No {
				continue
			}
			if _, barred := barredFile(c, m); barred {
				return m
			}
		}
	}
	return nil
}

func unreadableFile(c *startup.Container, m *startup.Mount, file startup.File) finding.Finding {
	what, owner := "the files in "+m.Path+" belong", "root"
	if file.Node.UID != 0 {
		owner = fmt.Sprintf("uid %d", file.Node.UID)
	}
	switch {
	case m.SubPath != "":
		what = m.Path + " belongs"
	case file.Path != "":
		what = path.Join(m.Path, file.Path) + " belongs"
	}
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(m.Field), Subject: m.Name,
		Problem: fmt.Sprintf("Container %s runs as %s, but %s to %s with mode %04o.", c.Name, rule.DescribeUser(c), what, owner, file.Node.Mode),
		Symptom: `The read fails with "Permission denied".`,
		Repair:  setGroup(c.Walk),
	}
	if file.Mode.Exists() {
		f.At, f.Related = rule.At(file.Mode), []finding.Related{{At: rule.At(m.Field), Note: "mounted here"}}
	}
	if mode := file.Node.Mode | 0o044; f.Repair == nil && file.Mode.Exists() {
		f.Repair = rule.UnsafeRepair(fmt.Sprintf("set the mode to %04o", mode), manifest.Set(file.Mode, manifest.Octal(mode)))
	}
	switch fault := diagnosis.FailureIn(c, m, diagnosis.UnreadableProjection); {
	case fault != nil && fault.Certain:
		f.Stops, f.NeverReady = fault.Fatal, fault.NeverReady && fault.Severity == finding.Error
	case c.User.Can(vfs.Read, file.Node) != vfs.No, file.Node.Maybe && file.From.Optional(), hasReader(c.Walk, m.Volume, file):
		f.Severity = finding.Warning
	}
	return f
}

// hasReader reports whether a container may be able to read the file, which may then be meant only for that one.
func hasReader(w *startup.Walk, v *startup.Volume, file startup.File) bool {
	return slices.ContainsFunc(w.Containers, func(c *startup.Container) bool {
		return c.User.Can(vfs.Read, file.Node) != vfs.No && c.HasMount(v)
	})
}

func unreadableToken(c *startup.Container, name, injector string) finding.Finding {
	w := c.Walk
	f := finding.Finding{
		Severity: finding.Error, At: rule.At(w.Pod.ServiceAccount), Subject: name,
		Problem: fmt.Sprintf("Container %s runs as %s, but up to Kubernetes 1.18 only root can read the token of %s, %s.",
			c.Name, rule.DescribeUser(c), injector, name),
		Symptom: `The pod starts, and its calls to the cloud fail with "permission denied".`,
		Repair:  setGroup(w),
	}
	switch {
	case !w.Version().Known():
		f.Severity, f.Routine, f.Advice = finding.Info, true, "Set cluster.kubernetesVersion to settle it."
		if f.Repair != nil {
			f.Repair.AsksSafe = false
		}
	case slices.ContainsFunc(w.Containers, func(other *startup.Container) bool { return other.User.Root != vfs.No }):
		f.Severity = finding.Warning
	}
	return f
}
