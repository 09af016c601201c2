package linux

import (
	"slices"
	"strings"
)

// Capabilities is a set, with the bits that the kernel gives its members.
type Capabilities uint64

// capabilityNames is in the order of the bits, as in include/uapi/linux/capability.h.
var capabilityNames = [...]string{
	"CHOWN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID",
	"SETPCAP", "LINUX_IMMUTABLE", "NET_BIND_SERVICE", "NET_BROADCAST", "NET_ADMIN", "NET_RAW", "IPC_LOCK", "IPC_OWNER",
	"SYS_MODULE", "SYS_RAWIO", "SYS_CHROOT", "SYS_PTRACE", "SYS_PACCT", "SYS_ADMIN", "SYS_BOOT", "SYS_NICE",
	"SYS_RESOURCE", "SYS_TIME", "SYS_TTY_CONFIG", "MKNOD", "LEASE", "AUDIT_WRITE", "AUDIT_CONTROL", "SETFCAP",
	"MAC_OVERRIDE", "MAC_ADMIN", "SYSLOG", "WAKE_ALARM", "BLOCK_SUSPEND", "AUDIT_READ", "PERFMON", "BPF",
	"CHECKPOINT_RESTORE",
}

// The capabilities that a start depends on.
const (
	CapChown          Capabilities = 1 << 0
	CapDACOverride    Capabilities = 1 << 1
	CapDACReadSearch  Capabilities = 1 << 2
	CapFowner         Capabilities = 1 << 3
	CapFsetid         Capabilities = 1 << 4
	CapKill           Capabilities = 1 << 5
	CapSetgid         Capabilities = 1 << 6
	CapSetuid         Capabilities = 1 << 7
	CapSetpcap        Capabilities = 1 << 8
	CapNetBindService Capabilities = 1 << 10
	CapNetRaw         Capabilities = 1 << 13
	CapSysChroot      Capabilities = 1 << 18
	CapMknod          Capabilities = 1 << 27
	CapAuditWrite     Capabilities = 1 << 29
	CapSetfcap        Capabilities = 1 << 31
)

// AllCapabilities holds each capability that has a name.
const AllCapabilities Capabilities = 1<<len(capabilityNames) - 1

// ParseCapability reads a name as Kubernetes writes it: in upper case, without CAP_.
func ParseCapability(name string) (Capabilities, bool) {
	bit := slices.Index(capabilityNames[:], name)
	if bit < 0 {
		return 0, false
	}
	return 1 << bit, true
}

// Names returns the members, in the order of their bits.
func (c Capabilities) Names() []string {
	var names []string
	for bit, name := range capabilityNames {
		if c&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String joins the names with commas.
func (c Capabilities) String() string { return strings.Join(c.Names(), ",") }
