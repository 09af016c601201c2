package trace

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/output/report"
	"github.com/podmend/podmend/internal/rules/finding"
)

func (t *teller) container(c *startup.Container) {
	upTo := func(step finding.Step) {
		t.tell(2, func(f *finding.Finding) bool { return f.Container == c.Name && f.Step <= step })
	}
	t.pull(c)
	upTo(finding.Pull)
	t.user(c)
	for _, m := range c.Mounts {
		if !m.IsToken() {
			t.mount(m)
		}
	}
	upTo(finding.Mount)
	t.run(c, c.Main())
	upTo(finding.Run)
	for _, run := range c.Runs[1:] {
		t.run(c, run)
	}
	for _, probe := range []startup.Purpose{startup.Startup, startup.Readiness, startup.Liveness} {
		for _, action := range []string{"httpGet", "tcpSocket", "grpc"} {
			if port := c.Field.TextOf(string(probe), action, "port"); port != "" {
				t.add(1, "probe", 0, "%s: %s on port %s; only the running program can answer", probe, action, port)
			}
		}
	}
	upTo(finding.Probe)
}

func (t *teller) pull(c *startup.Container) {
	name := cmp.Or(c.Image, "the image that its operator chooses")
	if c.Facts == nil {
		known := "nothing"
		if c.IsSupposed() {
			known = "only its profile"
		}
		t.unknown(1, "pull", fmt.Sprintf("pull of %s: of %s, %s is known", c.Name, name, known),
			fmt.Sprintf("%s: %s is known; --pull or `podmend lock` reads it", name, known))
		return
	}
	text := name + ": " + describeFacts(c.Facts)
	if c.Floating {
		text += "; the tag may have moved since"
	}
	t.add(1, "pull", 0, "%s", text)
}

func describeFacts(facts *image.Facts) string {
	switch {
	case facts.Config == nil && facts.Files == nil:
		return "its tools are known, but not its entrypoint, user or files"
	case facts.Config == nil:
		return "files are known, but not its entrypoint or user"
	case facts.Files == nil:
		return "its entrypoint and user are known, but not its files"
	default:
		return "known"
	}
}

func (t *teller) user(c *startup.Container) {
	id := func(id int64) string {
		if id == vfs.Unknown {
			return "unknown"
		}
		return strconv.FormatInt(id, 10)
	}
	ids := []string{"uid " + id(c.User.UID), "gid " + id(c.User.GID)}
	for _, group := range c.User.Groups {
		ids = append(ids, "group "+id(group))
	}
	text := strings.Join(ids, ", ")
	switch {
	case c.RunAsUser.Exists():
		t.add(1, "user", 0, "%s (runAsUser)", text)
	case c.User.UID != vfs.Unknown:
		t.add(1, "user", 0, "%s (the image's)", text)
	case c.User.Root == vfs.No:
		t.add(1, "user", finding.Warning, "%s, but not root", text)
	default:
		t.add(1, "user", finding.Warning, "%s", text)
	}
}

func (t *teller) mount(m *startup.Mount) {
	if m.Volume == nil {
		t.add(1, "mount", finding.Warning, "%s: the pod shows no volume %s", m.Path, m.Name)
		return
	}
	parts := []string{"volume " + m.Name}
	if kind := m.Volume.Source.Key(); kind != "" && kind != "spec" {
		parts[0] += " (" + kind + ")"
	}
	if m.SubPath != "" {
		parts = append(parts, "subPath "+m.SubPath)
	}
	if m.IsReadOnly() {
		parts = append(parts, "read-only")
	}
	contents, mark := describeContents(m)
	t.add(1, "mount", mark, "%s: %s; %s", m.Path, strings.Join(parts, ", "), contents)
}

// describeContents tells what a container finds at a mount when it starts.
func describeContents(m *startup.Mount) (string, finding.Severity) {
	names, complete := m.Source.Names()
	if m.IsWholeProjection() {
		names, complete = m.Volume.FileNames(), m.Volume.Complete
	}
	switch {
	case m.Created:
		return "nothing is there, so the kubelet makes an empty directory", 0
	case m.IsFile():
		return "a file", 0
	case len(names) == 0 && complete:
		return "empty", 0
	case len(names) == 0:
		return "contents unknown", finding.Warning
	case complete:
		return "holds " + report.FirstFew(names), 0
	default:
		return "may hold " + report.FirstFew(names) + ", and what else is unknown", finding.Warning
	}
}
