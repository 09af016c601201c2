package diagnosis

import (
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
)

// Candidate is a file that has the name which a step looked for elsewhere.
type Candidate struct {
	Name string
	// Place is where Name leads.
	Place vfs.Place
}

// FilesNamed returns the distinct files of a name, in the image and the volumes, when the step failed.
func (f Failure) FilesNamed(base string) []Candidate {
	var names []string
	if f.Container.Facts != nil {
		names = slices.Clone(f.Container.Facts.Named(base))
	}
	for _, m := range f.FS.Mounts() {
		f.FS.At(m.Source).Walk(m.Path, func(name string, _ *vfs.Node) {
			if path.Base(name) == base && !strings.Contains(name, "/..") && !linux.Within(name, shell.UnknownDir) {
				names = append(names, name)
			}
		})
	}
	var found []Candidate
	for _, name := range names {
		place := f.Resolve(name)
		switch i := slices.IndexFunc(found, func(n Candidate) bool { return n.Place.Path == place.Path }); {
		case place.Exists() != vfs.Yes || IsCopy(f.Call) && slices.Contains(f.Targets, place.Location()):
		case i < 0:
			found = append(found, Candidate{name, place})
		case name == place.Path:
			found[i].Name = name // A file is better than a link to it.
		}
	}
	return found
}

// files returns the file system that the step saw. A probe looks at the files that its container started with.
func (f Failure) files() vfs.FS {
	if f.Run.Purpose != startup.Command {
		return f.Container.FS
	}
	return f.FS
}

// Resolve follows a path as the step would have.
func (f Failure) Resolve(name string) vfs.Place { return f.files().Resolve(name, nil) }

// Holds reports whether the step may have seen any file with an origin that match accepts.
func (f Failure) Holds(match func(*vfs.Origin) bool) bool { return f.files().Holds(match) }

// ExecutablesNamed returns those of FilesNamed that the container may execute.
func (f Failure) ExecutablesNamed(base string) []Candidate { return f.Executables(f.FilesNamed(base)) }

// Executables returns the candidates that the container may execute.
func (f Failure) Executables(candidates []Candidate) []Candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(n Candidate) bool { return !IsExecutable(f.Container, n.Place) })
}

// IsExecutable reports whether a place is known to hold a program that is not closed to the container.
func IsExecutable(c *startup.Container, place vfs.Place) bool {
	hasBit := place.Is(vfs.File) == vfs.Yes && place.Node.Mode != vfs.Unknown && place.Node.Mode&0o111 != 0
	return hasBit && c.User.Can(vfs.Execute, place.Node) != vfs.No
}

// OnPath returns the path of a program that the step could run by its name, or "".
func (f Failure) OnPath(program string) string {
	for _, dir := range f.Path {
		if name := path.Join(dir, program); path.IsAbs(name) && IsExecutable(f.Container, f.Resolve(name)) {
			return name
		}
	}
	return ""
}

// NearestCommand returns the program that the step's misspelt or renamed one was meant to be, or "".
func (f Failure) NearestCommand() string {
	if !f.IsSoughtOnPath() {
		if sibling := f.NearestSibling(f.Word.Text); sibling != "" || !f.IsProgram() {
			return sibling
		}
	}
	var names []string
	for _, dir := range f.Path {
		names = append(names, f.List(dir)...)
	}
	written := path.Base(f.Word.Text)
	name, ok := suggest.Nearest(written, names)
	if !ok || !mayBeTypo(written, name) {
		name, ok = renamed(written, names)
	}
	switch {
	case !ok || f.OnPath(name) == "":
		return ""
	case strings.Contains(f.Word.Text, "/"):
		return f.OnPath(name)
	default:
		return name
	}
}

// mayBeTypo rules out short names and other first letters: ssh is no misspelt sh, nor rsync a sync.
func mayBeTypo(written, meant string) bool {
	const shortest = 4
	return len(written) >= shortest && strings.EqualFold(written[:1], meant[:1])
}

// renamed returns the one program that has gained or lost a prefix. A usual tool is nobody's new or old name: redis-cat is no cat.
func renamed(written string, names []string) (string, bool) {
	name, ok := suggest.Prefixed(written, names)
	isUsual := func(name string) bool { return shell.IsCommon(name) || shell.IsShell(name) }
	return name, ok && !isUsual(name) && !isUsual(written)
}

// NearestSibling returns name with its one misspelt element corrected, or "".
func (f Failure) NearestSibling(name string) string {
	elements, dir := strings.Split(name, "/"), f.Dir
	if path.IsAbs(name) {
		dir = "/"
	}
	corrected := false
	for i, element := range elements {
		if f.Resolve(path.Join(dir, element)).Node == nil {
			nearest, ok := suggest.Nearest(element, f.List(dir))
			if !ok && i == len(elements)-1 {
				nearest, ok = renamed(element, f.List(dir))
				ok = ok && IsExecutable(f.Container, f.Resolve(path.Join(dir, nearest)))
			}
			if !ok || corrected {
				return ""
			}
			elements[i], corrected = nearest, true
		}
		dir = path.Join(dir, elements[i])
	}
	if !corrected || f.Resolve(dir).Exists() != vfs.Yes {
		return ""
	}
	return strings.Join(elements, "/")
}

// List returns the names in a directory when the step failed, without those of the kubelet's own.
func (f Failure) List(dir string) []string {
	place := f.Resolve(dir)
	if !path.IsAbs(dir) || place.Is(vfs.Dir) != vfs.Yes {
		return nil
	}
	names, _ := f.FS.List(place)
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "..") })
}
