package command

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

// namesake is a file that has the name which a step looked for elsewhere.
type namesake struct {
	name string
	// place is where name leads.
	place vfs.Place
}

// namesakes returns the distinct files of a name, in the image and the volumes, when the step failed.
func (f failure) namesakes(base string) []namesake {
	var names []string
	if f.c.Facts != nil {
		names = slices.Clone(f.c.Facts.Named(base))
	}
	for _, m := range f.FS.Mounts() {
		f.FS.At(m.Source).Walk(m.Path, func(name string, _ *vfs.Node) {
			if path.Base(name) == base && !strings.Contains(name, "/..") && !linux.Within(name, shell.UnknownDir) {
				names = append(names, name)
			}
		})
	}
	var found []namesake
	for _, name := range names {
		place := f.resolve(name)
		switch i := slices.IndexFunc(found, func(n namesake) bool { return n.place.Path == place.Path }); {
		case place.Exists() != vfs.Yes || isCopy(f.Call) && slices.Contains(f.Targets, place.Location()):
		case i < 0:
			found = append(found, namesake{name, place})
		case name == place.Path:
			found[i].name = name // A file is better than a link to it.
		}
	}
	return found
}

// resolve follows a path as the step would have. A probe looks at the files that its container started with.
func (f failure) resolve(name string) vfs.Place {
	if f.run.Purpose != startup.Command {
		return f.c.FS.Resolve(name, nil)
	}
	return f.FS.Resolve(name, nil)
}

func (f failure) executablesNamed(base string) []namesake {
	return slices.DeleteFunc(f.namesakes(base), func(n namesake) bool { return !isExecutable(f.c, n.place) })
}

func isExecutable(c *startup.Container, place vfs.Place) bool {
	return place.Is(vfs.File) == vfs.Yes && place.Node.Mode != vfs.Unknown && place.Node.Mode&0o111 != 0 &&
		c.User.Can(vfs.Execute, place.Node) != vfs.No
}

// onPath returns the path of a program that the step could run by its name, or "".
func (f failure) onPath(program string) string {
	for _, dir := range f.Path {
		if name := path.Join(dir, program); path.IsAbs(name) && isExecutable(f.c, f.resolve(name)) {
			return name
		}
	}
	return ""
}

// nearestCommand returns the program that the step's misspelt one was meant to be, or "".
func (f failure) nearestCommand() string {
	if strings.Contains(f.Word.Text, "/") || !f.isProgram() {
		if sibling := f.nearestSibling(f.Word.Text); sibling != "" || !f.isProgram() {
			return sibling
		}
	}
	var names []string
	for _, dir := range f.Path {
		names = append(names, f.list(dir)...)
	}
	// ssh is no misspelt sh, nor rsync a sync.
	const shortest = 4
	written := path.Base(f.Word.Text)
	name, ok := suggest.Nearest(written, names)
	switch {
	case !ok || f.onPath(name) == "" || len(written) < shortest || !strings.EqualFold(name[:1], written[:1]):
		return ""
	case strings.Contains(f.Word.Text, "/"):
		return f.onPath(name)
	default:
		return name
	}
}

// nearestSibling returns name with its one misspelt element corrected, or "".
func (f failure) nearestSibling(name string) string {
	elements, dir := strings.Split(name, "/"), f.Dir
	if path.IsAbs(name) {
		dir = "/"
	}
	corrected := false
	for i, element := range elements {
		if f.resolve(path.Join(dir, element)).Node == nil {
			nearest, ok := suggest.Nearest(element, f.list(dir))
			if !ok || corrected {
				return ""
			}
			elements[i], corrected = nearest, true
		}
		dir = path.Join(dir, elements[i])
	}
	if !corrected || f.resolve(dir).Exists() != vfs.Yes {
		return ""
	}
	return strings.Join(elements, "/")
}

func (f failure) list(dir string) []string {
	place := f.resolve(dir)
	if !path.IsAbs(dir) || place.Is(vfs.Dir) != vfs.Yes {
		return nil
	}
	names, _ := f.FS.List(place)
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "..") })
}

// pathsOf lists the candidates for a message.
func pathsOf(candidates []namesake) string {
	var names []string
	for _, n := range candidates {
		names = append(names, show(n.name))
	}
	return rule.Choices(names)
}

// whatIsThere lists the nearest directory that exists, if that is short enough to help.
func whatIsThere(f failure) string {
	const most = 8
	dir := f.Place.Path
	for len(dir) > 1 && f.resolve(dir).Is(vfs.Dir) != vfs.Yes {
		dir = path.Dir(dir)
	}
	if names := f.list(dir); len(names) > 0 && len(names) <= most {
		return fmt.Sprintf("Correct the path: %s holds %s.", show(dir), show(rule.AndList(names)))
	}
	return "Correct the path, or use an image that has the file."
}
