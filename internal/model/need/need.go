// Package need goes on where the walk of a pod's start ends: at a program that it cannot see into.
// It takes the steps that the program's profile lists, and records those that fail. It judges nothing.
package need

import (
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// Outcome is what becomes of a program's needs in one container. Without a profile it is empty.
type Outcome struct {
	Profile *profile.Profile
	// Program is the name that it is started by.
	Program string
	// Direct says that the container's own command line starts it, with no script of the pod's between.
	Direct bool
	Unmet  []Unmet
	// StepsDown says that it starts as root, or may, and changes its user.
	StepsDown bool
	// Wants holds the capabilities that root would use and does not have, also those that it can do without.
	Wants linux.Capabilities
	// Misreads lists the variables that it takes for settings, though a Service may set them.
	Misreads []string
	// Ports are the TCP ports that it opens. With AllPorts there are no others.
	Ports    []int
	AllPorts bool
}

// Kind says why a step fails.
type Kind uint8

// The ways in which a need is not met.
const (
	// ReadOnly is a write on a read-only mount.
	ReadOnly Kind = iota + 1
	// Denied is a write that the user may not make.
	Denied
	// OnClaim is a write to a claim by a user other than root. It fails unless something hands the volume over.
	OnClaim
	// NotOwner is a directory that belongs to someone else.
	NotOwner
	// NotEmpty is the top of a new disk, which holds lost+found.
	NotEmpty
	// NoFile is a config file, or a file that one names, which is not there.
	NoFile
	// Refused is a reason of the program's own to give up.
	Refused
	// Unprivileged is a step of root's for which it lacks a capability.
	Unprivileged
	// Unexecutable is a program with a capability that the container lacks.
	Unexecutable
	// LowPort is a port below 1024 that the user has no capability for. It fails unless the network allows it.
	LowPort
)

// Unmet is a step that fails.
type Unmet struct {
	Kind Kind
	// Need is never nil. For NoFile it is empty.
	Need *profile.Need
	// User takes the step.
	User *vfs.User
	// Path is the file or directory at fault, and Mount the pod's mount that it lies in, if any.
	Path  string
	Mount *startup.Mount
	Lacks linux.Capabilities
	Port  int
	// At is the field that brought the step about. It is zero where the image does so by default.
	At manifest.Span
	// Env is the variable that the need's repair sets, as NAME=value.
	Env string
}

// Variable names the entry of env that brought the step about. It is "" if none did.
func (u *Unmet) Variable() string {
	if u.At.Has("mountPath") {
		return ""
	}
	return u.At.TextOf("name")
}

// Of returns the outcome for a container.
func Of(c *startup.Container) *Outcome {
	type key struct{}
	return startup.Memo(c, key{}, func() *Outcome { return try(c, nil) })
}

// WorksAsAccount reports whether all needs would be met if the container started as the profile's account.
func WorksAsAccount(c *startup.Container) bool {
	p := Of(c).Profile
	return p != nil && p.Account.Name != "" && len(try(c, accountUser(p, c.User)).Unmet) == 0
}

// Ports returns the TCP ports that a container's program opens, and whether it opens no others.
func Ports(c *startup.Container) (ports []int, complete bool) {
	return Of(c).Ports, Of(c).AllPorts
}

// Failed returns the unmet needs of one kind.
func (o *Outcome) Failed(kind Kind) []Unmet {
	var failed []Unmet
	for _, u := range o.Unmet {
		if u.Kind == kind {
			failed = append(failed, u)
		}
	}
	return failed
}

// try takes the steps of a container's program, as another user if one is given.
func try(c *startup.Container, as *vfs.User) *Outcome {
	t := startedIn(c)
	if t == nil {
		return &Outcome{}
	}
	if as != nil {
		t.user = as
	}
	t.takeSteps()
	return &t.Outcome
}

// accountUser returns a profile's account, within the limits of the user who becomes it.
func accountUser(p *profile.Profile, from *vfs.User) *vfs.User {
	user := *from
	user.Root, user.UID, user.GID, user.MoreGroups = vfs.No, vfs.Unknown, vfs.Unknown, true
	if account := p.Account; account.Name != "" {
		user.UID, user.GID, user.Groups, user.MoreGroups = account.UID, account.GID, account.Groups, false
	}
	return &user
}
