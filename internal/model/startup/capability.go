package startup

import (
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/model/workload"
)

// What runtimes give a container by default. Sources: defaultUnixCaps in containerd's
// pkg/oci/spec.go, and Default in CRI-O's internal/config/capabilities.
const (
	ofEveryRuntime = linux.CapChown | linux.CapDACOverride | linux.CapFowner | linux.CapFsetid | linux.CapKill |
		linux.CapSetgid | linux.CapSetuid | linux.CapSetpcap | linux.CapNetBindService
	ofContainerd = ofEveryRuntime | linux.CapNetRaw | linux.CapSysChroot | linux.CapMknod | linux.CapAuditWrite | linux.CapSetfcap
)

// capabilities returns the container's bounding set. Runtimes apply ALL first, then the other additions, then the other drops.
func (c *Container) capabilities() vfs.Capabilities {
	everything := vfs.Capabilities{Held: linux.AllCapabilities, Possible: linux.AllCapabilities}
	if c.SecurityValue("privileged").IsTrue() {
		return everything
	}
	added, addsAll := namedCapabilities(c.SecurityValue("capabilities", "add"))
	dropped, dropsAll := namedCapabilities(c.SecurityValue("capabilities", "drop"))
	set := vfs.Capabilities{Held: ofEveryRuntime, Possible: ofContainerd}
	switch {
	case dropsAll:
		set = vfs.Capabilities{}
	case addsAll:
		set = everything
	case c.Omits(workload.Additions):
		set.Possible = linux.AllCapabilities
	}
	return vfs.Capabilities{Held: (set.Held | added.Held) &^ dropped.Possible, Possible: (set.Possible | added.Possible) &^ dropped.Held}
}

// namedCapabilities reads a list to add or drop. Not every runtime takes a name that starts with CAP_,
// and an item that is no name may be a placeholder for any.
func namedCapabilities(list manifest.Value) (named vfs.Capabilities, all bool) {
	for _, item := range list.Items() {
		name, prefixed := strings.CutPrefix(strings.ToUpper(item.Text()), "CAP_")
		capability, _ := linux.ParseCapability(name)
		all = all || name == "ALL"
		if strings.ContainsAny(name, "${") {
			named.Possible = linux.AllCapabilities
		}
		named.Possible |= capability
		if !prefixed {
			named.Held |= capability
		}
	}
	return named, all
}

func (c *Container) noNewPrivileges() vfs.Truth {
	if allowed, given := c.SecurityValue("allowPrivilegeEscalation").Bool(); given {
		return vfs.Is(!allowed)
	}
	if c.Walk.AssignsIDs() {
		return vfs.Maybe
	}
	return vfs.No
}
