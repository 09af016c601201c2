package imageneeds

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
	"github.com/podmend/podmend/internal/rules/diagnosis"
	"github.com/podmend/podmend/internal/rules/finding"
	"github.com/podmend/podmend/internal/rules/remedy"
	"github.com/podmend/podmend/internal/rules/rule"
	"github.com/podmend/podmend/internal/rules/scriptedit"
)

// portSysctl holds the lowest port that any user may open.
const portSysctl = "net.ipv4.ip_unprivileged_port_start"

// lowPort is a port below 1024 that a user has no capability for.
type lowPort struct {
	number int
	user   *vfs.User
	// declared is its entry in ports. It is zero where only a profile tells of it.
	declared manifest.Value
}

func (l lowPort) byRoot() bool {
	return l.user.Root == vfs.Yes
}

func checkLowPorts(p *rule.Pass, c *startup.Container) {
	ports := closedPorts(c)
	if len(ports) == 0 {
		return
	}
	first := ports[0]
	f := finding.Finding{
		Severity: finding.Warning, At: remedy.AtUser(c), Subject: "port", Stops: true,
		Symptom: `Unless the node runs containerd 2 or Docker, that fails with "permission denied": CrashLoopBackOff.`,
		Repair:  allowPorts(c, first.number), Otherwise: "Let it listen on a port from 1024 on, behind a Service or a hostPort.",
	}
	who := "as a user other than root, but a port below 1024 needs root"
	if first.byRoot() {
		who, f.At, f.Repair = "without NET_BIND_SERVICE, which a port below 1024 needs", remedy.AtDrop(c), remedy.Capabilities(c, linux.CapNetBindService)
	}
	if first.declared.Exists() {
		f.At = rule.At(first.declared)
	}
	if onHostNetwork(c) {
		f.Symptom = `On the host's network that fails with "permission denied": CrashLoopBackOff.`
		if first.declared.Exists() {
			f.Severity = finding.Error
		}
	}
	f.Problem = fmt.Sprintf("%s opens port %d %s.", diagnosis.CommandOf(c).Actor(), first.number, who)
	// Where root lacks other capabilities too, that finding names this one.
	if !first.byRoot() || len(need.Of(c).Failed(need.Unprivileged)) == 0 {
		p.Report(f)
	}
}

// closedPorts returns the low ports that the container's program may not open, the lowest first.
func closedPorts(c *startup.Container) []lowPort {
	server := finalLaunch(c)
	if server != nil && mayGainPrivileges(server.Program.Node) {
		return nil
	}
	outcome := need.Of(c)
	var ports []lowPort
	if server != nil && c.Role != workload.Init && server.User.Has(linux.CapNetBindService) == vfs.No {
		for _, entry := range c.Field.Get("ports").Items() {
			number, _ := entry.Get("containerPort").Int()
			if isOpened := !outcome.AllPorts || slices.Contains(outcome.Ports, int(number)); number > 0 && isOpened {
				ports = append(ports, lowPort{int(number), server.User, entry})
			}
		}
	}
	for _, u := range outcome.Failed(need.LowPort) {
		ports = append(ports, lowPort{number: u.Port, user: u.User})
	}
	if len(ports) == 0 {
		return nil
	}
	lowest := lowestOpenPort(c)
	ports = slices.DeleteFunc(ports, func(l lowPort) bool { return l.number >= lowest })
	slices.SortStableFunc(ports, func(a, b lowPort) int { return cmp.Compare(a.number, b.number) })
	return ports
}

func mayGainPrivileges(program *vfs.Node) bool {
	return program.Program().Capabilities.Permitted != 0 || program.Mode&linux.Setuid != 0
}

// lowestOpenPort returns the first port that any user of the container may open, or 0 if that may be any.
func lowestOpenPort(c *startup.Container) int {
	// A privileged container that runs before may set the sysctl.
	mayBePrivileged := func(other *startup.Container) bool {
		return other.User.Has(linux.AllCapabilities) != vfs.No
	}
	if c.Pod.Omits(workload.Additions) || slices.ContainsFunc(c.Earlier(), mayBePrivileged) {
		return 0
	}
	if onHostNetwork(c) {
		return need.FirstOpenPort
	}
	if sysctl := portSetting(c); sysctl.Exists() {
		lowest, _ := strconv.Atoi(sysctl.Text())
		return min(lowest, need.FirstOpenPort)
	}
	if c.Walk.Nodes.OpensLowPorts {
		return 0
	}
	return need.FirstOpenPort
}

// portSetting returns the value that the pod gives the sysctl, whose name may be written with slashes.
func portSetting(c *startup.Container) manifest.Value {
	for _, sysctl := range c.Pod.SecurityContext.Get("sysctls").Items() {
		if strings.ReplaceAll(sysctl.TextOf("name"), "/", ".") == portSysctl {
			return sysctl.Get("value")
		}
	}
	return manifest.Value{}
}

func onHostNetwork(c *startup.Container) bool {
	onHost, _ := c.Pod.Spec.Get("hostNetwork").Bool()
	return onHost
}

// allowPorts sets the sysctl. Kubelets refuse it before 1.22, and on the host's network.
func allowPorts(c *startup.Container, lowest int) *finding.Repair {
	value := manifest.String(strconv.Itoa(lowest))
	edit := manifest.Append(c.Pod.SecurityContext.Get("sysctls"),
		manifest.Map(manifest.Pair{Key: "name", Value: manifest.String(portSysctl)}, manifest.Pair{Key: "value", Value: value}))
	if old := portSetting(c); old.Exists() {
		edit = manifest.Set(old, value)
	}
	allowed := !onHostNetwork(c) && !c.Walk.Version().Before(1, 22, 0)
	return scriptedit.New().Add([]manifest.Edit{edit}, allowed).Repair("set the sysctl %s to %d", portSysctl, lowest)
}
