package diagnosis

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podmend/podmend/internal/lib/linux"
	"github.com/podmend/podmend/internal/lib/suggest"
	"github.com/podmend/podmend/internal/model/shell"
	"github.com/podmend/podmend/internal/model/startup"
	"github.com/podmend/podmend/internal/model/vfs"
	"github.com/podmend/podmend/internal/rules/rule"
)

// Candidate is a file that has the name which a step looked for elsewhere.
type Candidate struct {
	Name string
	// Place is where name leads.
	Place vfs.Place
}

// FilesNamed returns the distinct files of a name, in the image and the volumes, when the step failed.
func (f Failure) FilesNamed(base string) []Candidate {
	var names []string
	if f.Container.Facts != nil {
		names = slices.Clone(f.Container.Facts.Named(base))
	}
	for _, m := range f.FS.Mounts() {
		f.FS.At(m.Source).Walk(m.Path, func(name string, FilesNamed *vfs.Node) {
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

// Resolve follows a path as the step would have. A probe looks at the files that its container started with.
func (f Failure) Resolve(name string) vfs.Place {
	if f.Run.Purpose != startup.Command {
		return f.Container.FS.Resolve(name, nil)
	}
	return f.FS.Resolve(name, nil)
}

func (f Failure) ExecutablesNamed(base string) []Candidate {
	return slices.DeleteFunc(f.FilesNamed(base), func(n Candidate) bool { return !IsExecutable(f.Container, n.Place) })
}

func IsExecutable(c *startup.Container, place vfs.Place) bool {
	return place.Is(vfs.File) == vfs.Yes && place.Node.Mode != vfs.Unknown && place.Node.Mode&0o111 != 0 &&
		c.User.Can(vfs.Execute, place.Node) != vfs.No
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

// NearestCommand returns the program that the step's misspelt one was meant to be, or "".
func (f Failure) NearestCommand() string {
	if strings.Contains(f.Word.Text, "/") || !f.IsProgram() {
		if sibling := f.NearestSibling(f.Word.Text); sibling != "" || !f.IsProgram() {
			return sibling
		}
	}
	var names []string
	for _, dir := range f.Path {
		names = append(names, f.List(dir)...)
	}
	// ssh is no misspelt sh, nor rsync a sync.
	const shortest = 4
	written := path.Base(f.Word.Text)
	name, ok := suggest.Nearest(written, names)
	switch {
	case !ok || f.OnPath(name) == "" || len(written) < shortest || !strings.EqualFold(name[:1], written[:1]):
		return ""
	case strings.Contains(f.Word.Text, "/"):
		return f.OnPath(name)
	default:
		return name
	}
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

func (f Failure) List(dir string) []string {
	place := f.Resolve(dir)
	if !path.IsAbs(dir) || place.Is(vfs.Dir) != vfs.Yes {
		return nil
	}
	names, _ := f.FS.List(place)
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "..") })
}

// PathsOf lists the candidates for a message.
func PathsOf(candidates []Candidate) string {
	var names []string
	for _, n := range candidates {
		names = append(names, rule.Show(n.Name))
	}
	return rule.Choices(names)
}

// WhatIsThere lists the nearest directory that exists, if that is short enough to help.
func WhatIsThere(f Failure) string {
	const most = 8
	dir := f.Place.Path
	for len(dir) > 1 && f.Resolve(dir).Is(vfs.Dir) != vfs.Yes {
		dir = path.Dir(dir)
	}
	if names := f.List(dir); len(names) > 0 && len(names) <= most {
		return fmt.Sprintf("Correct the path: %s holds %s.", rule.Show(dir), rule.Show(rule.AndList(names)))
	}
	return "Correct the path, or use an image that has the file."
}
