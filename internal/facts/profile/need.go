package profile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
)

// Need is one step of a program's start. It sets one of the fields from Writes to Misreads.
type Need struct {
	Scope
	// Entrypoint marks a step of the entrypoint, which a command that starts the program itself leaves out.
	Entrypoint bool
	// The step is taken if each key of When holds, and no key of Unless.
	When, Unless Condition

	// Writes is a directory to put files in. It is made if it is missing.
	Writes Template
	// WritesFile is a file to make, in a directory that must be there.
	WritesFile Template
	// Makes is a directory that only has to be there, or else is made.
	Makes Template
	// Owns is a directory whose mode is changed, which only its owner may do.
	Owns Template
	// Empty is a directory that must hold nothing, or else the program's own data.
	Empty Template
	// Chowns is a directory that root gives to the account.
	Chowns Template
	// StepsDown holds the capabilities with which root becomes the account.
	StepsDown Capabilities
	// FileCapabilities are those that setcap gave a program, which cannot be executed without them.
	FileCapabilities Capabilities
	// Listens is a TCP port or an address. Anything else stands for ports that cannot be told.
	Listens Template
	// Refuses says why the program gives up, as a clause that follows "because".
	Refuses string
	// Misreads is a variable that the program takes for a setting, though a Service may set it too.
	Misreads string

	// Keeps says that the program needs what the image has in the directory, so that an empty volume will not do.
	Keeps bool
	// Fills says that the step writes files which the program then reads.
	Fills bool
	// Tolerant says that the start goes on if Chowns fails.
	Tolerant bool
	// Also holds the capabilities that root uses here on later starts, or without insisting. A repair adds them too.
	Also Capabilities

	// Symptom says what follows if that is not the end of the container. Advice says what to do. Both are sentences.
	Symptom, Advice string
	Repair          Repair
}

// Capabilities are written as a list of names, as in a securityContext.
type Capabilities struct{ Set linux.Capabilities }

// UnmarshalManifest reads the list.
func (c *Capabilities) UnmarshalManifest(list manifest.Value) error {
	if err := list.Decode(new([]string)); err != nil {
		return err
	}
	for _, item := range list.Items() {
		capability, known := linux.ParseCapability(item.Text())
		if !known {
			return mustBe(item, "a capability, such as SETUID")
		}
		c.Set |= capability
	}
	return nil
}

// Repair is the change that meets a need, where the usual one would not. It sets one field.
type Repair struct {
	// Env is NAME=value.
	Env Template
	// Arg is added to the arguments.
	Arg string
	// MountPath is where the mount at fault belongs.
	MountPath string
}

// Condition asks about a container. A key holds if any of its items does.
type Condition struct {
	// Env holds variables that are not empty, and Setting the profile's settings.
	Env, Setting []Test
	// Arg matches any of the program's arguments, and Program its name.
	Arg, Program Patterns
	// Supplied holds files and directories that the pod puts in place of the image's. A last element may be a pattern.
	Supplied []Template
	// MountPoint holds paths at which a volume is mounted, and InMemory those at which it is an emptyDir in memory.
	MountPoint, InMemory []Template
	// Capable holds if the user has all of these.
	Capable Capabilities
	// As is the kind of user that the container starts as.
	As UserKind
}

// UserKind tells apart users by what they may do.
type UserKind string

// The kinds of user. A confined one is not root, and cannot become root through a setuid program.
const (
	Root     UserKind = "root"
	Confined UserKind = "confined"
	// Stranger is a user whom the image does not know.
	Stranger UserKind = "stranger"
)

// Test is NAME, which asks whether there is a value, or NAME=PATTERN.
type Test struct {
	Name string
	// Value is nil for the first form.
	Value Patterns
}

// UnmarshalText reads either form.
func (t *Test) UnmarshalText(text []byte) error {
	name, pattern, compares := strings.Cut(string(text), "=")
	if *t = (Test{Name: name}); compares {
		t.Value = Patterns{pattern}
	}
	return nil
}

// Template is a text in which ${NAME} stands for a setting, or else for a variable.
type Template string

// Dir is a directory of an image, or a link to one.
type Dir struct {
	// Owner and Group are root, or the name of the account.
	Owner, Group string
	Mode         int64
	Target       string
}

// IsAccounts reports whether the directory's owner or group is the account.
func (d Dir) IsAccounts() bool {
	return d.Target == "" && (d.Owner != "root" || d.Group != "root")
}

// UnmarshalText reads OWNER[:GROUP] MODE, or -> TARGET.
func (d *Dir) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), " ")
	if first == "->" && second != "" {
		*d = Dir{Target: second}
		return nil
	}
	mode, err := strconv.ParseUint(second, 8, 12)
	if err != nil {
		return fmt.Errorf("%q is neither an owner and a mode, such as root 755, nor a link, such as -> /data", text)
	}
	owner, group, hasGroup := strings.Cut(first, ":")
	if !hasGroup {
		group = owner
	}
	*d = Dir{Owner: owner, Group: group, Mode: int64(mode)}
	return nil
}
