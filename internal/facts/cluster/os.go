package cluster

import (
	_ "embed"
	"path"
	"slices"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/manifest"
)

// OS is a family of node operating systems, by the name that a config uses.
type OS string

// system is one entry of os.yaml, which describes the fields.
type system struct {
	Name       OS                  `yaml:"name"`
	Title      string              `yaml:"title"`
	Sources    []string            `yaml:"sources"`
	Images     []string            `yaml:"images"`
	Labels     map[string][]string `yaml:"labels"`
	Has        []string            `yaml:"has"`
	Lacks      []string            `yaml:"lacks"`
	LinksOut   map[string]string   `yaml:"linksOut"`
	ReadOnly   []string            `yaml:"readOnly"`
	Writable   []string            `yaml:"writable"`
	HoldsOnly  map[string][]string `yaml:"holdsOnly"`
	Extensible bool                `yaml:"extensible"`
}

//go:embed os.yaml
var osTable string

var systems = manifest.Table[[]system](osTable)

// Systems returns every OS that podmend knows.
func Systems() []OS {
	var names []OS
	for _, s := range systems() {
		names = append(names, s.Name)
	}
	return names
}

// Architectures returns the node architectures that Kubernetes is built for.
func Architectures() []string {
	return []string{"amd64", "arm64", "arm", "ppc64le", "s390x", "riscv64"}
}

// Title returns the name for a message, such as "Container-Optimized OS".
func (o OS) Title() string {
	return o.system().Title
}

// Absence says how sure it is that a node lacks a path.
type Absence uint8

// The degrees of absence.
const (
	// MayExist claims nothing.
	MayExist Absence = iota
	// NotShipped is absent unless the node's owner has extended the OS.
	NotShipped
	// Absent is on no node.
	Absent
)

// Lacks tells whether nodes of this OS lack a path, spelt as by HostPath.
func (o OS) Lacks(name string) Absence {
	s := o.system()
	if linux.WithinAny(name, s.Lacks...) {
		return Absent
	}
	absence := MayExist
	for ; path.IsAbs(name) && name != "/"; name = path.Dir(name) {
		dir := path.Dir(name)
		if names, listed := s.HoldsOnly[dir]; listed && !slices.Contains(names, path.Base(name)) {
			if absence = Absent; s.Extensible && dir != "/" {
				absence = NotShipped
			}
		}
	}
	return absence
}

// ReadOnly reports whether nothing can be made or written at a path.
func (o OS) ReadOnly(name string) bool {
	s := o.system()
	return linux.WithinAny(name, s.ReadOnly...) && !linux.WithinAny(name, s.Writable...) &&
		!linux.WithinAny(name, "/dev", "/proc", "/run", "/sys", "/tmp", "/var")
}

// LinkTarget returns a file outside a directory that its symlinks lead to, if they do.
func (o OS) LinkTarget(dir string) (string, bool) {
	target, ok := o.system().LinksOut[dir]
	return target, ok
}

// SharedPath returns a path with the given purpose that all these systems have.
func SharedPath(all []OS, purpose string) (string, bool) {
	if len(all) == 0 || purpose == "" {
		return "", false
	}
	for _, name := range all[0].system().Has {
		everywhere := !slices.ContainsFunc(all, func(o OS) bool { return !slices.Contains(o.system().Has, name) })
		if everywhere && Describe(name).Purpose == purpose {
			return name, true
		}
	}
	return "", false
}

func (o OS) system() system {
	if i := slices.IndexFunc(systems(), func(s system) bool { return s.Name == o }); i >= 0 {
		return systems()[i]
	}
	return system{Title: string(o)}
}
