package fsgroup

import (
	"fmt"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/rule"
)

// checkCopies finds a mount that gives a container nothing but files which an init container left closed to it.
func checkCopies(p *rule.Pass, c *startup.Container) {
	for _, m := range c.Mounts {
		if !m.HasKind(workload.EmptyDir) {
			continue
		}
		name, file := closedCopy(c, m)
		if file == nil || mayBeForLater(c, m) || diagnosis.FailsIn(c, m) {
			continue
		}
		f := finding.Finding{
			Severity: finding.Warning, At: rule.At(m.Field), Subject: m.Name,
			Problem: fmt.Sprintf("Container %s runs as %s, but an init container leaves %s to another user with mode %04o.", c.Name, rule.DescribeUser(c), name, file.Mode),
			Symptom: `The read fails with "Permission denied".`,
			Advice:  "Have the init container chown it, or copy it with install -o.",
		}
		if file.Origin != nil {
			f.Related = []finding.Related{{At: file.Origin.At, Note: "copied from here"}}
		}
		p.Report(f)
	}
}

// mayBeForLater reports whether the files of a whole volume may be meant for a later container.
func mayBeForLater(c *startup.Container, m *startup.Mount) bool {
	return m.SubPath == "" && slices.ContainsFunc(c.Later(), func(later *startup.Container) bool { return later.HasMount(m.Volume) })
}

// closedCopy returns a file of the mount if the container can use none of them.
func closedCopy(c *startup.Container, m *startup.Mount) (name string, file *vfs.Node) {
	usable := c.User.Root != vfs.No || c.ChangesUser()
	m.Source.Walk("", func(below string, n *vfs.Node) {
		switch {
		case n.Kind == vfs.Dir:
		case n.Kind != vfs.File || n.Maybe, c.Executes(n), c.User.Can(vfs.Read, n).Or(c.User.Can(vfs.Execute, n)) != vfs.No:
			usable = true
		case file == nil:
			name, file = path.Join(m.Path, below), n
		}
	})
	if usable {
		return "", nil
	}
	return name, file
}
